import json
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.v1.tensorflow_names import LISTING, listing, our_modules, resolve
from tutorlib import tf
from tutorlib.tf import _old_names

v1 = tf.compat.v1


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("tf.Session", "lives on as tf.compat.v1.Session"),
        ("tf.Session", "tensor.numpy()"),
        ("tf.train.Saver", "tf.train.Checkpoint"),
        ("tf.random_normal", "Today, write tf.random.normal."),
        ("tf.log", "Today, write tf.math.log."),
        ("tf.matrix_inverse", "Today, write tf.linalg.inv."),
        ("tf.count_nonzero", "Today, write tf.math.count_nonzero."),
        ("tf.train.AdamOptimizer", "Today, write tf.keras.optimizers.Adam."),
        ("tf.pack", "dropped tf.pack in version 1.0. Write tf.stack."),
        ("v1.mul", "Write tf.multiply."),
        ("v1.train.SummaryWriter", "summary.FileWriter"),
        ("v1.contrib", "went with TensorFlow 2.0"),
        ("tf.saved_model", "TensorFlow has tf.saved_model, but tutorlib does not."),
        ("tf.nn.ctc_loss", "TensorFlow has tf.nn.ctc_loss, but tutorlib does not."),
        ("tf.keras.layers.LSTM", "TensorFlow has tf.keras.layers.LSTM, but tutorlib does not."),
        ("v1.nn.rnn_cell", "TensorFlow has tf.compat.v1.nn.rnn_cell, but tutorlib does not."),
        ("tf.variable", "Did you mean tf.Variable?"),
        ("tf.softmax", "Did you mean tf.nn.softmax?"),
        ("tf.reduce_meen", "Did you mean tf.reduce_mean?"),
        ("tf.qint328", "Did you mean tf.qint32?"),
        ("v1.placehodler", "Did you mean tf.placeholder?"),
        ("tf.data.Dataset_from_tensor_slices", "Did you mean tf.data.Dataset.from_tensor_slices?"),
        ("tf.mean", "tf.reduce_mean"),
    ],
)
def test_a_missing_name_is_explained(code, advice):
    with pytest.raises(AttributeError) as raised:
        eval(code)
    first, rest = str(raised.value).split("\n", 1)
    assert re.fullmatch(
        rf"module 'tensorflow[\w.]*' has no attribute '{code.split('.')[-1]}'", first
    )
    assert advice in rest


def test_a_name_like_nothing_gets_no_guess():
    with pytest.raises(AttributeError, match=r"has no attribute 'zzzzzz'$"):
        _ = tf.zzzzzz


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("tf.reduce_sum([1], reduction_indices=0)", "Did you mean `axis`?"),
        ("tf.reduce_sum([1], keep_dims=True)", "Did you mean `keepdims`?"),
        ("tf.argmax([1], dimention=0)", "Did you mean `axis`?"),
        ("tf.ones([1], type=tf.int32)", "Did you mean `dtype`?"),
        ("tf.fill(shape=[1], value=1)", "Did you mean `dims`?"),
        ("tf.nn.dropout([1.0], keep_prob=0.5)", "rate=1 - keep_prob"),
        ("tf.zeros([1], layout=None)", "TensorFlow has the argument `layout` of zeros, but"),
        ("v1.train.Saver(reshape=True)", "TensorFlow has the argument `reshape` of Saver, but"),
        ("v1.train.AdamOptimizer(lr=0.1)", "Did you mean `learning_rate`?"),
        ("tf.square(1, colour='red')", "square takes: x, name."),
    ],
)
def test_a_refused_keyword_is_explained(code, advice):
    with pytest.raises(TypeError, match="got an unexpected keyword argument") as raised:
        eval(code)
    assert str(raised.value).count(advice) == 1


@pytest.mark.parametrize(
    ("code", "lacked"),
    [
        ("v1.Session().make_callable", "Session.make_callable"),
        ("v1.InteractiveSession().partial_run", "Session.partial_run"),
        ("tf.train.Checkpoint().sync", "Checkpoint.sync"),
        ("tf.keras.Sequential().export", "Model.export"),
        ("tf.keras.layers.Dense(1).quantize", "Layer.quantize"),
    ],
)
def test_a_method_that_we_lack_says_so(code, lacked):
    with pytest.raises(AttributeError) as raised:
        eval(code)
    assert str(raised.value).count(f"TensorFlow has {lacked}, but tutorlib does not.") == 1


def test_a_method_that_nobody_has_gets_no_advice():
    with pytest.raises(AttributeError, match=r"no attribute 'walk'$"):
        v1.Session().walk()


@pytest.mark.parametrize(("value", "shape"), [(1, [1]), ([1], [1, 1]), ([[1, 2]], [1, 2, 1])])
def test_the_advice_on_a_feed_with_too_few_axes_works(value, shape):
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.int32, shape)
        with pytest.raises(ValueError, match="Add one: ") as raised:
            session.run(x, {x: value})
        mended = eval(str(raised.value).split("Add one: ")[1], {"np": np, "value": value})
        assert list(session.run(x, {x: mended}).shape) == shape


def test_the_learners_own_function_gets_no_advice():
    def double(x):
        return x * 2

    with pytest.raises(TypeError, match=r"keyword argument 'y'$"):
        tf.nest.map_structure(lambda x: double(y=x), [1])


def test_every_name_that_the_advice_offers_exists():
    tables = (_old_names.RESPELT, _old_names.DROPPED, _old_names.FROM_NUMPY, _old_names.TODAYS_WAY)
    for advice in (advice for table in tables for advice in table.values()):
        for path in re.findall(r"\btf(?:\.\w+)+", advice):
            assert resolve(tf, path) is not None


def test_pack_and_the_old_concat_work_with_a_warning_in_v1_alone():
    with pytest.warns(FutureWarning, match="dropped tf.pack") as warned:
        assert v1.pack([[1], [2]]).numpy().tolist() == [[1], [2]]
    with pytest.warns(FutureWarning, match=r"Write tf\.concat\(values, axis\)") as also:
        assert v1.concat(1, [[[1]], [[2]]]).numpy().tolist() == [[1, 2]]
    assert warned[0].filename == also[0].filename == __file__
    with pytest.raises((TypeError, ValueError, tf.errors.InvalidArgumentError)):
        tf.concat(1, [[[1]], [[2]]])


def test_building_and_training_a_graph_loads_nothing_heavy():
    code = """
import sys
from tutorlib.tf import _missing
listings = _missing.listing.cache_info().currsize  # only compat.v1 needs it, for its old names
import tutorlib.tf.compat.v1 as tf
tf.disable_eager_execution()
tf.train.AdamOptimizer().minimize(tf.layers.dense(tf.ones([1, 1]), 1, tf.nn.relu))
heavy = ("tutorlib.keras", "tensorboardX", "google.protobuf", "matplotlib", "IPython")
print([name for name in heavy if name in sys.modules], listings)
"""
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "[] 0\n"


@pytest.mark.tensorflow
def test_the_shipped_names_are_tensorflows():
    import tensorflow

    shipped, real = json.loads(LISTING.read_bytes()), listing(tensorflow, our_modules())
    assert shipped["modules"] == real["modules"], "run: python -m tests.v1.tensorflow_names"
    assert shipped["moved"] == real["moved"]
