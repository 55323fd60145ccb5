"""Say why a name is missing: it is old, it is misspelt, or tutorlib lacks it."""

import sys
from functools import cache
from typing import Any

from tutorlib.core.errors import explained, unsupported
from tutorlib.core.tracebacks import advisers

_V1 = "tf.compat.v1"


def _advise_on_keywords(error: BaseException) -> None:
    if type(error) is TypeError:
        from tutorlib.tf._keywords import explain_keyword

        explain_keyword(error)


def _advise_on_attributes(error: BaseException) -> None:
    """Add to Python's own error, if TensorFlow's class has the attribute and ours does not."""
    if type(error) is not AttributeError or "\n" in str(error):
        return
    if error.name and not error.name.startswith("_"):
        for cls in type(error.obj).__mro__:
            lacking = listing()["attributes"].get(f"{cls.__module__}.{cls.__qualname__}", "")
            if error.name in lacking.split():
                advice = str(unsupported(f"{cls.__name__}.{error.name}"))
                error.args = (explained(str(error), advice),)
                return


advisers += [_advise_on_keywords, _advise_on_attributes]


def missing_name(module: str, name: str) -> AttributeError | ImportError:
    """The error for a name that one of the `tf` modules does not have."""
    known_as = module.replace("tutorlib.tf", "tensorflow", 1)
    # Python and Jupyter ask every module for names such as __path__, and expect no more than a no.
    advice = "" if name.startswith("_") else _advice(module.removeprefix("tutorlib."), name)
    if advice and _is_being_imported():  # Python would drop the message of an AttributeError
        return ImportError(explained(f"cannot import name '{name}' from '{known_as}'", advice))
    return AttributeError(explained(f"module '{known_as}' has no attribute '{name}'", advice))


def _is_being_imported() -> bool:
    """Is the line that asked for the name a `from module import name`?"""
    from opcode import opmap

    frame: Any = sys._getframe()
    while frame and str(frame.f_globals.get("__name__")).startswith("tutorlib."):
        frame = frame.f_back
    return bool(frame) and frame.f_code.co_code[frame.f_lasti] == opmap["IMPORT_FROM"]


@cache
def listing() -> dict[str, Any]:
    """The names in TensorFlow's modules, those that only moved, and what ours lack."""
    import json
    from pathlib import Path

    listed = json.loads(Path(__file__).with_name("tensorflow_names.json").read_bytes())
    listed["modules"] = {module: names.split() for module, names in listed["modules"].items()}
    return listed


def _advice(module: str, name: str) -> str:
    from tutorlib.tf import _old_names as old

    modules, moved = listing()["modules"], listing()["moved"]
    root = _V1 if module.startswith(_V1) else "tf"
    path = f"{module}.{name}".removeprefix(f"{root}.")  # such as "train.Saver"
    if name in modules.get(module, ()):
        return f"TensorFlow has {module}.{name}, but tutorlib does not."
    if path in old.DROPPED:
        return f"TensorFlow dropped tf.{path} in version 1.0. Write {old.DROPPED[path]}."
    if path in old.GONE:
        return old.GONE[path]
    if root == "tf" and name in modules.get(_V1 + module.removeprefix("tf"), ()):
        if today := old.RESPELT.get(path) or moved.get(path):
            return f"tf.{path} is TensorFlow 1's name. Today, write {today}."
        return "\n".join(
            [
                f"tf.{path} belongs to TensorFlow 1, and lives on as {_V1}.{path}.",
                *([old.TODAYS_WAY[path]] if path in old.TODAYS_WAY else []),
                "To run an old program unchanged, use `tutorlib run --v1 FILE`, or in a notebook",
                f"begin with `%load_ext tutorlib.{_V1}`.",
            ]
        )
    if path in old.FROM_NUMPY:
        return f"TensorFlow's name for that is {old.FROM_NUMPY[path]}."
    meant = _meant(module, name, root, modules)
    return f"Did you mean {meant.replace(_V1, 'tf')}?" if meant else ""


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
