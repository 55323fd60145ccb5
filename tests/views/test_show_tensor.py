import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib import explore, show, tf
from tutorlib.views.showing import view_of


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: tf.constant([[1.5, 2]]), {"Tensor", "rank 2", "shape (1, 2)", "1.5", "2.0"}),
        (lambda: tf.Variable([7], name="w"), {"Variable 'w:0'", "dtype int32", "7"}),
        (lambda: np.array([7]), {"NumPy array", "dtype int64"}),
        (lambda: [[7]], {"Tensor", "dtype int32"}),
        (lambda: tf.constant("pear"), {"rank 0", "shape ()", "dtype string", "b'pear'"}),
        (lambda: tf.constant([True]), {"True"}),
        (lambda: tf.constant([1 + 2j]), {"1+2j"}),
        (lambda: tf.constant([-7], tf.qint8), {"-7", "dtype qint8"}),
        (lambda: tf.constant([0.5], tf.float16), {"0.5"}),
        (lambda: tf.zeros([0, 3]), {"no elements", "shape (0, 3)"}),
        (lambda: tf.SparseTensor([[5, 70000]], [42], [10**6, 10**6]), {"42", "70000", "·"}),
    ],
)
def test_what_is_drawn(make, expected):
    assert expected <= set(words(view_of(make())))


def test_a_symbolic_tensor_has_a_shape_and_no_values():
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [None, 3], name="x")
        assert {"Symbolic tensor 'x:0'", "shape (None, 3)", "?"} <= set(words(view_of(x)))
        assert "rank unknown" in words(view_of(tf.compat.v1.placeholder(tf.float32)))
        assert "?" in words(view_of(tf.Variable([1.0])))
        before = len(graph.get_operations())
        view_of([1, 2])
        assert len(graph.get_operations()) == before


def test_a_batch_of_images_gets_thumbnails():
    picture = view_of(np.broadcast_to(np.eye(28, dtype=np.uint8), (60000, 28, 28)))
    assert len(elements(picture, "image")) == 8
    assert picture.caption.startswith("47,040,000 elements")
    assert len(picture.html()) < 60_000


def test_it_leaves_a_recording_tape_alone():
    w = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        view_of(w)
    assert tape.steps == []


def test_outside_a_notebook_it_prints_a_line(capsys):
    show(tf.constant([1, 2]))
    assert capsys.readouterr().out == "<Tensor of shape (2,) and dtype int32>\n"


def test_a_list_of_gradients_is_drawn_one_by_one(capsys):
    table, unused = tf.Variable(tf.ones([3, 2])), tf.Variable(1.0)
    with tf.GradientTape() as tape:
        row = tf.gather(table, [1])
    show(tape.gradient(row, [table, unused]))
    assert capsys.readouterr().out.splitlines() == [
        "<IndexedSlices (made dense) of shape (3, 2) and dtype float32>",
        "None",
    ]


def test_it_says_what_it_can_draw():
    with pytest.raises(TypeError, match="this is of type dict"):
        show({})


@pytest.mark.parametrize(
    ("typed", "caption"),
    [
        ("7", "rank is **0**: a scalar"),
        ("[[[5]]]", "**3 brackets**"),
        ("[[1, 2, 3], [4, 5]]", "At depth 2, one list holds 3 items and another holds 2"),
        ("[1, [2]]", "A list stands beside a single value"),
    ],
)
def test_brackets(typed, caption):
    assert caption in explore.brackets().set(values=typed).picture.caption
