"""pyproject.toml names every package that the code imports, even one that another brings along."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
FOR_DEVELOPERS = ("test", "dev")


def imported_by(source):
    """The top-level names in `import` statements, and in calls of `import_module` on plain text."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                yield from (name.name.partition(".")[0] for name in names)
            case ast.ImportFrom(module=module, level=0):
                yield module.partition(".")[0]
            case ast.Call(func=called, args=[ast.Constant(str(module))]):
                if ast.unparse(called).endswith("import_module"):
                    yield module.partition(".")[0]


def undeclared(sources):
    extras = PROJECT["optional-dependencies"]
    lists = [PROJECT["dependencies"], *(extras[x] for x in extras if x not in FOR_DEVELOPERS)]
    declared = {canonicalize_name(Requirement(line).name) for lines in lists for line in lines}
    owners = packages_distributions()
    return {
        module: where
        for where, source in sources.items()
        for module in imported_by(source)
        if module not in (*sys.stdlib_module_names, "tutorlib")
        and declared.isdisjoint(map(canonicalize_name, owners.get(module, [module])))
    }


def test_every_imported_package_is_declared():
    files = (ROOT / "tutorlib").rglob("*.py")
    assert undeclared({str(x.relative_to(ROOT)): x.read_bytes() for x in files}) == {}


def test_an_undeclared_package_is_found():
    source = "import os, numpy.linalg\ndef f():\n    from zmq.a import b\n    import_module('six')"
    assert undeclared({"f.py": source}) == {"zmq": "f.py", "six": "f.py"}
