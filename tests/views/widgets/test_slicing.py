import numpy as np
import pytest

from tests.views.reading import elements, words
from tutorlib import explore

VALUES = np.arange(100, 124).reshape(2, 3, 4)


def picked(widget):
    bold = [each.text for each in elements(widget, "text") if each.get("font-weight")]
    return sorted(int(text) for text in bold if text and text.isdigit() and int(text) >= 100)


@pytest.mark.parametrize(
    ("typed", "index"),
    [
        ("1", np.s_[1]),
        (":, 0:1", np.s_[:, 0:1]),
        ("..., -1", np.s_[..., -1]),
        ("0, ::-1, ::2", np.s_[0, ::-1, ::2]),
        ("-1, 2, 3", np.s_[-1, 2, 3]),
        (":, tf.newaxis, 1", np.s_[:, None, 1]),
        ("5:", np.s_[5:]),
    ],
)
def test_it_picks_what_numpy_picks(typed, index):
    widget = explore.slicing(VALUES).set(index=typed)
    assert picked(widget) == sorted(VALUES[index].ravel())
    assert f"`{VALUES[index].shape}`" in widget.picture.caption


def test_it_says_what_becomes_of_each_axis():
    assert [line for line in words(explore.slicing(VALUES, "-1, 1:")) if "the axis" in line] == [
        "takes position 1: the axis goes",
        "keeps 2 of 3: the axis stays",
        "keeps 4 of 4: the axis stays",
    ]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("0, 3", "Axis 1 has length 3"),
        ("0, 0, 0, 0", "only 3 axes"),
        ("::0", "step of 0"),
        ("..., 0, ...", "only one"),
    ],
)
def test_a_bad_index_is_explained(typed, said):
    assert said in explore.slicing(VALUES).set(index=typed).message


def test_a_pick_deep_in_a_large_tensor_is_not_elided():
    assert picked(explore.slicing(np.arange(10_000).reshape(100, 100), "57, 31")) == [5731]


def test_examples_suit_the_tensor():
    assert list(explore.slicing([1, 2]).controls["index"].examples) == [
        *("0", "0:1", "-1", "::-1", "..., -1")
    ]


@pytest.mark.parametrize(("typed", "pictures"), [("..., 1", 2), ("::-1", 2), ("0", 1), ("9:", 1)])
def test_a_result_is_a_picture_only_if_it_has_rows_and_columns(typed, pictures):
    widget = explore.slicing(VALUES[..., :3], typed, as_picture=True)
    assert len(elements(widget, "image")) == pictures
