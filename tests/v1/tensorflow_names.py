"""List the names in real TensorFlow's modules, for the messages about names that tutorlib lacks.

Run this with a Python that has both, whenever a module or a function is added to tutorlib.tf:

    python -m tests.v1.tensorflow_names
"""

import inspect
import json
import re
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path
from types import ModuleType

from tutorlib import tf as ours
from tutorlib.core import advice

LISTING = Path(advice.__file__).with_name("tensorflow_names.json")


def resolve(root, path):
    """The object at a path such as "tf.nn.relu"."""
    return reduce(getattr, path.split(".")[1:], root)


def public_names(module):
    return sorted(name for name in dir(module) if name[0].isalpha())


def our_modules():
    """The paths of tutorlib's public modules, each under its own name and not under an alias."""
    found = {"tf": ours}
    for path in (paths := ["tf"]):
        for name in public_names(found[path]):
            part = getattr(found[path], name)
            if isinstance(part, ModuleType) and part.__name__ == f"tutorlib.{path}.{name}":
                found[f"{path}.{name}"] = part
                paths.append(f"{path}.{name}")
    return found


def parameters(thing):
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    return [p.name for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def lacking_keywords(real, modules):
    """The keywords that TensorFlow takes and we do not, under the full name of our function."""
    pairs = []
    for path, module in modules.items():
        for name in public_names(module):
            try:
                mine, theirs = getattr(module, name), resolve(real, f"{path}.{name}")
            except (AttributeError, ImportError):
                continue
            if not isinstance(mine, type):
                pairs.append((mine, theirs))
                continue
            methods = ["__init__", *public_names(mine)]
            pairs += [(getattr(mine, m, None), getattr(theirs, m, None)) for m in methods]
    lacking = {}
    for mine, theirs in pairs:
        if inspect.isroutine(mine) and str(getattr(mine, "__module__", "")).startswith("tutorlib"):
            gaps = set(parameters(theirs)) - {"self", "cls", *parameters(mine)}
            lacking.setdefault(f"{mine.__module__}.{mine.__qualname__}", set()).update(gaps)
    return {name: " ".join(sorted(gaps)) for name, gaps in sorted(lacking.items()) if gaps}


def lacking_attributes(real, modules):
    """The attributes of TensorFlow's classes that ours lack, under the full name of our class."""
    pairs = [(type(modules["tf"].constant(0)), type(real.constant(0)))]  # no module names this one
    for path, module in modules.items():
        for name in public_names(module):
            with suppress(AttributeError, ImportError):
                pairs.append((getattr(module, name), resolve(real, f"{path}.{name}")))
    lacking = {}
    for mine, theirs in pairs:
        if isinstance(mine, type) and mine.__module__.startswith("tutorlib"):
            gaps = set(public_names(theirs)) - set(dir(mine)) - set_on_instances(mine)
            lacking.setdefault(mine, set()).update(gaps)
    own = {
        f"{cls.__module__}.{cls.__qualname__}": gaps.difference(
            *(lacking.get(base, ()) for base in cls.__mro__[1:])
        )
        for cls, gaps in lacking.items()
    }
    return {name: " ".join(sorted(gaps)) for name, gaps in sorted(own.items()) if gaps}


def set_on_instances(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("tutorlib")]
    return {name for base in ours for name in re.findall(r"self\.(\w+)", source_of(base))}


@cache
def source_of(cls):
    return inspect.getsource(inspect.getmodule(cls))


def listing(real, paths):
    modules = {}
    for path in sorted(paths):
        try:
            modules[path] = public_names(resolve(real, path))
        except (AttributeError, ImportError):  # TensorFlow 2.21 has lost this module
            continue
    today = {}
    for path in ("tf", "tf.math", "tf.linalg", "tf.random", "tf.sparse", "tf.strings", "tf.io"):
        for name in public_names(module := resolve(real, path)):
            today.setdefault(id(getattr(module, name)), f"{path}.{name}")
    old = {name: getattr(real.compat.v1, name, None) for name in modules["tf.compat.v1"]}
    moved = {
        name: today.get(id(thing))
        or next((f"{m}.{name}" for m in ("tf.math", "tf.linalg") if name in modules[m]), None)
        for name, thing in old.items()
        if callable(thing) and name not in modules["tf"]
    }
    return {
        "tensorflow": real.__version__,
        "modules": {path: " ".join(names) for path, names in modules.items()},
        "moved": {name: today for name, today in moved.items() if today},
        "keywords": lacking_keywords(real, paths),
        "attributes": lacking_attributes(real, paths),
    }


if __name__ == "__main__":
    import tensorflow

    text = json.dumps(listing(tensorflow, our_modules()), indent=1)
    LISTING.write_text(text + "\n", encoding="utf-8")
