"""Questions on slopes, the chain rule, gradients that are None, and descent."""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from tutorlib import explore, tf, why_none
from tutorlib.exercises.drills.answers import NUMBER, NUMBERS, Form, Kind, figures
from tutorlib.exercises.drills.parts._common import WHAT_VALUE, factor, plus, table
from tutorlib.exercises.drills.question import Names, Question, run
from tutorlib.language import phrase, sentences, tr
from tutorlib.language.wrapping import unwrapped
from tutorlib.views import draw

Curve = Callable[[Any], Any]
NOT_ZERO = [-3, -2, -1, 1, 2, 3, 4]


def _curve(curve: Curve, around: list[float], x_label: str, y_label: str) -> draw.Chart:
    margin = max(1, (max(around) - min(around)) / 3)
    xs = np.linspace(min(around) - margin, max(around) + margin, 60)
    chart = draw.Chart(
        (xs[0], xs[-1]), draw.extent(curve(xs)), width=340, x_label=x_label, y_label=y_label
    )
    return chart.line(xs, curve(xs))


def _taped_slopes(names: Names, *point: float) -> Any:
    library = names["tf"]
    inputs = [library.Variable(float(value)) for value in point]
    with library.GradientTape() as tape:
        height = names["f"](*inputs)
    return [float(slope) for slope in tape.gradient(height, inputs)]


def average_slope(rng: Random) -> Question:
    a, c, start, run_ = rng.randint(1, 3), rng.randint(1, 9), rng.randint(-2, 3), rng.randint(1, 3)
    end = start + run_
    low, high = a * start**2 + c, a * end**2 + c

    def picture() -> draw.Chart:
        chart = _curve(lambda x: a * x**2 + c, [start, end], "x", "f(x)")
        steps = tr("run {run}, rise {rise}", run=run_, rise=high - low)
        chart.line([start, end, end], [low, low, high], colour=draw.MUTED, dashed=True, label=steps)
        chart.line([start, end], [low, high], colour=draw.GRADIENT)
        return chart.points([start, end], [low, high], colour=draw.FOCUS)

    return Question(
        tr(
            "What is the **average slope** of `f` from x = {start} to x = {end}?",
            start=start,
            end=end,
        ),
        f"def f(x):\n    return {a} * x ** 2 + {c}",
        NUMBER,
        tr(
            "`f` goes from {before} to {after}. The slope is rise ÷ run: {rise} ÷ {run}.",
            before=low,
            after=high,
            rise=high - low,
            run=run_,
        ),
        (high - low) / run_,
        picture,
        observe=lambda names: (names["f"](end) - names["f"](start)) / run_,
    )


def slope_at_a_point(rng: Random) -> Question:
    a, b, c, at = (
        rng.choice([-2, -1, 1, 2, 3]),
        rng.choice(NOT_ZERO),
        rng.randint(1, 9),
        rng.randint(-3, 4),
    )
    slope, height = 2 * a * at + b, a * at**2 + b * at + c
    working = f"{a} × 2 × {factor(at)} {plus(b)}"

    def picture() -> draw.Chart:
        chart = _curve(lambda x: a * x**2 + b * x + c, [at - 1, at + 1], "x", "f(x)")
        tangent = [at - 2, at + 2], [height - 2 * slope, height + 2 * slope]
        chart.line(
            *tangent, colour=draw.GRADIENT, label=tr("tangent, of slope {slope}", slope=slope)
        )
        return chart.points(at, height, colour=draw.FOCUS)

    return Question(
        tr("What is the **slope** of `f` at x = {x}?", x=at),
        f"def f(x):\n    return {a} * x ** 2 {plus(b)} * x + {c}",
        NUMBER,
        tr(
            "The slope of x² is 2x, the slope of x is 1, and the {constant} adds no slope. So it "
            "is {working} = {slope}.",
            constant=c,
            working=working,
            slope=slope,
        ),
        slope,
        picture,
        observe=lambda names: _taped_slopes(names, at)[0],
    )


def _arrows(*labelled: tuple[Any, str, str]) -> draw.Chart:
    reach = 1.15 * max(abs(value) for tip, *_ in labelled for value in tip)
    chart = draw.Chart(
        (-reach, reach), (-reach, reach), width=210, height=210, x_label="x", y_label="y"
    )
    for tip, colour, label in labelled:
        chart.arrow((0, 0), tuple(tip), colour=colour, label=label)
    return chart


def gradient_at_a_point(rng: Random) -> Question:
    a, b, x, y = rng.randint(1, 3), rng.randint(2, 5), rng.choice(NOT_ZERO), rng.choice(NOT_ZERO)
    body, rules, slopes = rng.choice(
        [
            (f"{a} * x ** 2 + {b} * y", (f"{2 * a}x", f"{b}"), [2 * a * x, b]),
            (f"{b} * x - {a} * y ** 2", (f"{b}", f"-{2 * a}y"), [b, -2 * a * y]),
            (f"x ** 2 + {b} * y ** 2", ("2x", f"{2 * b}y"), [2 * x, 2 * b * y]),
            (f"{b} * x * y", (f"{b}y", f"{b}x"), [b * y, b * x]),
        ]
    )
    return Question(
        tr("What is the **gradient** of `f` at x = {x}, y = {y}? Give its two numbers.", x=x, y=y),
        f"def f(x, y):\n    return {body}",
        NUMBERS,
        tr(
            "With y held still, the slope for x is {x_rule}. With x held still, the slope for y is "
            "{y_rule}. At this point they are {x_slope} and {y_slope}.",
            x_rule=rules[0],
            y_rule=rules[1],
            x_slope=slopes[0],
            y_slope=slopes[1],
        ),
        slopes,
        lambda: _arrows(
            (slopes, draw.GRADIENT, tr("gradient {slopes}: the steepest way up", slopes=slopes))
        ),
        observe=lambda names: _taped_slopes(names, x, y),
    )


def slope_along_a_step(rng: Random) -> Question:
    gradient = [rng.choice([-10, -5, 5, 10, 15, 20]) for _ in range(2)]
    step = rng.choice([[0.6, 0.8], [0.8, 0.6], [-0.6, 0.8], [0.8, -0.6], [0.0, 1.0], [-1.0, 0.0]])
    terms = " + ".join(f"{factor(g)} × {factor(s)}" for g, s in zip(gradient, step, strict=True))
    slope = gradient[0] * step[0] + gradient[1] * step[1]
    return Question(
        tr(
            "On a hill, the gradient is `{gradient}`. What is the **slope along the step** "
            "`{step}`, whose length is 1?",
            gradient=gradient,
            step=step,
        ),
        "",
        NUMBER,
        tr(
            "It is the dot product of the gradient and the step: {working} = {slope}.",
            working=terms,
            slope=figures(slope),
        ),
        slope,
        lambda: _arrows(
            (gradient, draw.GRADIENT, tr("gradient")),
            (np.multiply(step, np.abs(gradient).max()), draw.FOCUS, tr("direction of the step")),
        ),
        setup=f"tf.reduce_sum(tf.constant({gradient}, tf.float32) * {step})",
    )


def _recorded(before: list[str], inside: list[str], after: list[str]) -> str:
    block = ["with tf.GradientTape() as tape:", *(f"    {line}" for line in inside)]
    return "\n".join([*before, *block, *after])


def _replayed(code: str) -> Names:
    names: Names = {"tf": tf}
    run(code, names)
    return names


def _tape_picture(names: Names) -> draw.Drawing:
    return explore.tape_steps(names["tape"], names["y"], step=-1, names=names).picture.drawing


def _chain_question(
    values: dict[str, int], steps: list[str], source: str, why: str, slope: int
) -> Question:
    made = [f"{name} = tf.Variable({value}.0)" for name, value in values.items()]
    code = _recorded(made, steps, [f"tape.gradient(y, {source})"])
    return Question(
        tr(WHAT_VALUE), code, NUMBER, why, slope, lambda: _tape_picture(_replayed(code))
    )


def one_route(rng: Random) -> Question:
    x, a, b = rng.choice([-2, -1, 1, 2, 3]), rng.randint(2, 4), rng.choice(NOT_ZERO)
    steps, outer, inner = rng.choice(
        [
            ([f"u = {a} * x {plus(b)}", "y = tf.square(u)"], 2 * (a * x + b), a),
            (["u = tf.square(x)", f"y = {a} * u {plus(b)}"], a, 2 * x),
            ([f"u = {abs(b) + 1} - x", "y = tf.square(u)"], 2 * (abs(b) + 1 - x), -1),
            ([f"u = {a} * x", f"y = {b} * u"], b, a),
        ]
    )
    why = tr(
        "The slope of `y` against `u` is {outer} here, and that of `u` against `x` is {inner}. "
        "Multiply along the route: {outer} × {factor} = {slope}.",
        outer=outer,
        inner=inner,
        factor=factor(inner),
        slope=outer * inner,
    )
    return _chain_question({"x": x}, steps, "x", why, outer * inner)


def two_routes(rng: Random) -> Question:
    x, a = rng.choice([-3, -2, -1, 1, 2, 3, 4, 5]), rng.randint(2, 9)
    steps, through, direct = rng.choice(
        [
            (["u = tf.square(x)", f"y = u + {a} * x"], 2 * x, a),
            ([f"u = {a} * x", "y = u - x"], a, -1),
            ([f"u = x + {a}", "y = u * x"], x, x + a),
            ([f"u = {a} * x", "y = u * x"], a * x, a * x),
        ]
    )
    why = tr(
        "`x` reaches `y` by two routes. The one through `u` gives {through}, and the other gives "
        "{direct}. Add the routes up: {slope}.",
        through=through,
        direct=direct,
        slope=through + direct,
    )
    return _chain_question({"x": x}, steps, "x", why, through + direct)


def one_of_two_sources(rng: Random) -> Question:
    w, b, x = rng.choice([-1, 1, 2, 3]), rng.choice(NOT_ZERO), rng.randint(2, 4)
    source, inner = rng.choice([("w", x), ("b", 1)])
    u = w * x + b
    why = tr(
        "`u` is {u}, so the slope of its square is {outer}. The slope of `u` against `{source}` is "
        "{inner}. Multiply along the route: {outer} × {inner} = {slope}.",
        u=u,
        outer=2 * u,
        source=source,
        inner=inner,
        slope=2 * u * inner,
    )
    steps = [f"u = w * {x} + b", "y = tf.square(u)"]
    return _chain_question({"w": w, "b": b}, steps, source, why, 2 * u * inner)


GRADIENT_KINDS = Form(
    Kind.ONE, options={"None": "None", "zero": phrase("Zero"), "other": phrase("Another number")}
)


def is_it_none(rng: Random) -> Question:
    value, k = rng.randint(1, 6), rng.randint(2, 9)
    variable, constant = f"x = tf.Variable({value}.0)", f"x = tf.constant({value}.0)"
    other = f"w = tf.Variable({k}.0)"
    first = rng.choice(["x * x", f"{k} * x", f"x + {k}", "tf.square(x)"])
    u, y = f"u = {first}", rng.choice(["y = u * w", "y = u + w"])
    whole = tr("An unbroken route leads from `x` to `y`.")
    flat = sentences(whole, tr("Its slope works out as 0, and 0 is not `None`."))
    before, inside, answer, why = rng.choice(
        [
            (
                [variable],
                [u, y],
                "other",
                sentences(tr("A variable is followed without being asked."), whole),
            ),
            (
                [constant],
                ["tape.watch(x)", u, y],
                "other",
                sentences(tr("`x` is watched before it is used."), whole),
            ),
            (
                [variable],
                [u, "print(u.numpy())", y],
                "other",
                sentences(tr("Looking at a value does no harm."), whole),
            ),
            (
                [variable],
                [f"u = tf.cast({first}, tf.float64)", f"y = u * {k}"],
                "other",
                sentences(tr("A cast from one float to another is harmless."), whole),
            ),
            ([variable], [f"u = x - {value}", "y = w * tf.square(u)"], "zero", flat),
            ([variable], [u, "y = 0 * u + w"], "zero", flat),
            ([constant], [u, y], "None", tr("A constant is not followed unless it is watched.")),
            (
                [constant],
                [u, "tape.watch(x)", y],
                "None",
                tr("`x` was watched only after it was used."),
            ),
            (
                [f"x = tf.Variable({value}.0, trainable=False)"],
                [u, y],
                "None",
                tr("A variable that is not trainable is not followed unless it is watched."),
            ),
            ([variable, u], [y], "None", tr("The step from `x` to `u` was outside the block.")),
            (
                [variable],
                [f"u = ({first}).numpy()", "y = w * u"],
                "None",
                tr("The tape cannot follow a value through NumPy."),
            ),
            (
                [variable],
                [f"u = tf.cast({first}, tf.int32)", "y = w * tf.cast(u, tf.float32)"],
                "None",
                tr("No gradient passes through integers."),
            ),
            (
                [variable],
                [u, f"y = w * {k}"],
                "None",
                tr("`y` does not use `u` or `x`, so there is no route."),
            ),
        ]
    )
    code = _recorded([other] * ("w" in inside[-1]) + before, inside, ["tape.gradient(y, x)"])
    quiet = "print = lambda value: None"

    def picture() -> draw.Drawing:
        names = _replayed(f"{quiet}\n{code}")
        if answer != "None":
            return _tape_picture(names)
        reason = unwrapped(why_none(names["tape"], names["y"], names["x"]))
        said = draw.titled("why_none(tape, y, x)", draw.note(reason, width=300), mono=True)
        return draw.flow(_tape_picture(names), said, align="start")

    return Question(
        tr("What is this **gradient**?"),
        code,
        GRADIENT_KINDS,
        why,
        answer,
        picture,
        setup=quiet,
        observe=lambda names: "None" if names["_"] is None else "other" if names["_"] else "zero",
    )


def which_are_none(rng: Random) -> Question:
    while True:
        are_variables = {name: rng.random() < 0.65 for name in "abcd"}
        used, watched = rng.sample("abcd", 3), rng.sample("abcd", rng.randrange(2))
        followed = [name for name in used if are_variables[name] or name in watched]
        if followed:
            break
    made = [
        f"{name} = tf.{'Variable' if is_variable else 'constant'}({rng.randint(1, 5)}.0)"
        for name, is_variable in are_variables.items()
    ]
    inside = [*(f"tape.watch({name})" for name in watched), "y = {} * {} + {}".format(*used)]
    code = _recorded(made, inside, ["tape.gradient(y, [a, b, c, d])"])
    return Question(
        tr("Which of the four gradients are **None**?"),
        code,
        Form(Kind.SOME, options={name: name for name in "abcd"}),
        tr(
            "A source has a gradient only if `y` uses it and the tape follows it. The tape follows "
            "these variables, and a constant only if it is watched."
        ),
        [name for name in "abcd" if name not in followed],
        lambda: _tape_picture(_replayed(code)),
        observe=lambda names: [
            n for n, found in zip("abcd", names["_"], strict=True) if found is None
        ],
    )


def _descending(start: int, best: int, rate: float, steps: int) -> tuple[str, list[float]]:
    """Code that descends a bowl, and where `w` is before and after each step."""
    step = _recorded(
        [], [f"loss = (w {plus(-best)}) ** 2"], [f"w.assign_sub({rate} * tape.gradient(loss, w))"]
    )
    if steps > 1:
        step = f"for _ in range({steps}):\n    " + step.replace("\n", "\n    ")
    path: list[float] = [start]
    for _ in range(steps):
        path.append(path[-1] - rate * 2 * (path[-1] - best))
    return f"w = tf.Variable({start}.0)\n{step}", path


def _path_picture(path: list[float], best: int) -> draw.Chart:
    chart = _curve(lambda w: (w - best) ** 2, [*path, best], "w", tr("loss"))
    spots = [(w, (w - best) ** 2) for w in path]
    for here, there in pairwise(spots):
        chart.arrow(here, there, colour=draw.GRADIENT)
    for spot in dict.fromkeys(spots):
        chart.points(*spot, colour=draw.FOCUS).text(*spot, f"w = {figures(spot[0])}")
    return chart


def steps_down_a_bowl(rng: Random) -> Question:
    best, steps = rng.choice(NOT_ZERO), rng.choice([1, 1, 1, 2])
    start = best + rng.choice([-4, -2, 2, 4, 8] if steps > 1 else [-5, -4, -3, -2, 2, 3, 4, 5])
    rate = rng.choice([0.25, 1.0] if steps > 1 else [0.1, 0.1, 0.2, 0.25, 0.5, 1.0])
    code, path = _descending(start, best, rate, steps)
    moves = [
        tr(
            "At w = {w} the gradient is {gradient}, so w becomes {w} - {rate} × {factor} = "
            "{after}.",
            w=figures(w),
            gradient=figures(2 * (w - best)),
            rate=rate,
            factor=factor(2 * (w - best)),
            after=figures(after),
        )
        for w, after in pairwise(path)
    ]
    return Question(
        tr("What is the **value** of `w` at the end?"),
        code,
        NUMBER,
        sentences(tr("The slope of this loss is 2 × (w {offset}).", offset=plus(-best)), *moves),
        path[-1],
        lambda: _path_picture(path, best),
        observe=lambda names: names["w"].numpy(),
    )


LOSS_CHANGES = Form(
    Kind.ONE,
    options={"lower": phrase("Lower"), "same": phrase("The same"), "higher": phrase("Higher")},
)


def does_the_loss_fall(rng: Random) -> Question:
    best = rng.choice(NOT_ZERO)
    start, rate = (
        best + rng.choice([-2, -1, 1, 2, 5]),
        rng.choice([0.1, 0.5, 0.75, 1.0, 1.0, 1.5, 2.0]),
    )
    code, path = _descending(start, best, rate, 1)
    gaps = [abs(w - best) for w in path]

    def change(before: float, after: float) -> str:
        return "lower" if after < before else "higher" if after > before else "same"

    return Question(
        tr(
            "After this step, how does the **loss** at the new `w` compare with the loss at the "
            "old one?"
        ),
        code,
        LOSS_CHANGES,
        tr(
            "The gradient is {gradient}, so w goes from {start} to {end}. Its distance from the "
            "bottom, at {best}, goes from {gap} to {new_gap}.",
            gradient=2 * (start - best),
            start=start,
            end=figures(path[1]),
            best=best,
            gap=gaps[0],
            new_gap=figures(gaps[1]),
        ),
        change(*gaps),
        lambda: _path_picture(path, best),
        observe=lambda names: change(float(names["loss"]), float((names["w"] - best) ** 2)),
    )


def step_from_a_gradient(rng: Random) -> Question:
    start, rate = [rng.randint(-3, 6) for _ in range(2)], rng.choice([0.1, 0.5, 0.01])
    gradient = [rng.choice(NOT_ZERO) * {0.5: 2, 0.1: 10, 0.01: 50}[rate] for _ in range(2)]
    moves = [rate * slope for slope in gradient]
    end = [value - move for value, move in zip(start, moves, strict=True)]
    return Question(
        tr("What are the **values** of `w` after this step?"),
        f"w = tf.Variable({[*map(float, start)]})\ngradient = "
        f"tf.constant({[*map(float, gradient)]})\n"
        f"w.assign_sub({rate} * gradient)",
        NUMBERS,
        tr(
            "The step is {rate} × the gradient, which is `{step}`. It is subtracted, so a negative "
            "slope makes its value grow.",
            rate=rate,
            step=figures(moves),
        ),
        end,
        lambda: table({"w": start, f"{rate} * gradient": moves, tr("new w"): end}),
        observe=lambda names: names["w"].numpy(),
    )


def mean_squared_error(rng: Random) -> Question:
    truth = [rng.randint(3, 9) for _ in range(rng.choice([2, 4]))]
    errors = [rng.randint(-3, 3) for _ in truth]
    guesses = [value + error for value, error in zip(truth, errors, strict=True)]
    squares = [error**2 for error in errors]
    return Question(
        tr("What is this **loss**?"),
        f"guess = tf.constant({[*map(float, guesses)]})\ntruth = "
        f"tf.constant({[*map(float, truth)]})\n"
        "tf.reduce_mean(tf.square(guess - truth))",
        NUMBER,
        tr(
            "Square each error, and then take the mean: {total} ÷ {count}.",
            total=sum(squares),
            count=len(squares),
        ),
        sum(squares) / len(squares),
        lambda: table(
            {
                "guess": guesses,
                "truth": truth,
                tr("error", context="a guess minus the truth"): errors,
                tr("squared", context="of errors"): squares,
            }
        ),
    )


FORMS = {
    "slope": [average_slope, *[slope_at_a_point] * 2, gradient_at_a_point, slope_along_a_step],
    "chain": [one_route, one_route, two_routes, one_of_two_sources],
    "none": [*[is_it_none] * 4, which_are_none],
    "descent": [
        *[steps_down_a_bowl] * 3,
        does_the_loss_fall,
        step_from_a_gradient,
        mean_squared_error,
    ],
}
