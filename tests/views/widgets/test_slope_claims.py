"""What the widgets of lessons 14 to 16 and 22 say, held against generated formulas."""

import math
from random import Random

import numpy as np
import pytest
from pytest import approx

from tests.views.lettering import assert_legible
from tests.views.reading import words
from tests.views.widgets.claims import formula, stated
from tutorlib import explore, tf
from tutorlib.views import parse
from tutorlib.views.widgets._landscape import CURVE, across
from tutorlib.views.widgets.gradients._corners import broken_at_jumps


def drawn(make, cases):
    """Each case with its widget, apart from those that are refused with a message."""
    shown = 0
    for case in cases:
        widget = make(*case)
        if not isinstance(widget.error, parse.InputError):
            assert_legible(widget)
            shown += 1
            yield widget, *case
    assert shown > len(cases) / 2


def height(text, point, names=("x",)):
    return float(parse.formula(text, names)(*map(np.float64, np.ravel(point))))


def measured(text, point, way, names=("x",)):
    """A one-sided slope, from heights alone."""
    nudged = np.add(point, 1e-7 * np.asarray(way))
    return (height(text, nudged, names) - height(text, point, names)) / 1e-7


def close(value):
    return approx(value, rel=0.01, abs=2e-3)


@pytest.mark.parametrize(
    ("name", "claim"), [("slope_curve", "the slope is #"), ("secant", "tangent's slope is #")]
)
def test_a_curve_is_given_a_slope_only_if_both_sides_agree(name, claim):
    random, corners = Random(1), 0
    cases = [(formula(random), random.choice([0, 0, 1, 1, -1, 2.5])) for _ in range(60)]
    for widget, text, at in drawn(getattr(explore, name), cases):
        left, right = -measured(text, at, -1), measured(text, at, 1)
        if "corner" in widget.picture.caption:
            corners += 1
            said = stated(widget, "is # just to the left, and # just to the right")
            assert said == close([left, right]) and said[0] != said[1], text
        elif "ends here" in widget.picture.caption:
            assert math.isnan(left + right), text
        else:
            said = stated(widget, claim)
            assert [said, said] == close([left, right]), text
    assert corners


@pytest.mark.parametrize(
    ("function", "at", "said"),
    [
        ("abs(x - 1)", 1, "-1 just to the left, and 1 just to the right"),
        ("relu(x)", 0, "0 just to the left, and 1 just to the right"),
        ("abs(3*x - 0.3) / 1000", 0.1, "a corner"),
        ("relu(x) - relu(-x)", 0, "**1**: going right, the curve climbs"),
        ("abs(x)**1.5", 0, "**0**: the tangent is level"),
        ("cos(pi * x)", 1, "**0**: the tangent is level"),
        ("exp(-9 * x**2)", 2, "e-15**: going right, the curve falls"),
        ("x**1.5", 0, "ends here"),
        (lambda x: tf.abs(x - 1), 1, "a corner"),
        (lambda x: x + tf.sign(x), 0, "jumps here"),
        (lambda x: 1000 + tf.sin(30 * x), 2, "the curve falls"),
    ],
)
def test_corners_jumps_and_level_ground(function, at, said):
    assert said in explore.slope_curve(function, at).picture.caption


@pytest.mark.parametrize(
    ("text", "jumps"),
    [("1/(x - 0.11)", 1), ("abs(sin(x + 1.01))/sin(x + 1.01)", 2), ("tanh(500*x)", 0)],
)
def test_no_line_is_drawn_across_a_jump(text, jumps):
    _, ys = broken_at_jumps(CURVE.read(text).heights, across((-3, 3)))
    assert np.isnan(ys).sum() == jumps


def test_the_slope_of_a_hillside_is_the_one_underfoot():
    random, names = Random(2), ("x", "y")
    cases = [
        (
            formula(random, names),
            random.choices([0, 0, 1, -4, 4], k=2),
            random.randrange(0, 361, 15),
        )
        for _ in range(50)
    ]
    for widget, text, at, facing in drawn(
        lambda f, at, to: explore.hillside(f, at, facing=to), cases
    ):
        way = np.array([math.cos(math.radians(facing)), math.sin(math.radians(facing))]).round(12)
        slope = measured(text, at, way, names)
        if "no slope that way" in widget.picture.caption:
            assert not abs(slope) < 1e4, text
        else:
            assert stated(widget, "that way is #") == close(slope), text
        if "no gradient" not in widget.picture.caption:
            gradient = stated(widget, "gradient is [#, #]")
            for sign in (1, -1):
                both = [sign * measured(text, at, sign * axis, names) for axis in np.eye(2)]
                assert gradient == close(both), text


@pytest.mark.parametrize(
    "name", ["slope_curve", "secant", "hillside", "chain", "descent", "gradient_check"]
)
def test_a_wild_or_mistyped_formula_gets_a_message_or_a_readable_picture(name):
    for text in [
        "2x",
        "x + z",
        "0/0",
        "5",
        "x**x**x**x",
        "1e37*x",
        "1e29*x",
        "1e-300*x",
        "log(0*x)",
    ]:
        widget = getattr(explore, name)(text)
        if not isinstance(widget.error, parse.InputError):
            assert_legible(widget)


def test_the_point_of_a_funnel_is_not_level():
    widget = explore.hillside("abs(east) + abs(north)", at=(0, 0), facing=45)
    assert stated(widget, "that way is #") == 1.41
    assert "a corner" in widget.picture.caption and "level" not in widget.picture.caption
    assert "the gradient's way" not in words(widget)
    assert "level" in widget.set(function="abs(east * north)").picture.caption


@pytest.mark.parametrize("at", [(4, 4), (-4, 0), (2, -2), (2.2, 0), (9, 0)])
def test_both_arrows_stay_on_the_map(at):
    for facing in range(0, 360, 90):
        assert "off the chart" not in words(explore.hillside("x**2 + y**2", at, facing=facing))


def test_a_chain_states_the_real_move_and_the_tapes_slope():
    random = Random(3)
    cases = [
        ("; ".join(formula(random, depth=1) for _ in range(random.randint(1, 4))), at)
        for at in [0, 1, -4, 4, 0.25] * 10
    ]
    for widget, steps, at in drawn(explore.chain, cases):
        x = both = tf.constant([at, at + 0.001], tf.float64)
        with tf.GradientTape() as tape:
            tape.watch(x)
            for step in steps.split(";"):
                both = parse.formula(step)(both)
        move = float(both[1] - both[0])
        if not math.isnan(move):
            assert stated(widget, "result moves by about #") == approx(move, rel=0.01), steps
        if "no single slope" not in widget.picture.caption:
            slope = float(tape.gradient(both, x, unconnected_gradients="zero")[0])
            product = widget.picture.caption.split("**")[1]
            assert float(product) == approx(slope, rel=0.01, abs=1e-9), steps
    assert "Step 2 has a corner at 0" in explore.chain("x - 1; abs(x)", at=1).picture.caption


VERDICTS = {
    "Going downhill": lambda losses, at: losses[at] < losses[at - 1],
    "Zigzagging": lambda losses, at: losses[at] < losses[at - 1],
    "Overshooting": lambda losses, at: losses[at] > losses[at - 1],
    "Bouncing": lambda losses, at: losses[at] == approx(losses[at - 1], rel=1e-5),
    "Hardly changing": lambda losses, at: losses[at] == approx(losses[at - 1], rel=1e-5),
    "Stuck": lambda losses, at: losses[at] == losses[at - 1],
    "Stopped": lambda losses, at: losses[at] == approx(losses[-1], abs=0.02),
    "Settled": lambda losses, at: losses[at] == approx(losses[-1], rel=1e-5, abs=0.03),
    "Diverging": lambda losses, at: losses[0] < losses[at] and not losses[-1] < losses[at],
}


def test_descent_reports_what_the_lessons_own_loop_does():
    random, verdicts = Random(4), set()
    examples = list(explore.descent().controls["function"].examples.values())
    cases = [
        (
            random.choice(examples) if random.random() < 0.5 else formula(random, ("w", "b")),
            random.choices([6, -4, 0, 1, 2, 1e6], k=2),
            random.choice([0.0001, 0.01, 0.1, 0.5, 0.79, 1, 1.3, 2]),
            random.choice([1, 2, 7, 30]),
        )
        for _ in range(50)
    ]

    def make(text, start, rate, step):
        return explore.descent(text, start, rate=rate).set(step=step)

    for widget, text, start, rate, step in drawn(make, cases):
        variables, losses = [tf.Variable(float(value)) for value in start], []
        for _ in range(31):
            with tf.GradientTape() as tape:
                loss = parse.formula(text, ("w", "b"))(*variables)
            losses.append(float(loss))
            slopes = tape.gradient(loss, variables, unconnected_gradients="zero")
            for variable, slope in zip(variables, slopes, strict=True):
                variable.assign_sub(rate * slope)
        assert stated(widget, "the loss is #") == approx(losses[step], rel=0.01, nan_ok=True), text
        verdicts.add(verdict := widget.picture.caption.split("**")[3].rstrip("."))
        if verdict in VERDICTS:
            assert VERDICTS[verdict](losses, step), (widget.picture.caption, widget.settings)
        else:
            assert "nan" in widget.picture.caption or "inf" in widget.picture.caption
    assert len(verdicts) >= 5


@pytest.mark.parametrize(
    ("loss", "start", "rate", "step", "verdict"),
    [
        ("abs(w - 2.05)", 2, 0.2, 29, "Overshooting"),
        ("abs(w)", 1, 0.5, 5, "Stopped"),
        ("abs(w)", 1e6, 0.0001, 30, "Stuck"),
        ("w**2", 1e6, 0.79, 30, "Zigzagging"),
        ("log(w)", 1, 0.5, 30, "Lost"),
        ("-w**4", 2, 0.1, 30, "Lost"),
    ],
)
def test_walks_that_are_easily_misjudged(loss, start, rate, step, verdict):
    assert f"**{verdict}" in explore.descent(loss, start, rate=rate).set(step=step).picture.caption


def test_a_runaway_is_never_just_missing():
    assert "off the chart" in words(explore.descent(rate=1.3))
    widget = explore.line_fit()
    for rate in widget.controls["rate"].stops()[::-8]:
        for step in (0, 3, 30, 100):
            assert_legible(widget.set(rate=rate, step=step))
    assert "line has left the chart" in widget.set(rate=1).picture.caption
    assert "line has left the chart" not in widget.set(rate=0.1).picture.caption


def test_the_check_never_faults_a_right_rule_or_passes_a_wrong_one():
    random, verdicts = Random(5), []
    cases = [(formula(random),) for _ in range(40)]
    cases += [("x + 1e6",), ("sin(300*x)",), ("1000 + x**2",), ("(x + 1e5) - 1e5",), ("exp(20*x)",)]
    for widget, text in drawn(explore.gradient_check, cases):
        # A tape does give nan where a curve is level, as for sqrt(relu(x)).
        assert "✗" not in widget.picture.caption or "gives nan" in widget.picture.caption, text
        if "✓" not in widget.picture.caption:
            continue

        def wrong(upstream, x, text=text):
            with tf.GradientTape() as tape:
                tape.watch(x)
                y = parse.formula(text)(x)
            return 1.1 * upstream * tape.gradient(y, x, unconnected_gradients="zero") + 0.01

        verdicts.append(explore.gradient_check(text, wrong).picture.caption[2])
    assert "✓" not in verdicts and verdicts.count("✗") > 0.9 * len(verdicts)


def test_a_rule_that_float32_cannot_measure_gets_no_verdict():
    widget = explore.gradient_check("sin(3000*x)", "upstream * 3000 * cos(3000*x)")
    assert "cannot tell" in widget.picture.caption


def test_a_wrong_rule_is_not_held_against_rounding_noise():
    widget = explore.gradient_check("x**3", "upstream * x**2")
    for nudge in (1e-7, 0.01, 1):
        x, rule, slope = stated(
            widget.set(nudge=nudge),
            "x = # the rule gives #, but upstream × the measured slope is #",
        )
        assert [rule, slope] == close([2 * x**2, 6 * x**2])
