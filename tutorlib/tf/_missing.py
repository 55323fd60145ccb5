"""Say why a name is missing: it is old, it is misspelt, or tutorlib lacks it."""

import sys
from typing import Any

from tutorlib.core.advice import listing
from tutorlib.core.errors import failure, lacking
from tutorlib.language import tr

_V1 = "tf.compat.v1"


def missing_name(module: str, name: str) -> AttributeError | ImportError:
    """The error for a name that one of the `tf` modules does not have."""
    known_as = module.replace("tutorlib.tf", "tensorflow", 1)
    # Python and Jupyter ask every module for names such as __path__, and expect no more than a no.
    advice = "" if name.startswith("_") else _advice(module.removeprefix("tutorlib."), name)
    if advice and _is_being_imported():  # Python would drop the message of an AttributeError
        return failure(ImportError, f"cannot import name '{name}' from '{known_as}'", advice)
    return failure(AttributeError, f"module '{known_as}' has no attribute '{name}'", advice)


def _is_being_imported() -> bool:
    """Is the line that asked for the name a `from module import name`?"""
    from opcode import opmap

    frame: Any = sys._getframe()
    while frame and str(frame.f_globals.get("__name__")).startswith("tutorlib."):
        frame = frame.f_back
    return bool(frame) and frame.f_code.co_code[frame.f_lasti] == opmap["IMPORT_FROM"]


def _advice(module: str, name: str) -> str:
    from tutorlib.tf import _old_names as old

    modules, moved = listing()["modules"], listing()["moved"]
    root = _V1 if module.startswith(_V1) else "tf"
    path = f"{module}.{name}".removeprefix(f"{root}.")  # such as "train.Saver"
    if name in modules.get(module, ()):
        return lacking(f"{module}.{name}")
    if path in old.DROPPED:
        new = old.DROPPED[path]
        return tr("TensorFlow dropped tf.{path} in version 1.0. Write {new}.", path=path, new=new)
    if path in old.GONE:
        return old.GONE[path]
    if root == "tf" and name in modules.get(_V1 + module.removeprefix("tf"), ()):
        if new := old.RESPELT.get(path) or moved.get(path):
            return tr("tf.{path} is TensorFlow 1's name. Today, write {new}.", path=path, new=new)
        home = tr("tf.{at} belongs to TensorFlow 1, and lives on as tf.compat.v1.{at}.", at=path)
        unchanged = tr(
            "To run an old program unchanged, use `tutorlib run --v1 FILE`, or in a notebook\n"
            "begin with `%load_ext tutorlib.tf.compat.v1`."
        )
        return "\n".join(filter(None, [home, tr(old.TODAYS_WAY.get(path, "")), unchanged]))
    if path in old.FROM_NUMPY:
        return tr("TensorFlow's name for that is {name}.", name=old.FROM_NUMPY[path])
    meant = _meant(module, name, root, modules)
    return tr("Did you mean {name}?", name=meant.replace(_V1, "tf")) if meant else ""


def _meant(module: str, name: str, root: str, modules: dict[str, list[str]]) -> str | None:
    """The same name in other capitals, or in another module, or else one that is spelt like it."""
    from difflib import get_close_matches

    here = modules.get(module) or dir(sys.modules[f"tutorlib.{module}"])
    by_lower_case = {known.lower(): known for known in here}
    if name.lower() in by_lower_case:
        return f"{module}.{by_lower_case[name.lower()]}"
    homes = [m for m in modules if name in modules[m] and m.startswith(_V1) == (root == _V1)]
    if homes:
        return f"{min(homes, key=len)}.{name}"
    owner, _, method = name.partition("_")
    if method and owner[0].isupper() and owner in here:
        return f"{module}.{owner}.{method}"
    alike = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.75)
    return f"{module}.{by_lower_case[alike[0]]}" if alike else None
