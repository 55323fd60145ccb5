import inspect
from contextlib import contextmanager, suppress
from copy import deepcopy
from unittest.mock import patch

import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong

# The lesson defines these two tables as well, for the learner's answers.
KERNELS = {
    "add": lambda x, y: x + y,
    "mul": lambda x, y: x * y,
    "square": lambda x: x * x,
}
RULES = {
    "add": lambda upstream, x, y: [upstream, upstream],
    "mul": lambda upstream, x, y: [upstream * y, upstream * x],
    "square": lambda upstream, x: [upstream * 2 * x],
}

NAMES = [
    *["width", "height", "depth", "price", "front", "roof", "glass"],
    *["bill", "floor", "door", "doors", "side", "frame", "vent"],
]


def no_tape(say):
    seen = "TensorFlow was asked for a gradient."
    return method.never_calls(*method.TAPE_QUESTIONS, "gradients", say=say, seen=seen)


BY_FORMULA = no_tape("Write the slope as a formula, with no tape and no nudging.")
EACH_NAME_ONCE = "No two steps have the same output."


def numbers_for(rng, names):
    """Whole in some trials, and with fractions in others."""
    names = list(dict.fromkeys(names))
    drawn = rng.numbers(len(names), -4, 6, step=rng.pick([1, 0.25]))
    return dict(zip(names, drawn.tolist(), strict=True))


def some_graph(rng, count):
    """Its placeholders, and `count` steps. Routes fork and join, and some lead nowhere."""
    names = rng.permutation(NAMES).tolist()
    degrees = {names.pop(): 1 for _ in range(rng.integers(2, 4))}
    placeholders, steps = list(degrees), []
    while len(steps) < count:
        op, known = str(rng.choice(["add", "mul", "square"])), list(degrees)
        inputs = [str(rng.choice(known[-2:])), str(rng.choice(known))]
        inputs = inputs[1:] if op == "square" else rng.permutation(inputs).tolist()
        first, last = degrees[inputs[0]], degrees[inputs[-1]]
        degree = max(first, last) if op == "add" else first + last
        if degree <= 5:  # or the numbers would grow too large to read
            steps.append((names.pop(), op, inputs))
            degrees[steps[-1][0]] = degree
    return placeholders, steps


def some_step(rng):
    """A step, and a name that it does not use."""
    output, x, y, spare = rng.choice(NAMES, 4, replace=False).tolist()
    uses = [("mul", [x, y]), ("square", [x]), ("add", [x, y]), ("mul", [x, x]), ("add", [x, x])]
    return (output, *rng.pick(uses)), spare


def outputs_differ(steps):
    return len({step[0] for step in steps}) == len(steps)


def refuse_nudging(slope_at):
    """A formula works at any size, but next to a huge number a nudge is rounded away."""
    is_lost = False
    with suppress(Exception):
        is_lost = slope_at(3.0) != 0 and not abs(slope_at(1e17)) > 0
    assert not is_lost, (
        "Besides the input below, the check tried x = 10¹⁷, and there your slope is lost. This "
        "happens when it is measured with a nudge, which rounding removes. A rule does not "
        "measure: write the slope as a formula."
    )


def by_formula(answer, upstream, x, y):
    shares = answer(upstream, x, y)
    refuse_nudging(lambda at: float(answer(1.0, at, 1.0)[0]))
    return shares


@exercise(
    given=lambda rng: numbers_for(rng, ["upstream", "x", "y"]),
    observe=by_formula,
    method=[BY_FORMULA],
    title="A rule for a fourth op",
    prompt="A new op has the kernel `(x - y) ** 2`. Write its rule.",
    hints=[
        "It is a chain of two: a difference, then a square. The square's slope is `2 * (x - y)`.",
        "The difference has slope 1 for `x` and −1 for `y`. Multiply both by `upstream` too.",
    ],
    why="A rule knows only its own op. `upstream` brings in everything that happened afterwards.",
)
def gap_rule(upstream, x, y):
    """Return a list: [the gradient for x, the gradient for y]."""
    share = upstream * 2 * (x - y)  # back through the square
    return [share, -share]  # raising y lowers the difference


@gap_rule.mistake("Those are the op's own slopes. Multiply by `upstream`, or the chain stops here.")
def _(upstream, x, y):
    return [2 * (x - y), -2 * (x - y)]


@gap_rule.mistake("`y` is subtracted, so its slope has the opposite sign to that of `x`.")
def _(upstream, x, y):
    return [upstream * 2 * (x - y), upstream * 2 * (x - y)]


@gap_rule.mistake(
    "Those are the slopes of x² and y². What is squared is the difference, so the square's slope "
    "is `2 * (x - y)`."
)
def _(upstream, x, y):
    return [upstream * 2 * x, upstream * 2 * y]


@gap_rule.mistake(
    "The signs are the wrong way round. Raising `x` raises the difference, and raising `y` "
    "lowers it."
)
def _(upstream, x, y):
    return [upstream * 2 * (y - x), upstream * 2 * (x - y)]


@gap_rule.mistake("Both are half of what they should be. The slope of a square has a factor of 2.")
def _(upstream, x, y):
    return [upstream * (x - y), upstream * (y - x)]


@gap_rule.mistake(
    "That uses the size of the difference. Keep its sign: when `x` is below `y`, raising `x` "
    "closes the gap."
)
def _(upstream, x, y):
    return [upstream * 2 * abs(x - y), -upstream * 2 * abs(x - y)]


@gap_rule.mistake("The gradient for `y` has no `upstream` in it. Both shares need it.")
def _(upstream, x, y):
    return [upstream * 2 * (x - y), -2 * (x - y)]


@gap_rule.mistake(
    "Only `x` is multiplied, and `y` is not. The whole difference should be, as in `2 * (x - y)`."
)
def _(upstream, x, y):
    return [upstream * 2 * x - y, -(upstream * 2 * x - y)]


@gap_rule.mistake(
    "`upstream` multiplies only one piece of each slope. It should multiply the whole of it: check "
    "your brackets."
)
def _(upstream, x, y):
    return [upstream * 2 * x - 2 * y, upstream * 2 * y - 2 * x]


@gap_rule.mistake(
    "`upstream` multiplies the piece with `x`, but not the piece with `y`. It should multiply the "
    "whole slope: check your brackets."
)
def _(upstream, x, y):
    share = upstream * 2 * x - 2 * y
    return [share, -share]


@gap_rule.mistake("Those are the slopes of x² − y². What is squared is the whole difference.")
def _(upstream, x, y):
    return [upstream * 2 * x, -upstream * 2 * y]


@contextmanager
def using_tables(answer):
    """Gives a set, which gains the name of each of the notebook's tables as it is used."""
    notebook = getattr(inspect.unwrap(getattr(answer, "run", answer)), "__globals__", {})
    kernels, rules, used = notebook.get("KERNELS", {}), notebook.get("RULES", {}), set()

    def noting(name, entry):
        def call(*arguments):
            # Tensors mean that TensorFlow does the work, and the rule of method tells of that.
            used.update(["KERNELS", "RULES"] if any(map(tf.is_tensor, arguments)) else [name])
            return entry(*arguments)

        return call

    with (
        patch.dict(kernels, {op: noting("KERNELS", kernel) for op, kernel in kernels.items()}),
        patch.dict(rules, {op: noting("RULES", rule) for op, rule in rules.items()}),
    ):
        yield used
    if not kernels:  # the answer was written somewhere else, with tables that we cannot see
        used.update(["KERNELS", "RULES"])


def without(table):
    return (
        f"Nothing in `{table}` was called. Look each op up there, so that an op which is added to "
        "the table works too."
    )


def values_afterwards(answer, step, values):
    before = dict(values)
    with using_tables(answer) as used:
        if answer(step, values) is ...:
            return ...
    strays = [name for name in values if name not in before and name != step[0]]
    assert not strays, f"`values` has gained {strays[0]!r}. The output's name is {step[0]!r}."
    assert step[0] in values, (
        f"After the call, the `values` that was passed in has no {step[0]!r}. Store the result in "
        "that very dictionary, with `values[output] = ...`: a new one is lost."
    )
    assert "KERNELS" in used or values == before, without("KERNELS")
    return {"values afterwards": values}


def step_to_run(rng):
    step, spare = some_step(rng)
    has_run_before = rng.random() < 0.25
    return {"step": step, "values": numbers_for(rng, [spare, *step[2], *step[:has_run_before]])}


@exercise(
    given=step_to_run,
    observe=values_afterwards,
    title="One step forward",
    prompt="`step` is a tuple like those in `greenhouse`, and may use any op in `KERNELS`. Get "
    "its kernel from that table.",
    hints=[
        "Unpack it with `output, op, inputs = step`. `inputs` holds names, not numbers.",
        "Make a list of `values[name]` for each input, and call `KERNELS[op](*that_list)`.",
    ],
    why="This is eager execution: look up, compute, store. The `*` serves any number of inputs.",
)
def run_step(step, values):
    """Run the step, and store its result in the dictionary `values`."""
    output, op, inputs = step
    arguments = [values[name] for name in inputs]  # names → numbers
    values[output] = KERNELS[op](*arguments)


@run_step.mistake(
    "The result must be in `values` after the call: that is where the next step will look."
)
def _(step, values):
    _output, op, inputs = step
    return KERNELS[op](*[values[name] for name in inputs])


@run_step.mistake(
    "That looks for an input that is not there: `square` has only one. A `*` spreads out a list of "
    "any length."
)
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op](values[inputs[0]], values[inputs[1]])


@run_step.mistake("The kernel was given the inputs' **names**. Look each one up in `values` first.")
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op](*inputs)


@run_step.mistake(
    "The kernel got too few arguments, as when its inputs come as one list. Each must be an "
    "argument of its own: a `*` in front of a list spreads it out."
)
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op]([values[name] for name in inputs])


@run_step.mistake(
    "An output that is in `values` already keeps its old value. Running the step replaces it."
)
def _(step, values):
    output, op, inputs = step
    values.setdefault(output, KERNELS[op](*map(values.get, inputs)))


@run_step.mistake(
    "A name that the step uses twice reaches the kernel only once. The kernel needs one argument "
    "for each item of `inputs`, in order."
)
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op](*[values[name] for name in values if name in inputs])


def gradients_afterwards(answer, step, values, gradients):
    before = dict(gradients)
    with using_tables(answer) as used:
        if answer(step, values, gradients) is ...:
            return ...
    assert "RULES" in used or gradients == before, without("RULES")
    return {"gradients afterwards": gradients, "values afterwards": values}


def step_to_go_back(rng):
    step, spare = some_step(rng)
    output, op, inputs = step
    values = numbers_for(rng, [spare, *inputs])
    paid_already = [name for name in [spare, *inputs] if rng.random() < 0.5]
    return {
        "step": step,
        "values": values | {output: KERNELS[op](*map(values.get, inputs))},
        "gradients": numbers_for(rng, [*paid_already, output]),
    }


@exercise(
    given=step_to_go_back,
    observe=gradients_afterwards,
    method=[no_tape("Get the shares from `RULES`, not from TensorFlow's tape.")],
    title="One step back",
    prompt="`gradients` already holds the gradient of this step's output. An input may be in it "
    "too, if a later step has handed it a share, or it may not be there yet.",
    hints=[
        "`RULES[op](upstream, *arguments)` gives a list of shares. `zip` pairs them with `inputs`.",
        "`gradients.get(name, 0)` is what an input has so far, or 0. Add its share to that.",
    ],
    why="The rule multiplies along the route, and the `+` adds the routes up.",
)
def pass_back(step, values, gradients):
    """Add each input's share to the dictionary `gradients`."""
    output, op, inputs = step
    arguments = [values[name] for name in inputs]
    shares = RULES[op](gradients[output], *arguments)
    for name, share in zip(inputs, shares, strict=True):
        # Add, since this name may have other routes to the target.
        gradients[name] = gradients.get(name, 0) + share


@pass_back.mistake("A new share has replaced an earlier one. Separate routes must be **added**.")
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *[values[name] for name in inputs])
    gradients.update(zip(inputs, shares, strict=True))


@pass_back.mistake(
    "An input may have no entry in `gradients` yet, and then it has 0 so far. `gradients.get(name, "
    "0)` allows for that."
)
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *[values[name] for name in inputs])
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] += share


@pass_back.mistake(
    "Those shares are the op's own slopes. The rule's `upstream` is the gradient of the step's "
    "output."
)
def _(step, values, gradients):
    _output, op, inputs = step
    for name, share in zip(inputs, RULES[op](1, *map(values.get, inputs)), strict=True):
        gradients[name] = gradients.get(name, 0) + share


@pass_back.mistake(
    "When a step uses one name twice, that name gets only one of its two shares. It should get "
    "their sum."
)
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *map(values.get, inputs))
    gradients |= {x: gradients.get(x, 0) + share for x, share in zip(inputs, shares, strict=True)}


@pass_back.mistake(
    "An input's first share is added to 1. Before any share arrives, an input has 0."
)
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *map(values.get, inputs))
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] = gradients.get(name, 1) + share


@pass_back.mistake(
    "That takes the output's **value** for `upstream`. Its gradient is in `gradients`."
)
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](values[output], *map(values.get, inputs))
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] = gradients.get(name, 0) + share


@pass_back.mistake("`upstream` is multiplied in twice. The rule has done that already.")
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *map(values.get, inputs))
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] = gradients.get(name, 0) + share * gradients[output]


@pass_back.mistake("A new share is **multiplied** into an earlier one. Separate routes add.")
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *map(values.get, inputs))
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] = gradients.get(name, 1) * share


@pass_back.mistake("An input that has a share already gets no more. Add the new share to it.")
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *map(values.get, inputs))
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] = gradients.get(name, share)


def taped(answer, values, steps, target):
    names = [*values, *(step[0] for step in steps)]
    with using_tables(answer) as used:
        tape = answer(values)
        for step in steps[:-1]:
            tape.run(step)
        if steps[:-1]:  # an early question must not spoil the later ones
            tape.gradient(steps[0][0], steps[0][2][0])
        tape.run(steps[-1])
        questions = [(asked, name) for asked in [target, names[-1]] for name in names]
        slopes = {question: tape.gradient(*question) for question in questions}
    found = [slope for (asked, name), slope in slopes.items() if asked != name]
    if any(isinstance(slope, int | float) and slope for slope in found):
        for table in ("KERNELS", "RULES"):
            assert table in used, without(table)
    return {f"gradient{question!r}": slope for question, slope in slopes.items()}


def recording(rng):
    placeholders, steps = some_graph(rng, rng.length(most=9))
    target = steps[rng.integers(len(steps))][0]
    return {"values": numbers_for(rng, placeholders), "steps": steps, "target": target}


@exercise(
    given=recording,
    observe=taped,
    assumes=[assume.that(lambda steps: outputs_differ(steps), EACH_NAME_ONCE)],
    method=[no_tape("Work from `KERNELS` and `RULES`, not with TensorFlow's tape.")],
    title="Your own tape",
    prompt="Fill in the two methods. You may call your `run_step` and `pass_back`, or copy their "
    "lines. Take care: a tape may hold steps that do not lead to the target, and a slope of 0 is "
    "not the same as no route. The check asks one tape many questions, and runs its last step "
    "after the first of them.",
    hints=[
        "`run` is `run_step`, and then an `append`. `gradient` starts from `{target: 1}` and loops "
        "over `reversed(self.steps)`.",
        "Pass back only the steps whose output is in `gradients`. At the end, "
        "`gradients.get(source)` gives `None` if no share ever arrived.",
    ],
    why="Record forward, and walk backward. `None` is simply a name that no share ever reached.",
)
class TinyTape:
    def __init__(self, values):
        self.values = dict(values)
        self.steps = []

    def run(self, step):
        """Run the step, and record it."""
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        """Given two names, return the slope, or None if no route."""
        gradients = {target: 1}  # the target's slope against itself
        for output, op, inputs in reversed(self.steps):
            if output in gradients:  # otherwise it is a dead end
                arguments = [self.values[x] for x in inputs]
                shares = RULES[op](gradients[output], *arguments)
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients.get(source)


@TinyTape.starter
class _:
    def __init__(self, values):
        self.values = dict(values)
        self.steps = []

    def run(self, step):
        """Run the step, and record it."""
        ...

    def gradient(self, target, source):
        """Given two names, return the slope, or None if no route."""
        ...


@TinyTape.mistake(
    "Shares get back through one step, and no further. The walk must meet the steps last to first, "
    "so that each has its gradient when its turn comes."
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        gradients = {target: 1}
        for output, op, inputs in self.steps:
            if output in gradients:
                shares = RULES[op](gradients[output], *[self.values[x] for x in inputs])
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients.get(source)


@TinyTape.mistake(
    "A step that does not lead to the target has no gradient to hand on. The walk must pass over "
    "it."
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        gradients = {target: 1}
        for output, op, inputs in reversed(self.steps):
            shares = RULES[op](gradients[output], *[self.values[x] for x in inputs])
            for name, share in zip(inputs, shares, strict=True):
                gradients[name] = gradients.get(name, 0) + share
        return gradients.get(source)


@TinyTape.mistake(
    "A source with no route never gets a share, and the answer is then `None`. A dictionary's "
    "`.get(source)` gives that."
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        gradients = {target: 1}
        for output, op, inputs in reversed(self.steps):
            if output in gradients:
                shares = RULES[op](gradients[output], *[self.values[x] for x in inputs])
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients[source]


@TinyTape.mistake(
    "No share ever reaches an input. Does `run` record its step, and does `gradient` pass each "
    "one back?"
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])

    def gradient(self, target, source):
        return {target: 1}.get(source)


@TinyTape.mistake(
    "Every second question walks the tape the wrong way: `.reverse()` turns the list itself "
    "round. `reversed(self.steps)` leaves it alone."
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        gradients = {target: 1}
        self.steps.reverse()
        for output, op, inputs in self.steps:
            if output in gradients:
                shares = RULES[op](gradients[output], *[self.values[x] for x in inputs])
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients.get(source)


@TinyTape.mistake(
    "With no route, the answer is `None`, not 0. A slope of 0 is a route that happens to be level."
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        gradients = {target: 1}
        for output, op, inputs in reversed(self.steps):
            if output in gradients:
                shares = RULES[op](gradients[output], *[self.values[x] for x in inputs])
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients.get(source, 0)


@TinyTape.mistake(
    "Where a name has several routes, a new share replaces the earlier ones. They must be "
    "**added**."
)
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])
        self.steps.append(step)

    def gradient(self, target, source):
        gradients = {target: 1}
        for output, op, inputs in reversed(self.steps):
            if output in gradients:
                shares = RULES[op](gradients[output], *[self.values[x] for x in inputs])
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = share
        return gradients.get(source)


class WorkingTape:
    """The parts that the mistakes below get right."""

    def __init__(self, values):
        self.values, self.steps, self.kept = dict(values), [], {}

    def run(self, step):
        self.values[step[0]] = KERNELS[step[1]](*map(self.values.get, step[2]))
        self.steps.append(step)

    def walk_back(self, gradients):
        for output, op, inputs in self.steps[::-1]:
            if output in gradients:
                shares = RULES[op](gradients[output], *map(self.values.get, inputs))
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients


@TinyTape.mistake(
    "A slope of 0 comes back as `None`. A level route is still a route: `None` is only for a name "
    "that no share reached."
)
class _(WorkingTape):
    def gradient(self, target, source):
        return self.walk_back({target: 1}).get(source) or None


@TinyTape.mistake(
    "The walk stops at a gradient of 0, so the names behind it seem to have no route. A slope of 0 "
    "is not the same as no route: it must be passed back like any other."
)
class _(WorkingTape):
    def gradient(self, target, source):
        gradients = {target: 1}
        for output, op, inputs in reversed(self.steps):
            if gradients.get(output):
                shares = RULES[op](gradients[output], *map(self.values.get, inputs))
                for name, share in zip(inputs, shares, strict=True):
                    gradients[name] = gradients.get(name, 0) + share
        return gradients.get(source)


@TinyTape.mistake("The walk always starts from the last step's output. Start it from `target`.")
class _(WorkingTape):
    def gradient(self, target, source):
        return self.walk_back({self.steps[-1][0]: 1}).get(source)


@TinyTape.mistake(
    "Shares from earlier questions are still there, and are added to again. Each question must "
    "start with none."
)
class _(WorkingTape):
    def gradient(self, target, source):
        self.kept[target] = 1
        return self.walk_back(self.kept).get(source)


@TinyTape.mistake(
    "A name with no route to the target gets 0, as when a step that leads elsewhere hands 0 to its "
    "inputs. Such a name should get no share at all, and give `None`."
)
class _(WorkingTape):
    def gradient(self, target, source):
        inputs = {name: 0 for step in self.steps for name in step[2]}
        return self.walk_back(inputs | {target: 1}).get(source)


def two_branches(rng):
    """Their steps take turns, so no walk along the routes meets them in the graph's order."""
    x, y, z, left, right, left_end, right_end, spare, top = rng.permutation(NAMES)[:9].tolist()
    return [x, y, z], [
        (left, "mul", [x, y]),
        (right, "square", [z]),
        (left_end, "add", [left, x]),
        (spare, "mul", [left, right]),
        (right_end, "add", [y, right]),
        (top, "mul", rng.permutation([left_end, right_end]).tolist()),
    ]


def run_to_plan(rng):
    is_branched = rng.pick([False, False, True])
    count = rng.length(most=8) + int(rng.integers(3))
    placeholders, graph = two_branches(rng) if is_branched else some_graph(rng, count)
    outputs = [step[0] for step in graph]
    fetch = outputs[-1]
    if not is_branched:
        fetch = rng.pick([fetch, *outputs[-3:], *outputs[-2:], placeholders[0]])
    fed = [name for name in outputs if rng.random() < 0.2]
    # Some placeholders that the fetch does not need are fed, and some are not.
    used = {name for step in steps_behind(graph, fetch, fed) for name in step[2]} | {fetch}
    fed += [name for name in placeholders if name in used or rng.random() < 0.5]
    feeds = numbers_for(rng, fed)
    if rng.random() < 0.5:
        feeds[fed[0]] = 0
    return {"graph": graph, "fetch": fetch, "feeds": feeds}


def steps_behind(graph, name, fed):
    for step in graph:
        if step[0] == name and name not in fed:
            yield step
            for each in step[2]:
                yield from steps_behind(graph, each, fed)


def planned(answer, graph, fetch, feeds):
    given = deepcopy([graph, feeds])
    steps = answer(graph, fetch, feeds)
    assert [graph, feeds] == given, "It changed `graph` or `feeds`, which the next run will need."
    return steps


ONE_STEP_FOR_A_NAME = assume.that(lambda graph: outputs_differ(graph), EACH_NAME_ONCE)


@exercise(
    given=run_to_plan,
    observe=planned,
    assumes=[ONE_STEP_FOR_A_NAME],
    title="Only what is needed",
    prompt="`graph` is a list of steps, each after the ones that it uses. `fetch` is a name, and "
    "`feeds` is a dictionary from names to numbers. Any name may be fed, not only a placeholder.",
    hints=[
        "Start with `wanted = {fetch}`, and loop over `reversed(graph)`.",
        "If a step's output is wanted and not in `feeds`, keep the step, and add its inputs to "
        "`wanted`. You will have collected the steps last first.",
    ],
    why="One backward pass is enough, since a step's inputs are always made earlier in the list.",
)
def needed_steps(graph, fetch, feeds):
    """List the steps that must run, in the graph's order."""
    wanted, needed = {fetch}, []
    for output, op, inputs in reversed(graph):
        if output in wanted and output not in feeds:
            needed.append((output, op, inputs))
            wanted.update(inputs)
    return needed[::-1]  # they were found last first


@needed_steps.mistake("The right steps, but last first. They should be in the graph's order.")
def _(graph, fetch, feeds):
    wanted, needed = {fetch}, []
    for step in reversed(graph):
        if step[0] in wanted and step[0] not in feeds:
            needed.append(step)
            wanted.update(step[2])
    return needed


@needed_steps.mistake("A step whose output is fed need not run, and nor need anything behind it.")
def _(graph, fetch, feeds):
    wanted, needed = {fetch}, []
    for step in reversed(graph):
        if step[0] in wanted:
            needed.append(step)
            wanted.update(step[2])
    return needed[::-1]


@needed_steps.mistake(
    "The fetch itself is in `feeds` here. Its value is known already, so no step need run."
)
def _(graph, fetch, feeds):
    return [step for step in graph if step in steps_behind(graph, fetch, feeds.keys() - {fetch})]


@needed_steps.mistake("Those are the names of the outputs. List the whole steps.")
def _(graph, fetch, feeds):
    wanted, needed = {fetch}, []
    for step in reversed(graph):
        if step[0] in wanted and step[0] not in feeds:
            needed.append(step[0])
            wanted.update(step[2])
    return needed[::-1]


@needed_steps.mistake(
    "No step is ever listed. Unless the fetch is fed, the step that makes it is needed. If you "
    "start from a set, it should hold the whole name, not its letters: `{fetch}`."
)
def _(graph, fetch, feeds):
    return [step for step in graph if step[0] in set(fetch)]


@needed_steps.mistake(
    "That finds only the step that makes the fetch. The steps that make its inputs are needed too, "
    "and so on **backwards** through the graph."
)
def _(graph, fetch, feeds):
    return [step for step in graph if step[0] == fetch and fetch not in feeds]


@needed_steps.mistake(
    "That lists every step that is not fed, whatever the fetch. Keep only those that lead to it."
)
def _(graph, fetch, feeds):
    return [step for step in graph if step[0] not in feeds]


@needed_steps.mistake(
    "A fed step is left out, but the steps behind it are still listed. Its inputs are not wanted."
)
def _(graph, fetch, feeds):
    wanted = {fetch}
    for output, _op, inputs in reversed(graph):
        if output in wanted:
            wanted.update(inputs)
    return [step for step in graph if step[0] in wanted and step[0] not in feeds]


@needed_steps.mistake(
    "Those are the right steps, in an order that would work, but it is not the graph's order."
)
def _(graph, fetch, feeds):
    def behind(name):
        for step in graph:
            if step[0] == name and name not in feeds:
                yield from (earlier for each in step[2] for earlier in behind(each))
                yield step

    return list({step[0]: step for step in behind(fetch)}.values())


@needed_steps.mistake(
    "A name that is fed 0 counts as not fed. Ask whether the name is **in** `feeds`."
)
def _(graph, fetch, feeds):
    wanted, needed = {fetch}, []
    for step in reversed(graph):
        if step[0] in wanted and not feeds.get(step[0]):
            needed.append(step)
            wanted.update(step[2])
    return needed[::-1]


class Offcut(float):
    """A fed number that notices if a step squares it."""

    is_used = False

    def __mul__(self, other):
        self.is_used = True
        return 0.0

    __pow__ = __mul__


def refuse_needless_steps(answer, graph, fetch, feeds):
    waste, scrap = ("waste", "square", ["offcut"]), ("scrap", "square", ["waste"])
    answer([waste, *graph]).run(fetch, feeds | {"offcut": (offcut := Offcut())})
    assert not offcut.is_used, (
        f"The check also put the step `{waste}` in front of this graph, and fed `offcut`. Your "
        "session ran that step, which the fetch does not need."
    )
    answer([waste, scrap]).run("scrap", {"waste": 3, "offcut": offcut})
    assert not offcut.is_used, (
        f"The check also tried the graph `{[waste, scrap]}`, with both `offcut` and `waste` fed. "
        "Your session ran the first step, though its output was fed."
    )


def run_again(answer, graph, fetch, feeds):
    given = dict(feeds)
    with using_tables(answer) as used:
        session = answer(list(graph))
        result = session.run(fetch, given)
    is_computed = fetch not in feeds and isinstance(result, int | float)
    seen = {"run(fetch, feeds)": result}
    assert given == feeds, "The run changed the dictionary `feeds`."
    assert "KERNELS" in used or not is_computed, without("KERNELS")
    raised = {name: value + 1 for name, value in feeds.items()}
    seen["a second run, with 1 added to each feed"] = session.run(fetch, raised)
    made = [step[0] for step in graph]
    twos = {name: 2 for step in graph for name in step[2] if name not in made}
    for name in dict.fromkeys([fetch, made[0]]):
        fed = twos if name in made else {name: 2}
        seen[f"then {name!r}, with only placeholders fed, all 2"] = session.run(name, dict(fed))
    refuse_needless_steps(answer, graph, fetch, feeds)
    return seen


@exercise(
    given=run_to_plan,
    observe=run_again,
    assumes=[ONE_STEP_FOR_A_NAME],
    method=[
        method.never_calls(
            method.SESSION_RUN,
            say="Run the steps with `KERNELS`, not with TensorFlow's session.",
            seen="It ran one of TensorFlow's sessions.",
        )
    ],
    title="Your own session",
    prompt="You may call your `needed_steps` and `run_step`. As in TensorFlow, only the needed "
    "steps run, nothing computed in one run is remembered in the next, and `feeds` is left as it "
    "was.",
    hints=[
        "Start each run with a new dictionary of values: a copy of `feeds`.",
        "Run each of the needed steps on that dictionary, and return its entry for `fetch`.",
    ],
    why="Choose the steps backward, and run them forward. A placeholder that nothing wants is "
    "never looked up, so it need not be fed.",
)
class TinySession:
    def __init__(self, graph):
        self.graph = graph

    def run(self, fetch, feeds):
        """Return the value of the name `fetch`."""
        wanted = {fetch}  # backward: what is needed?
        for output, _op, inputs in reversed(self.graph):
            if output in wanted and output not in feeds:
                wanted.update(inputs)
        values = dict(feeds)  # forward: compute it
        for output, op, inputs in self.graph:
            if output in wanted and output not in feeds:
                values[output] = KERNELS[op](*[values[x] for x in inputs])
        return values[fetch]


@TinySession.starter
class _:
    def __init__(self, graph):
        self.graph = graph

    def run(self, fetch, feeds):
        """Return the value of the name `fetch`."""
        ...


@TinySession.mistake(
    "A step is run that the fetch does not need, and one of its inputs has no value. Only the "
    "needed steps should run."
)
class _:
    def __init__(self, graph):
        self.graph = graph

    def run(self, fetch, feeds):
        values = dict(feeds)
        for output, op, inputs in self.graph:
            values[output] = KERNELS[op](*[values[x] for x in inputs])
        return values[fetch]


@TinySession.mistake(
    "Anything stored in `feeds` would count as fed in the next run. It must be left as it came, so "
    "keep results in a copy, such as `dict(feeds)`."
)
class _:
    def __init__(self, graph):
        self.graph = graph

    def run(self, fetch, feeds):
        for output, op, inputs in self.graph:
            if output == fetch and fetch not in feeds:
                feeds[fetch] = KERNELS[op](*[self.run(x, feeds) for x in inputs])
        return feeds[fetch]


@TinySession.mistake(
    "Values from one run are still there in the next, so new feeds make no difference to them. "
    "Each run must start from its own feeds alone."
)
class _:
    def __init__(self, graph):
        self.made_by, self.values = {step[0]: step[1:] for step in graph}, {}

    def run(self, fetch, feeds):
        self.values |= feeds
        if fetch not in self.values:
            op, inputs = self.made_by[fetch]
            self.values[fetch] = KERNELS[op](*[self.run(name, feeds) for name in inputs])
        return self.values[fetch]


@TinySession.mistake(
    "What was fed in one run still counts as fed in the next. Each run must start from its own "
    "feeds alone."
)
class _:
    def __init__(self, graph):
        self.made_by, self.fed = {step[0]: step[1:] for step in graph}, {}

    def run(self, fetch, feeds):
        self.fed |= feeds
        if fetch in self.fed:
            return self.fed[fetch]
        op, inputs = self.made_by[fetch]
        return KERNELS[op](*[self.run(name, feeds) for name in inputs])


FORMULAS = {
    "t**3": lambda t: t**3,
    "2**t": lambda t: 2**t,
    "t - t**4": lambda t: t - t**4,
    "abs(t - 1)": lambda t: abs(t - 1),
    "1 / (1 + t*t)": lambda t: 1 / (1 + t * t),
}


@exercise(
    given=lambda rng: {
        "formula": rng.pick(list(FORMULAS)),
        "x": rng.number(-3, 3, step=0.25),
        "nudge": rng.number(0.125, 2, step=0.125),
    },
    observe=lambda answer, formula, x, nudge: answer(FORMULAS[formula], x, nudge),
    title="Nudge both ways",
    hints=[
        "The rise is from `f(x - nudge)` to `f(x + nudge)`.",
        "How far apart are those two points? That is the run.",
    ],
    why="A bend makes one side too steep and the other too shallow, and the two errors nearly "
    "cancel.",
)
def two_sided(f, x, nudge):
    """Return the slope of `f` between x - nudge and x + nudge."""
    rise = f(x + nudge) - f(x - nudge)
    return rise / (2 * nudge)  # the run is two nudges long


@two_sided.mistake("Twice too large: the two points are **two** nudges apart.")
def _(f, x, nudge):
    return (f(x + nudge) - f(x - nudge)) / nudge


@two_sided.mistake(
    "The rise is halved and then **multiplied** by the nudge, as `/ 2 * nudge` would do. It should "
    "be divided by the whole run, `(2 * nudge)`."
)
def _(f, x, nudge):
    return (f(x + nudge) - f(x - nudge)) / 2 * nudge


@two_sided.mistake(
    "That nudges to one side only. The slope should run from `x - nudge` to `x + nudge`."
)
def _(f, x, nudge):
    return (f(x + nudge) - f(x)) / nudge


@two_sided.mistake("That goes half a nudge each way. The two points are a whole nudge from `x`.")
def _(f, x, nudge):
    return (f(x + nudge / 2) - f(x - nudge / 2)) / nudge


@two_sided.mistake("The sign is wrong. The rise is the value ahead minus the value behind.")
def _(f, x, nudge):
    return (f(x - nudge) - f(x + nudge)) / (2 * nudge)


@two_sided.mistake(
    "Only the second value is divided by the run. Put brackets around the whole rise."
)
def _(f, x, nudge):
    return f(x + nudge) - f(x - nudge) / (2 * nudge)


@two_sided.mistake("That always nudges by 0.001. Use the `nudge` that you were given.")
def _(f, x, nudge):
    return (f(x + 0.001) - f(x - 0.001)) / 0.002


@two_sided.mistake(
    "The rise is over one nudge, and the run is two. Start the rise from `x - nudge`."
)
def _(f, x, nudge):
    return (f(x + nudge) - f(x)) / (2 * nudge)


def eased(answer, upstream, x):
    gradient = answer(upstream, x)
    refuse_nudging(lambda at: float(answer(tf.constant(1.0), tf.constant(at))))
    return gradient


def vent_openings(rng):
    shape = rng.shape(1, 0, 2)
    return {
        "upstream": rng.numbers(shape, -3, 5, step=0.5),
        "x": rng.numbers(shape, *rng.pick([(0, 1), (0, 1), (-1, 2)]), step=0.1),
    }


@repair(
    given=vent_openings,
    match="values",
    observe=eased,
    method=[BY_FORMULA],
    title="Mend the hasty rule",
    prompt="It has two faults, and the picture shows both. Remember that the slope of x² is "
    "2x, and that of x³ is 3x².",
    hints=[
        "What is the slope of 2x³? And is every argument used?",
        "The op's own slope is 6x − 6x². A rule multiplies **all** of that by `upstream`.",
    ],
    why="The slope is 0 at both ends, which is what makes the vent start and stop gently.",
)
def ease_rule(upstream, x):
    """Return the gradient for x, where the kernel is 3x² - 2x³."""
    slope = 6 * x - 6 * x**2  # 3 × 2x, and 2 × 3x²
    return upstream * slope


@ease_rule.starter
def _(upstream, x):
    """Return the gradient for x, where the kernel is 3x² - 2x³."""
    return 6 * x - 2 * x**2


@ease_rule.mistake(
    "The slope is right now, but the result is not multiplied by `upstream`. That works only if "
    "this op comes last."
)
def _(upstream, x):
    return 6 * x - 6 * x**2


@ease_rule.mistake("`upstream` is in. Now the slope: that of x³ is 3x², and there are two of them.")
def _(upstream, x):
    return upstream * (6 * x - 2 * x**2)


@ease_rule.mistake(
    "`upstream` multiplies only the piece 6x. It should multiply the whole slope: check your "
    "brackets."
)
def _(upstream, x):
    return upstream * 6 * x - 6 * x**2


@ease_rule.mistake("The slope of x³ is 3x², so that of 2x³ is **twice** that.")
def _(upstream, x):
    return upstream * (6 * x - 3 * x**2)


@ease_rule.mistake(
    "`upstream` multiplies only the piece 6x². It should multiply the whole slope: check your "
    "brackets."
)
def _(upstream, x):
    return 6 * x - 6 * x**2 * upstream


@ease_rule.mistake(
    "That is `upstream` times the kernel itself. A rule uses the kernel's **slope**."
)
def _(upstream, x):
    return upstream * (3 * x**2 - 2 * x**3)


@ease_rule.mistake("`upstream` is added. Along a chain, slopes **multiply**.")
def _(upstream, x):
    return upstream + 6 * x - 6 * x**2


def priced(answer, panes, price):
    with tf.GradientTape() as tape:
        tape.watch(panes)
        whole = answer(panes)
        assert tf.is_tensor(whole), "Return a tensor: call your custom function on `panes`."
        assert (whole.shape, whole.dtype) == (panes.shape, panes.dtype), (
            "The result should have the shape of `panes`, and stay float32: integers have no slope."
        )
        bill = price * whole
    return {"the result": whole, "gradient of price * result": tape.gradient(bill, panes)}


def panes_and_prices(rng):
    shape = rng.shape(1, 0, 2)
    whole = rng.numbers(shape, *rng.pick([(0, 9), (0, 9), (-9, 9), (0, 9), (40_000, 40_009)]))
    return {
        "panes": np.array(whole + rng.choice([0, 0.2, 0.45, 0.55, 0.8], shape)),
        "price": rng.numbers(shape, -4, 9, step=0.5),
    }


@exercise(
    given=panes_and_prices,
    observe=priced,
    assumes=[
        assume.that(lambda panes: (panes % 1 != 0.5).all(), "No value ends in exactly a half.")
    ],
    tolerance=1e-6,  # one pane in 40,000 must show
    method=[
        method.runs(
            "Identity*",  # what a custom gradient passes its result through
            say="Give it a rule of your own, with `tf.custom_gradient`.",
            seen="No function with a custom gradient was called.",
        )
    ],
    title="A useful lie",
    prompt="Glass comes in whole sheets, or panes. But rounding makes a staircase, flat "
    "on every step, so "
    "`tf.round` gives descent no slope to follow. The usual trick is to round on the way forward, "
    "and on the way back to **pretend that the slope is 1**.",
    hints=[
        "Copy the form of `cube`: an inner `rule`, and then `return result, rule`.",
        "The result is `tf.round(x)`. A rule returns upstream × the slope, and the slope is 1.",
    ],
    why="The gradient passes straight through. Networks are trained this way to run on small "
    "integers, as in a phone.",
)
def whole_panes(panes):
    """Return `panes` rounded, but with a slope of 1."""

    @tf.custom_gradient
    def rounded(x):
        def rule(upstream):
            return upstream  # times a slope of 1

        return tf.round(x), rule

    return rounded(panes)


@whole_panes.starter
def _(panes):
    """Return `panes` rounded, but with a slope of 1."""

    @tf.custom_gradient
    def rounded(x):
        """Return the result and its rule."""
        ...

    return rounded(panes)


@whole_panes.mistake(
    "The values are right, but no gradient gets through. The result must come from your custom "
    "function, with a rule that hands `upstream` on."
)
def _(panes):
    return tf.round(panes)


@whole_panes.mistake(
    "The gradient is 1 whatever arrives from `upstream`. A rule returns `upstream` **times** the "
    "slope."
)
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.round(x), lambda upstream: tf.ones_like(x)

    return rounded(panes)


@whole_panes.mistake(
    "The rule gives back a bare number. It should return `upstream` times the slope, which is 1."
)
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.round(x), lambda upstream: 1

    return rounded(panes)


@whole_panes.mistake(
    "The slope is 1, but the values are not rounded. The result that goes forward should be the "
    "rounded one."
)
def _(panes):
    return tf.identity(panes)


@whole_panes.mistake("That always rounds **up**. Round to the nearest whole number.")
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.math.ceil(x), lambda upstream: upstream

    return rounded(panes)


@whole_panes.mistake("That always rounds **down**. Round to the nearest whole number.")
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.floor(x), lambda upstream: upstream

    return rounded(panes)


@whole_panes.mistake(
    "A negative value comes out one too high, as when a cast to an integer cuts towards 0. "
    "`tf.round` is right for either sign."
)
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.cast(tf.cast(x + 0.5, tf.int32), tf.float32), lambda upstream: upstream

    return rounded(panes)


@whole_panes.mistake("The rule multiplies by `x`, as if that were the slope. The slope is to be 1.")
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.round(x), lambda upstream: upstream * x

    return rounded(panes)


@predict(
    "value",
    title="Orders for glass",
    hints=[
        "One line of `order` is an op, and the other is plain Python. Which runs in every call?",
        "The list grows once for each trace. Which of the calls can share a graph?",
    ],
    why="The assignment is a node, so all three calls add to `panes`: 9. The `append` is Python, "
    "and runs in the 2 traces: one for both tensors, and one for the Python 4.",
)
def review_orders():
    """Three orders come in. What does the last line give? Answer with a list of two numbers."""
    book, panes = [], tf.Variable(0)

    @tf.function
    def order(count):
        book.append("an order")
        panes.assign_add(count)

    order(tf.constant(2))
    order(tf.constant(3))
    order(4)
    return [len(book), int(panes)]


review_orders.mistake("`append` is not an op, so it happens only while tracing.", [3, 9])
review_orders.mistake("A Python number does not suit a tensor's graph: 4 is traced again.", [1, 9])
review_orders.mistake("The second call skips the Python, but its graph still adds the 3.", [2, 6])
review_orders.mistake("Unlike a session, a `tf.function` runs every assignment.", [2, 0])


review_kernels = choice(
    "In the words of your toy engine, what does `tf.function` do when it is called a second time, "
    "with a tensor of the same dtype and shape?",
    wrong(
        "It returns the result that it remembered.",
        "It remembers the steps, not the numbers. The new tensor may hold other values.",
    ),
    wrong(
        "It runs your Python again, to make a new list of steps.",
        "That is tracing, and it was done on the first call. It is why a `print` shows only once.",
    ),
    wrong(
        "It walks its list of steps backward, calling the rules.",
        "Rules are for gradients. Computing a result takes only the kernels.",
    ),
    right(
        "It feeds the tensor to its stored list of steps, and runs their kernels.",
        "The first call built a graph, and every call runs it as a session would: the arguments "
        "are the feeds, and what you return is the fetch.",
    ),
    title="The second call",
    hints=[
        "What did the first call leave behind: numbers, or steps?",
        "Think of `TinySession.run`. What plays the part of the feeds?",
    ],
)


def traced_and_called(answer, widths, heights):
    glass = answer()
    if glass is ...:
        return glass
    assert hasattr(glass, "get_concrete_function"), (
        "Return a `tf.function` itself, without calling it."
    )
    return {
        "for all of them": glass(widths, heights),
        "for the first alone": glass(widths[:1], heights[:1]),
        "for each twice": glass(tf.tile(widths, [2]), tf.tile(heights, [2])),
        "number of traces": glass.experimental_get_tracing_count(),
    }


def greenhouses(rng):
    count = rng.length()
    return {name: rng.numbers(count, -2, 6, step=0.25) for name in ("widths", "heights")}


@exercise(
    given=greenhouses,
    observe=traced_and_called,
    trials=10,
    method=[
        method.never_calls(
            "py_function",
            "numpy_function",
            say="Make every step an op of the graph.",
            seen="The graph calls back into Python to do the work.",
        )
    ],
    title="From a session to today",
    prompt="""Rewrite this old program as a `tf.function`. Give it an `input_signature`, so that one
trace serves vectors of any length, as the old graph did.

```text
widths = tf1.placeholder(tf.float32, [None])
heights = tf1.placeholder(tf.float32, [None])
total = tf.reduce_sum(widths * heights + tf.square(widths))
session.run(total, {widths: ..., heights: ...})
```""",
    hints=[
        "The placeholders become the arguments of an inner function, and the fetch is its result.",
        "A placeholder's dtype and shape become a `tf.TensorSpec([None], tf.float32)`. Give "
        "`tf.function` a list of two as its `input_signature`.",
    ],
    why="Placeholders became arguments, the fetch became the result, and `session.run` a call.",
)
def review_port():
    """Return a tf.function that takes widths and heights."""
    vector = tf.TensorSpec([None], tf.float32)  # what a placeholder said

    @tf.function(input_signature=[vector, vector])
    def total(widths, heights):
        return tf.reduce_sum(widths * heights + tf.square(widths))

    return total


@review_port.mistake(
    "The totals are right, but each new length is traced again. The function that you return needs "
    "an `input_signature`, with `None` in the shapes."
)
def _():
    @tf.function
    def total(widths, heights):
        return tf.reduce_sum(widths * heights + tf.square(widths))

    return total


@review_port.mistake(
    "What you return is not a `tf.function`, so it has no graph. Return your function wrapped in "
    "one, and without calling it."
)
def _():
    def total(widths, heights):
        return tf.reduce_sum(widths * heights + tf.square(widths))

    return total


@review_port.mistake("There are two placeholders, so the signature needs two specs.")
def _():
    @tf.function(input_signature=[tf.TensorSpec([None], tf.float32)])
    def total(widths, heights):
        return tf.reduce_sum(widths * heights + tf.square(widths))

    return total


@review_port.mistake("That gives a number for each greenhouse. The old program adds them up.")
def _():
    vectors = [tf.TensorSpec([None], tf.float32)] * 2
    return tf.function(lambda widths, heights: widths * (heights + widths), vectors)


@review_port.mistake(
    "That squares the heights, or takes the arguments in the other order. `widths` comes first, "
    "and is the one squared."
)
def _():
    vectors = [tf.TensorSpec([None], tf.float32)] * 2
    return tf.function(lambda w, h: tf.reduce_sum(w * h + h**2), vectors)


@review_port.mistake(
    "The squares are outside the sum. The old program adds up both parts together."
)
def _():
    vectors = [tf.TensorSpec([None], tf.float32)] * 2
    return tf.function(lambda w, h: tf.reduce_sum(w * h) + w**2, vectors)
