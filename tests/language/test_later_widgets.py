"""In Chinese, the widgets from graphs onward: their numbers, rare captions and refusals."""

import re

import numpy as np
import pytest

from tests.language.english import english_in
from tests.views.lettering import english_left, faults
from tests.views.reading import words
from tests.views.widgets.awkward import corners
from tutorlib import explore, tf
from tutorlib.language import speaking
from tutorlib.language.wrapping import is_wide
from tutorlib.views.shell.labels import shown

POINTS = np.random.RandomState(0).normal(size=(20, 2))
SIDES = (POINTS[:, 0] > 0).astype(int)


def numbers_in(text):
    return set(re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", text.replace("50:50", "")))


@pytest.mark.parametrize(
    "make",
    [
        lambda: explore.secant("abs(x)", at=0),
        lambda: explore.slope_curve("sqrt(x*x)/x + x", at=1),
        lambda: explore.slope_curve("abs(x)", at=0),
        lambda: explore.hillside("abs(x) + y", at=(0, 0)),
        lambda: explore.chain("abs(x); 2*x", at=0),
        lambda: explore.descent("abs(w)", 0),
        lambda: explore.descent("log(w)", 1, rate=2),
        lambda: explore.line_fit(range(300), range(300), steps=3),
        lambda: explore.gradient_check("x**3", "upstream * x**2"),
        lambda: explore.dealing(24, 2),
        lambda: explore.one_hot_rows([7, 8, 9], 2),
        lambda: explore.confusion([0, 0, 1], [0, 0, 0], ["猫", "狗", "狐狸"]),
        lambda: explore.decision_regions(POINTS, SIDES),
        explore.clipping,
        explore.deep_chain,
        explore.patience,
        explore.placement,
        explore.replicas,
        explore.softmax_bars,
        explore.two_sessions,
    ],
)
def test_a_caption_is_chinese_and_has_the_same_numbers(make):
    def captions():
        yield make()
        yield from corners(make(), most=3)

    english = [numbers_in(it.picture.caption) for it in captions() if not it.error]
    with speaking("zh"):
        chinese = []
        for widget in captions():
            if not widget.error:
                assert (english_left(widget), faults(widget)) == ([], [])
                chinese.append(numbers_in(widget.picture.caption))
    assert chinese == english and chinese


@pytest.mark.parametrize(
    "make",
    [
        lambda: explore.bending([1, 2]),
        lambda: explore.clipping([1]),
        lambda: explore.confusion([0, 1], [0]),
        lambda: explore.cross_entropy(label=9),
        lambda: explore.dealing(99),
        lambda: explore.decision_regions(POINTS, SIDES, measurements=["x"]),
        lambda: explore.descent(lambda w: w, (1, 2)),
        lambda: explore.dropout_mask(rate=1),
        lambda: explore.feeding(3),
        lambda: explore.forward_pass([1], np.ones((2, 3))),
        lambda: explore.growing_graph(3),
        lambda: explore.line_fit([1], [1, 2]),
        lambda: explore.lookup(words=["yes"]),
        lambda: explore.patience([]),
        lambda: explore.placement(tf.Graph()),
        lambda: explore.replicas([1], [1]),
        lambda: explore.session_run(3),
        lambda: explore.softmax_bars(names=["a"]),
        lambda: explore.tape_steps(3),
        lambda: explore.two_readers(abs),
        lambda: explore.two_sessions(3),
    ],
)
def test_a_bad_argument_is_explained_in_chinese(make):
    with speaking("zh"), pytest.raises((TypeError, ValueError)) as refusal:
        make()
    message = str(refusal.value)
    assert any(map(is_wide, message)) and english_in(message) == []


def test_a_learners_class_keeps_its_name_though_it_is_also_a_message():
    with speaking("zh"):
        own, numbered = explore.cross_entropy([1, 2], 1, ["left", "loss"]), explore.cross_entropy()
        assert list(map(shown, own.controls["label"].options)) == ["left", "loss"]
        assert {"left", "loss"} <= set(words(own)) and "**loss**" in own.picture.caption
        assert "类别 2" in words(numbered.set(label="class 2"))
