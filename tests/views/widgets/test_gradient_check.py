import pytest

from tutorlib import explore
from tutorlib.core.op import Op


def agrees(widget):
    return widget.picture.caption.startswith("**✓")


@pytest.mark.parametrize(
    ("kernel", "rule", "right"),
    [
        ("x**3", "upstream * 3 * x**2", True),
        ("x**3", "upstream * 3.03 * x**2", False),
        ("x**3", "3 * x**2", False),
        ("x**3", "upstream * sqrt(x)", False),
        ("log(x)", "upstream / x", True),
        ("abs(x)", "upstream * x / abs(x)", True),
        ("7", "0", True),
        ("7", "upstream", False),
    ],
)
def test_a_typed_rule(kernel, rule, right):
    assert agrees(explore.gradient_check("x", "x").set(function=kernel, rule=rule)) is right


def test_a_forgotten_upstream_hides_when_it_is_one():
    assert agrees(explore.gradient_check("x**3", "3 * x**2").set(upstream=1))


@pytest.mark.parametrize(("nudge", "blame"), [(1e-7, "too small"), (1, "too large")])
def test_a_bad_nudge_is_not_blamed_on_the_rule(nudge, blame):
    widget = explore.gradient_check()
    assert "But" not in widget.picture.caption
    assert agrees(widget.set(nudge=nudge)) and blame in widget.picture.caption


@pytest.mark.parametrize("factor", [2, 3])
def test_python_functions_and_new_ops(factor):
    def rule(upstream, x):
        return upstream * factor * x

    op = Op("Twice", lambda x: x * x).gradient(lambda upstream, out, x: rule(upstream, x))
    assert agrees(explore.gradient_check(lambda x: x * x, rule)) is (factor == 2)
    assert agrees(explore.gradient_check(lambda x: op(x))) is (factor == 2)
