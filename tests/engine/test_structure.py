"""What keeps the code easy to read: no import cycles, and ops that serve any mode."""

import ast
import inspect
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import tutorlib
from tutorlib import tf
from tutorlib.core import values
from tutorlib.core.mode import Mode
from tutorlib.engine.tensor import EagerTensor

ROOT = Path(tutorlib.__file__).parent
ONLY_FOR_ANNOTATIONS = {("tutorlib.core.mode", "tutorlib.core.op")}


def modules_of(*parts):
    paths = (path for part in parts for path in (ROOT / part).rglob("*.py"))
    return {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): (
            list(ast.walk(ast.parse(path.read_bytes())))
        )
        for path in paths
    }


def test_no_import_goes_round_in_a_circle():
    """Imports inside functions count too."""
    modules = modules_of(".")
    order = TopologicalSorter()
    for name, nodes in modules.items():
        for node in nodes:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                source = getattr(node, "module", alias.name)
                source = part if (part := f"{source}.{alias.name}") in modules else source
                if (name, source) not in ONLY_FOR_ANNOTATIONS:
                    order.add(name, source)
    order.prepare()  # it raises an error that lists the cycle


def test_no_op_asks_which_mode_is_listening():
    telling = {"eager", "building_function", "executing_eagerly", "inside_function"}
    declared = {*vars(Mode), *Mode.__annotations__}
    for name, nodes in modules_of("core", "ops").items():
        for node in (node for node in nodes if isinstance(node, ast.Attribute)):
            assert node.attr not in telling, f"{name}, line {node.lineno}"
            if ast.unparse(node.value) == "current.mode":
                assert node.attr in declared, f"{name}, line {node.lineno}"


def test_an_eager_tensor_has_every_method_that_ops_are_promised():
    promise = ast.parse(inspect.getsource(values.Tensor))
    names = [node.name for node in ast.walk(promise) if isinstance(node, ast.FunctionDef)]
    assert "__add__" in names
    assert [x for x in names if not any(x in vars(cls) for cls in EagerTensor.__mro__)] == []


@pytest.mark.parametrize("source", ["a + b", "a * 2", "a @ b", "tf.reduce_sum(a)", "v.assign(a)"])
def test_an_op_goes_the_way_that_the_last_lesson_reads(source):
    a = tf.ones([2, 2])
    names, calls = {"tf": tf, "a": a, "b": a, "v": tf.Variable(a)}, []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code))
    try:
        eval(source, names)
    finally:
        sys.setprofile(None)
    route = [code.co_qualname for code in calls]
    assert route[route.index("Eager.run") - 1] == "Op.__call__"
