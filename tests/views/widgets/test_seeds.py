from tests.views.reading import words
from tutorlib import explore, tf
from tutorlib.engine.modes import sandbox


def test_it_draws_what_the_learners_own_cell_would():
    with sandbox(0):
        tf.random.set_seed(3)
        expected = [str(n) for _ in "12" for n in tf.random.uniform([4], 0, 100, tf.int32).numpy()]
    widget = explore.seeds(3).set(presses=("Draw", "Draw"))
    assert [line for line in words(widget) if line.isdigit()] == expected


def test_only_the_same_place_in_the_same_stream_repeats():
    presses = ("Draw", "set_seed(8)", "Draw", "set_seed(7)", "Draw", "Draw")
    widget = explore.seeds().set(presses=presses)
    assert [line for line in words(widget) if line.startswith("seed")] == [
        *("seed 7, draw 1", "seed 8, draw 1", "seed 7, draw 1, again", "seed 7, draw 2")
    ]
    assert "**new numbers**" in widget.picture.caption
    assert "**the same numbers**" in widget.set(presses=presses[:-1]).picture.caption
    assert "is at its start" in widget.set(presses=()).picture.caption
