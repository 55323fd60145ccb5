"""What lessons 23 and 24 say about their training holds for other seeds than their own."""

import re

import numpy as np
import pytest

from tutorlib.exercises.course import Course
from tutorlib.exercises.library import on_tensorflow

OWN_SEED = "set_random_seed(1)"
on_other_seeds = pytest.mark.parametrize(
    ("real", "seed"),
    [
        *(pytest.param(False, seed, marks=pytest.mark.slow) for seed in (2, 3, 4)),
        pytest.param(True, 5, marks=pytest.mark.tensorflow),
    ],
)


def names_after(lesson, real, seed):
    """The lesson's variables, once its cells have run without their pictures."""
    text, names = Course.builtin().lessons[lesson].text, {}
    assert OWN_SEED in text
    for cell in re.findall(r"(?ms)^```python\n(.*?)^```", text):
        if not re.search(r"plt\.|explore\.|drill\(|show\(", cell):
            code = cell.replace(OWN_SEED, f"set_random_seed({seed})")
            exec(on_tensorflow(code) if real else code, names)
    assert (names["tf"].__name__ == "tensorflow") == real
    return names


@on_other_seeds
def test_the_archive(real, seed):
    names = names_after("23_did_it_learn", real, seed)
    history, losses = names["history"], names["losses"]
    assert history["accuracy"][-1] > 0.95
    assert max(history["val_accuracy"]) < 0.82
    assert min(history["val_loss"]) + 0.2 < history["val_loss"][0] < history["val_loss"][-1] - 0.3
    assert len(losses) == np.argmin(losses) + 1 + 5
    assert names["now"] == pytest.approx(losses[-1], rel=1e-5) != min(losses)
    plain, *others = (race["loss"][-1] for race in names["races"].values())
    assert plain > max(others) + 0.4
    assert 0.68 < names["reported"] < 0.8
    assert names["really"] > 0.89
    assert names["overtrained"].evaluate(*names["truth"], verbose=0)[1] < names["really"] - 0.03


@on_other_seeds
def test_the_sorting_office(real, seed):
    names = names_after("24_convolution", real, seed)
    score = names["score"]
    for model in (names["dense"], names["flattened"]):
        assert score(model, 0) > 0.9
        assert max(score(model, -2), score(model, 2)) < 0.35
    assert min(score(names["pooled"], right) for right in range(-2, 3)) > 0.92
    assert (names["dense"].count_params(), names["pooled"].count_params()) == (15_510, 1_930)
