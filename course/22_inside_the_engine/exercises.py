import numpy as np

from tutorlib import tf
from tutorlib.exercises import choice, exercise, predict, repair, right, wrong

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

FRONT = ("front", "mul", ["width", "height"])
ROOF = ("roof", "square", ["width"])
GLASS = ("glass", "add", ["front", "roof"])
BILL = ("bill", "mul", ["glass", "price"])
FLOOR = ("floor", "mul", ["width", "width"])


def sizes(rng, *names):
    """A different whole number for each name."""
    drawn = rng.choice(np.arange(3, 10), len(names), replace=False).tolist()
    return dict(zip(names, drawn, strict=True))


@exercise(
    given=lambda rng: sizes(rng, "upstream", "x", "y"),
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


@gap_rule.mistake("What is squared is the difference, so the square's slope is `2 * (x - y)`.")
def _(upstream, x, y):
    return [upstream * 2 * x, upstream * 2 * y]


def values_afterwards(answer, step, values):
    answer(step, values)
    return {"values afterwards": dict(sorted(values.items()))}


def running(step):
    return lambda rng: {"step": step, "values": sizes(rng, *step[2])}


@exercise(
    given=[running(FRONT), running(ROOF), running(GLASS)],
    trials=3,
    observe=values_afterwards,
    title="One step forward",
    prompt="`step` is a tuple like those in `greenhouse`, and may use any op in `KERNELS`.",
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


@run_step.mistake("`values` is unchanged. Store the result in it, under the output's name.")
def _(step, values):
    _output, op, inputs = step
    return KERNELS[op](*[values[name] for name in inputs])


@run_step.mistake("Not every op has two inputs: `square` has one. Spread a list out with `*`.")
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op](values[inputs[0]], values[inputs[1]])


@run_step.mistake("The kernel was given the inputs' **names**. Look each one up in `values` first.")
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op](*inputs)


@run_step.mistake("The kernel was given one list. Put a `*` in front, to spread it out.")
def _(step, values):
    output, op, inputs = step
    values[output] = KERNELS[op]([values[name] for name in inputs])


def gradients_afterwards(answer, step, values, gradients):
    answer(step, values, gradients)
    return {f"gradients[{name!r}] afterwards": gradients.get(name) for name in step[2]}


def going_back(step, *paid_already):
    return lambda rng: {
        "step": step,
        "values": sizes(rng, *dict.fromkeys(step[2])),
        "gradients": sizes(rng, step[0], *paid_already),
    }


@exercise(
    given=[going_back(FRONT), going_back(ROOF, "width"), going_back(FLOOR)],
    trials=3,
    observe=gradients_afterwards,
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
    "`+=` needs an entry to add to. Use `gradients.get(name, 0)` for the first share."
)
def _(step, values, gradients):
    output, op, inputs = step
    shares = RULES[op](gradients[output], *[values[name] for name in inputs])
    for name, share in zip(inputs, shares, strict=True):
        gradients[name] += share


def taped(answer, values, steps, target):
    tape = answer(values)
    for step in steps:
        tape.run(step)
    return {f"gradient({target!r}, {name!r})": tape.gradient(target, name) for name in values}


def recording(target, *steps):
    return lambda rng: {
        "values": sizes(rng, "width", "height", *["price"] * (BILL in steps)),
        "steps": list(steps),
        "target": target,
    }


@exercise(
    given=[
        recording("glass", FRONT, ROOF, GLASS),
        recording("bill", FRONT, ROOF, GLASS, BILL),
        recording("floor", FRONT, FLOOR, ROOF),
    ],
    trials=3,
    observe=taped,
    title="Your own tape",
    prompt="Fill in the two methods. You may call your `run_step` and `pass_back`, or copy their "
    "lines. Take care: a tape may hold steps that do not lead to the target.",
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
    "You walk the steps first to last, so the early ones come up before they have a gradient to "
    "hand on. Use `reversed`."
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
    "Nearly. A step that does not lead to the target has no gradient to hand on: skip it if its "
    "output is not in `gradients`."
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


@TinyTape.mistake("A source with no route is not in `gradients`. `.get(source)` gives `None` then.")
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


@TinyTape.mistake("No gradient ever comes back. Does `run` record its step, and `gradient` return?")
class _:
    def __init__(self, values):
        self.values, self.steps = dict(values), []

    def run(self, step):
        output, op, inputs = step
        self.values[output] = KERNELS[op](*[self.values[x] for x in inputs])

    def gradient(self, target, source):
        return {target: 1}.get(source)


@TinyTape.mistake(
    "Only the first question is answered rightly: `.reverse()` turns the tape itself round. "
    "`reversed(self.steps)` leaves it alone."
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


def fetching(fetch, *fed):
    return lambda rng: {
        "graph": [FRONT, ROOF, GLASS, BILL],
        "fetch": fetch,
        "feeds": sizes(rng, *fed),
    }


RUNS = [
    fetching("glass", "width", "height"),
    fetching("roof", "width"),
    fetching("bill", "width", "height", "price"),
    fetching("glass", "width", "front"),
]


@exercise(
    given=RUNS,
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


@needed_steps.mistake("The right steps, but last first. Turn the list round before you return it.")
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


@needed_steps.mistake("Those are the names of the outputs. List the whole steps.")
def _(graph, fetch, feeds):
    wanted, needed = {fetch}, []
    for step in reversed(graph):
        if step[0] in wanted and step[0] not in feeds:
            needed.append(step[0])
            wanted.update(step[2])
    return needed[::-1]


@needed_steps.mistake(
    "No step is ever wanted. `set(fetch)` is a set of **letters**. Write `{fetch}`."
)
def _(graph, fetch, feeds):
    return [step for step in graph if step[0] in set(fetch)]


def run_twice(answer, graph, fetch, feeds):
    session = answer(graph)
    doubled = {name: 2 * value for name, value in feeds.items()}
    given = dict(feeds)
    first = session.run(fetch, given)
    assert given == feeds, "The run changed the dictionary `feeds`."
    return {
        "run(fetch, feeds)": first,
        "a second run, with the feeds doubled": session.run(fetch, doubled),
    }


@exercise(
    given=RUNS,
    observe=run_twice,
    title="Your own session",
    prompt="You may call your `needed_steps` and `run_step`. As in TensorFlow, nothing computed in "
    "one run is remembered in the next, and `feeds` is left as it was.",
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
    "You run every step, even one whose placeholder was not fed. Run only what the fetch needs."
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
    "Results stored in `feeds` would count as fed in the next run. Work on a copy: `dict(feeds)`."
)
class _:
    def __init__(self, graph):
        self.graph = graph

    def run(self, fetch, feeds):
        for output, op, inputs in self.graph:
            if output not in feeds and all(x in feeds for x in inputs):
                feeds[output] = KERNELS[op](*[feeds[x] for x in inputs])
        return feeds[fetch]


def on_a_cube(answer, x, nudge):
    return {"for f(x) = x**3": answer(lambda t: t**3, x, nudge)}


@exercise(
    given=lambda rng: {"x": int(rng.integers(2, 7)), "nudge": float(rng.choice([0.1, 0.25, 0.5]))},
    observe=on_a_cube,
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


@two_sided.mistake("`/ 2 * nudge` divides by 2 and then multiplies. Write `/ (2 * nudge)`.")
def _(f, x, nudge):
    return (f(x + nudge) - f(x - nudge)) / 2 * nudge


@two_sided.mistake("That nudges to one side only. Start from `x - nudge`.")
def _(f, x, nudge):
    return (f(x + nudge) - f(x)) / nudge


@repair(
    given=lambda rng: {
        "upstream": rng.integers(2, 6, 3).astype(float),
        "x": rng.choice(np.arange(1, 10), 3, replace=False) / 10,
    },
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
    "The slope is right now, but `upstream` is unused. That works only if this op comes last."
)
def _(upstream, x):
    return 6 * x - 6 * x**2


@ease_rule.mistake("`upstream` is in. Now the slope: that of x³ is 3x², and there are two of them.")
def _(upstream, x):
    return upstream * (6 * x - 2 * x**2)


@ease_rule.mistake("`upstream` multiplies only the first piece. Put brackets around the slope.")
def _(upstream, x):
    return upstream * 6 * x - 6 * x**2


def priced(answer, panes, price):
    with tf.GradientTape() as tape:
        tape.watch(panes)
        whole = answer(panes)
        assert tf.is_tensor(whole), "Return a tensor: call your custom function on `panes`."
        bill = price * whole
    return {"result": whole, "gradient of price * result": tape.gradient(bill, panes)}


@exercise(
    given=lambda rng: {
        "panes": rng.integers(2, 9, 3) + rng.choice([0.2, 0.3, 0.7, 0.8], 3),
        "price": float(rng.integers(2, 9)),
    },
    observe=priced,
    title="A useful lie",
    prompt="Glass comes in whole panes. But rounding makes a staircase, flat on every tread, so "
    "`tf.round` gives descent no slope to follow. The usual trick is to round on the way forward, "
    "and on the way back to **pretend that the slope is 1**.",
    hints=[
        "Copy the shape of `cube`: an inner `rule`, and then `return result, rule`.",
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


@whole_panes.mistake("The values are right, but no gradient gets through. Give it a rule.")
def _(panes):
    return tf.round(panes)


@whole_panes.mistake("A rule returns `upstream` **times** the slope. Yours drops `upstream`.")
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.round(x), lambda upstream: tf.ones_like(x)

    return rounded(panes)


@whole_panes.mistake("1 is the slope. The rule returns `upstream` times that.")
def _(panes):
    @tf.custom_gradient
    def rounded(x):
        return tf.round(x), lambda upstream: 1

    return rounded(panes)


@predict(
    "value",
    title="The glazier's order book",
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
review_orders.mistake("A Python number does not suit a tensor's graph: 4 is traced anew.", [1, 9])
review_orders.mistake("The second call skips the Python, but its graph still adds the 3.", [2, 6])
review_orders.mistake("Unlike a session, a `tf.function` runs assignments unasked.", [2, 0])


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
    assert hasattr(glass, "get_concrete_function"), (
        "Return a `tf.function` itself, without calling it."
    )
    results = [glass(widths, heights), glass(widths[:2], heights[:2])]
    return {
        "for all three": results[0],
        "for the first two": results[1],
        "traces": glass.experimental_get_tracing_count(),
    }


@exercise(
    given=lambda rng: {
        "widths": rng.integers(2, 6, 3).astype(float),
        "heights": rng.integers(2, 4, 3).astype(float),
    },
    observe=traced_and_called,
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
    "The totals are right, but each new length is traced again. Give it an `input_signature` "
    "with `None` in the shapes."
)
def _():
    @tf.function
    def total(widths, heights):
        return tf.reduce_sum(widths * heights + tf.square(widths))

    return total


@review_port.mistake("That is a plain Python function, with no graph. Wrap it in `tf.function`.")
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
