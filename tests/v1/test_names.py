import inspect
import json
import re
from pathlib import Path

import pytest

from tests.v1.tensorflow_names import LISTING, our_modules, parameters, public_names, resolve
from tutorlib import tf

MISSING = object()


def test_the_names_that_tutorials_use_most_all_exist():
    text = Path(__file__).with_name("most_used_names.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^\[(.+)\]$", text)
    sections = zip(parts[::2], parts[1::2], strict=True)
    paths = [f"{module}.{name}" for module, names in sections for name in names.split()]
    assert len(paths) > 300
    assert [path for path in paths if find(tf, path) is MISSING] == []


def find(root, path):
    try:
        return resolve(root, path)
    except (AttributeError, ImportError):
        return MISSING


@pytest.fixture(scope="module")
def real_functions():
    """TensorFlow's functions, by path, in each module that we have too."""
    import tensorflow

    modules = json.loads(LISTING.read_bytes())["modules"]
    paths = [f"{path}.{name}" for path, names in modules.items() for name in names.split()]
    paths = [path for path in paths if "keras" not in path]
    return {path: x for path in paths if inspect.isfunction(x := find(tensorflow, path))}


@pytest.mark.tensorflow
def test_a_function_has_every_alias_that_tensorflow_gives_it(real_functions):
    built = {id(real) for path, real in real_functions.items() if find(tf, path) is not MISSING}
    aliases = [path for path, real in real_functions.items() if id(real) in built]
    assert [path for path in aliases if find(tf, path) is MISSING] == []


@pytest.mark.tensorflow
def test_the_old_functions_take_their_arguments_in_tensorflows_order(real_functions):
    """Only the arguments that both sides have are compared, and only the first five."""
    wrong = []
    for path, real in real_functions.items():
        if path.startswith("tf.compat.v1") and (ours := find(tf, path)) is not MISSING:
            theirs = parameters(real)
            for position, name in enumerate(parameters(ours)[:5]):
                if name in theirs and name != "name" and theirs.index(name) != position:
                    wrong.append((path, name))
    assert wrong == []


# Names of ours in a module of TensorFlow's. Anything else there is a helper that has leaked out.
BEYOND_TENSORFLOW = """Any IO NamedTuple eig eigvals gelu inside_function load_ipython_extension
    map_values pack set_seed"""


def test_a_module_offers_no_name_that_tensorflow_lacks():
    theirs = json.loads(LISTING.read_bytes())["modules"]
    for path in theirs.keys() & (modules := our_modules()).keys():
        extra = set(public_names(modules[path])) - set(theirs[path].split())
        assert extra <= set(BEYOND_TENSORFLOW.split()), path


def test_an_adapted_function_behaves_as_a_written_one():
    squeeze = tf.compat.v1.squeeze
    assert parameters(squeeze) == ["input", "axis", "name", "squeeze_dims"]
    assert "`squeeze_dims` is the old name for `axis`." in squeeze.__doc__
    assert squeeze([[[1]]], squeeze_dims=[0]).shape == (1, 1)
    with pytest.raises(ValueError, match="Cannot specify both 'squeeze_dims' and 'axis'"):
        squeeze([[[1]]], [1], squeeze_dims=[0])
    with pytest.raises(TypeError, match=r"^squeeze\(\) missing 1 required positional argument"):
        squeeze()
    with pytest.raises(TypeError, match="Did you mean `axis`"):
        squeeze([[1]], axes=0)
