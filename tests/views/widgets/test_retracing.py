import pytest

from tests.views.reading import words
from tutorlib import explore, tf
from tutorlib.views.widgets.onward.retracing import CALLS


def outcomes(widget):
    return [word for word in words(widget) if word in ("traced", "reused", "refused")]


@pytest.mark.parametrize(
    ("signature", "expected", "tally"),
    [
        (False, "traced reused traced traced reused traced traced", "5 traces"),
        (True, "traced reused reused refused refused refused refused", "1 trace"),
    ],
)
def test_which_calls_trace(signature, expected, tally):
    widget = explore.retracing().set(signature=signature, calls=tuple(CALLS))
    assert outcomes(widget) == expected.split()
    assert f"7 calls, **{tally}**" in widget.picture.caption


def test_a_python_value_seen_before_is_reused():
    widget = explore.retracing().set(calls=("Python 2.0", "Python 7.0", "Python 2.0"))
    assert outcomes(widget) == ["traced", "traced", "reused"]


def test_the_learners_function_is_neither_traced_nor_heard(capsys):
    @tf.function
    def noisy(x):
        print("tracing")
        return x

    assert "**2 traces**" in explore.retracing(noisy).picture.caption
    assert (noisy.experimental_get_tracing_count(), capsys.readouterr().out) == (0, "")
