import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import assume, build_graph, choice, exercise, method, repair, right, wrong

REAL_SIDES = assume.positive(
    "length", "width", say="The two sides are positive scalars of the same dtype."
)


def on_a_patio(answer, length, width):
    result = answer(tf.constant(length) * tf.constant(width))
    assert not tf.is_tensor(result), "Your answer is still a symbolic tensor, with no value."
    return result


def two_sides(rng):
    step = rng.pick([1, 0.25, 1, 0.5])
    return {"length": rng.number(1, 12, step), "width": rng.number(1, 12, step)}


@exercise(
    given=two_sides,
    trials=12,
    assumes=[assume.positive("length", "width", say="")],
    method=[method.session("Get the value from a session's run.")],
    observe=on_a_patio,
    title="The value of a tensor",
    in_graph=True,
    match="values",
    prompt=(
        "Every check builds a fresh graph, and a session can run only the graph that it was "
        "opened on. So in exercises, open a session of your own inside the function. "
        "This check passes the tensor for a length times a width."
    ),
    hints=[
        "Open a session of your own with `with tf.Session() as ...:`.",
        "`run` returns the value. Return what it returns.",
    ],
    why="`run` hands back the value, and the `with` block closes the session on the way out.",
)
def value_of(tensor):
    """Open a session, and return the value of a symbolic tensor."""
    with tf.Session() as session:
        return session.run(tensor)


@value_of.mistake("Running a tensor does not fill it in. Keep what `run` returns, and return that.")
def _(tensor):
    with tf.Session() as session:
        session.run(tensor)
    return tensor


@value_of.mistake("`.numpy()` is for eager tensors. A symbolic one needs a session to run it.")
def _(tensor):
    return tensor.numpy()


@value_of.mistake(
    "The value is right, but it is inside a list. Return it alone: `run` gives a list only "
    "for a list of fetches."
)
def _(tensor):
    with tf.Session() as session:
        return session.run([tensor])


@value_of.mistake("First make a session, with `tf.Session()`. Then call that session's `run`.")
def _(tensor):
    return tf.Session.run(tensor)


def one_by_one(numbers):
    """A tensor that gives the next of `numbers` in each run, and the list of what it has given."""
    given = []

    def give():
        given.append(numbers[len(given) % len(numbers)])
        return np.int32(given[-1])

    tensor = tf.numpy_function(give, [], tf.int32)
    tensor.set_shape([])
    return tensor, given


def at_a_ticket_machine(answer, tickets):
    machine, taken = one_by_one(tickets)
    values = answer(machine)
    assert isinstance(values, list), "Return a list."
    assert not any(map(tf.is_tensor, values)), "Your list holds symbolic tensors, not values."
    return {"times that the tensor ran": len(taken), "the values": values}


@repair(
    given=lambda rng: {"tickets": rng.numbers(3, -9, 99).tolist()},
    trials=10,
    observe=at_a_ticket_machine,
    in_graph=True,
    match="values",
    title="Three times",
    prompt=(
        "The check passes a tensor like a ticket machine: each run gives the number on the next "
        "ticket. This code works the first time round the loop, and fails the second. Why?"
    ),
    hints=[
        "After the first `run`, what kind of thing does the name `tensor` refer to?",
        "Give the value a name of its own, so that the tensor is still there to be run again.",
    ],
    why="A tensor and its value are different things, and need different Python names.",
)
def three_times(tensor):
    """Run `tensor` three times, and return a list of the three values."""
    values = []
    with tf.Session() as session:
        for _ in range(3):
            value = session.run(tensor)
            values.append(value)
    return values


@three_times.starter
def _(tensor):
    """Run `tensor` three times, and return a list of the three values."""
    values = []
    with tf.Session() as session:
        for _ in range(3):
            tensor = session.run(tensor)
            values.append(tensor)
    return values


@three_times.mistake(
    "The tensor runs three times, but only the last value is kept. All three must end up in "
    "the same list."
)
def _(tensor):
    with tf.Session() as session:
        for _ in range(3):
            value = session.run(tensor)
    return [value]


@three_times.mistake(
    "The tensor ran only once, and its value appears three times. Each value needs a call to "
    "`run` of its own."
)
def _(tensor):
    with tf.Session() as session:
        return [session.run(tensor)] * 3


@three_times.mistake(
    "Running a tensor does not fill it in. Put what `run` returns in the list, not the tensor."
)
def _(tensor):
    with tf.Session() as session:
        for _ in range(3):
            session.run(tensor)
    return [tensor] * 3


@three_times.mistake(
    "That stops after one run, and the task needs three. This can happen when a `return` is "
    "inside the loop."
)
def _(tensor):
    with tf.Session() as session:
        return [session.run(tensor)]


@three_times.mistake(
    "The tensor runs six times, and every other value is lost. Each `run` takes a ticket, even "
    "one inside a `print`: run once on each pass, and keep that value."
)
def _(tensor):
    with tf.Session() as session:
        return [session.run(tensor) for _ in range(6)][1::2]


@three_times.mistake("The tensor runs only twice. `range(3)` goes round three times.")
def _(tensor):
    with tf.Session() as session:
        return [session.run(tensor) for _ in range(1, 3)]


def on_two_constants(answer, length, width):
    bill = answer(tf.constant(length), tf.constant(width))
    assert isinstance(bill, dict), "Return a dict. Fetch a dict, and you get a dict back."
    assert not any(map(tf.is_tensor, bill.values())), "Your dict holds symbolic tensors."
    return bill


IN_A_GRAPH = "Build the sums as nodes, and get their values from a session."
PRODUCTS = "Mul", "Prod", "Cumprod", "*MatMul*", "Einsum"
SUMS = "Add*", "Sub", "Sum", "Cumsum", "Mean", "*MatMul*", "Einsum"
OUTSIDE = "No node that the session ran {}, so that was done outside the graph."


@exercise(
    given=two_sides,
    trials=12,
    assumes=[REAL_SIDES],
    method=[
        method.session(IN_A_GRAPH),
        method.session_runs(*PRODUCTS, say=IN_A_GRAPH, seen=OUTSIDE.format("multiplies the sides")),
        method.session_runs(*SUMS, say=IN_A_GRAPH, seen=OUTSIDE.format("adds the sides")),
    ],
    observe=on_two_constants,
    title="A bill in three parts",
    in_graph=True,
    match="values",
    hints=[
        "Build first: three tensors. Then run.",
        "Put the tensors in a dict with the keys you want, and pass the whole dict to `run`.",
    ],
    why="`run` gives back the same arrangement that it was given, with values for tensors.",
)
def itemised_bill(length, width):
    """`length` and `width` are symbolic tensors. Return a dict of three values:

    "paving" is length × width, "edging" is length + width, and "total" is the two together.
    """
    paving, edging = length * width, length + width
    with tf.Session() as session:
        return session.run({"paving": paving, "edging": edging, "total": paving + edging})


@itemised_bill.mistake(
    "Your dict holds symbolic tensors. Return their values, which a session's `run` gives back."
)
def _(length, width):
    paving, edging = length * width, length + width
    return {"paving": paving, "edging": edging, "total": paving + edging}


@itemised_bill.mistake(
    "That edges all four sides. This patio is in a corner, so its edging is just length + width."
)
def _(length, width):
    paving, edging = length * width, 2 * (length + width)
    with tf.Session() as session:
        return session.run({"paving": paving, "edging": edging, "total": paving + edging})


@itemised_bill.mistake("`run` takes all its fetches as one argument. Put the three in a dict.")
def _(length, width):
    paving, edging = length * width, length + width
    with tf.Session() as session:
        return session.run(paving, edging, paving + edging)


@itemised_bill.mistake(
    "The total is the paving **times** the edging here. It should be the two added together."
)
def _(length, width):
    paving, edging = length * width, length + width
    with tf.Session() as session:
        return session.run({"paving": paving, "edging": edging, "total": paving * edging})


@itemised_bill.mistake(
    "The paving and the edging have each other's values. The paving is the product."
)
def _(length, width):
    paving, edging = length * width, length + width
    with tf.Session() as session:
        return session.run({"paving": edging, "edging": paving, "total": paving + edging})


fetching_a_node = choice(
    "For the patio, what does `session.run([edging, paving.op])` return?",
    wrong("`[8, 15]`", "`paving.op` is the node. The 15 travels on its edge, the tensor `paving`."),
    right("`[8, None]`", "Both nodes run, but only a tensor has a value to hand back."),
    wrong("`[8]`", "The result always has one place for each fetch, even if it is empty."),
    wrong("It raises an error.", "A node is a perfectly good fetch. It means: run this."),
    hints=["One fetch is an edge and the other is a node.", 'What did `session.run("cost")` give?'],
    title="Fetching a node",
)

which_nodes_run = choice(
    "Which nodes run in `session.run(d)`?\n\n"
    "```python\na = tf.constant(2)\nb = a + a\nc = a * a\nd = c - a\ne = b + d\n```",
    wrong("Only `d`.", "`d` cannot be worked out until its inputs have been."),
    wrong(
        "`a`, `b`, `c` and `d`.",
        "`b` was built before `d`, but no path of arrows leads from it to `d`.",
    ),
    wrong("All five.", "`e` needs `d`, but `d` does not need `e`. Follow the arrows backwards."),
    right(
        "`a`, `c` and `d`.", "`d` needs `c` and `a`, and `c` needs `a`. Nothing else is reached."
    ),
    hints=[
        "Sketch the five nodes and their arrows.",
        "Start at `d` and go against the arrows. The order of the lines does not matter.",
    ],
    title="Which nodes run?",
)


def over_some_turns(answer, square, rolls):
    die, rolled = one_by_one(rolls)
    landing = square + die
    for _ in rolls:
        before = len(rolled)
        pair = answer(die, landing)
        pair = pair.tolist() if isinstance(pair, np.ndarray) else pair
        assert isinstance(pair, list | tuple) and len(pair) == 2, (
            "Return two values: the roll, and then the square."
        )
        assert not any(map(tf.is_tensor, pair)), "Return the values that `run` gives, not tensors."
        assert all(isinstance(each, int | float | np.number) for each in pair), (
            "The roll and the square should each be one number."
        )
        roll, end = pair
        shown = rolled[before:]
        assert roll != square + end, "Return the roll first, and then the square."
        assert roll in shown, f"You returned a roll of {roll}, but the die's rolls were `{shown}`."
        assert end == square + roll, (
            f"You returned a roll of {roll} and square {end}, but that roll leads to square "
            f"{square + roll}. In that one call, the die's rolls were `{shown}`."
        )
    return "every move matches its roll"


@repair(
    given=lambda rng: {"square": rng.number(1, 60), "rolls": (rng.permutation(6) + 1).tolist()},
    assumes=[assume.positive("square", "rolls", say="")],
    observe=over_some_turns,
    in_graph=True,
    trials=6,
    title="Roll and move",
    prompt="Players complain that their piece does not move by the number on the die.",
    hints=[
        "`landing` is computed from `die`. How many times is the die rolled here?",
        "Fetch both tensors in one call to `run`.",
    ],
    why="Within one run the die is rolled once, and `landing` is computed from that very roll.",
)
def roll_and_move(die, landing):
    """Return the roll of `die`, and the square `landing` that this same roll leads to."""
    with tf.Session() as session:
        return session.run([die, landing])


@roll_and_move.starter
def _(die, landing):
    """Return the roll of `die`, and the square `landing` that this same roll leads to."""
    with tf.Session() as session:
        return session.run(die), session.run(landing)


@roll_and_move.mistake("That is still two runs, and so two rolls. One call must fetch them both.")
def _(die, landing):
    with tf.Session():
        return die.eval(), landing.eval()


@roll_and_move.mistake("`run` takes all its fetches as one argument. Put the two in a list.")
def _(die, landing):
    with tf.Session() as session:
        return session.run(die, landing)


def some_sides(rng):
    return {"sides": rng.numbers(rng.length(most=6), 1, 9, step=rng.pick([1, 1, 0.5])).tolist()}


def many_sides(rng):
    return {"sides": rng.permutation([1] * 9 + [2] * 9 + [3, 5]).tolist()}


def with_the_sum_in_the_graph(answer, sides):
    result = answer(sides)
    nodes = result.graph.get_operations() if tf.is_tensor(result) else []
    constants = [tf.get_static_value(node.outputs[0]) for node in nodes if node.type == "Const"]
    # A small sum could be a position or a side. With no product either, the rule of method speaks.
    if sum(sides) > max(*sides, len(sides) + 1) and any(node.type in PRODUCTS for node in nodes):
        assert not any(np.array_equal(each, sum(sides)) for each in constants), (
            f"Your graph holds the sum, {sum(sides)}, as a constant, so Python worked it out. "
            "Let a node add up the sides."
        )
    return result


@build_graph(
    given=[some_sides, many_sides],
    observe=with_the_sum_in_the_graph,
    assumes=[assume.positive("sides", say="There is at least one side, and all are positive.")],
    method=[
        method.runs(
            *PRODUCTS,
            say="Let the graph's nodes do the arithmetic.",
            seen="No node multiplies the sides, so that was done outside the graph.",
        )
    ],
    match="any dtype",
    title="Product plus sum",
    prompt="Write what your friend meant to write. Use no tensor from outside the function.",
    hints=[
        "Make a constant of `sides`. One reduction gives the area, and another the border.",
        "Add `tf.reduce_prod` of it to `tf.reduce_sum` of it.",
    ],
    why="Inside a function, with names of its own, the graph is wired from the right tensors.",
)
def product_plus_sum(sides):
    """`sides` is a list such as [5, 3]. Return a tensor for their product plus their sum: 23.

    The list may have any length.
    """
    both = tf.constant(sides)
    return tf.reduce_prod(both) + tf.reduce_sum(both)


@product_plus_sum.mistake(
    "That is twice the sum, which is how the 16 came about. One of the two should be the product."
)
def _(sides):
    return tf.reduce_sum(sides) + tf.reduce_sum(sides)


@product_plus_sum.mistake(
    "The number is right, but the task is to build. Return a tensor that tf ops make, unrun."
)
def _(sides):
    return np.prod(sides) + sum(sides)


@product_plus_sum.mistake(
    "That is the value itself. The task is only to build: return the tensor unrun."
)
def _(sides):
    with tf.Session() as session:
        return session.run(tf.reduce_prod(sides) + tf.reduce_sum(sides))


@product_plus_sum.mistake("That uses exactly two sides. A reduction takes a list of any length.")
def _(sides):
    both = tf.constant(sides)
    return both[0] * both[1] + both[0] + both[1]


@product_plus_sum.mistake("That is the product alone. Add the sum of the sides to it.")
def _(sides):
    return tf.reduce_prod(sides)


@product_plus_sum.mistake("That is the sum alone. Add the product of the sides to it.")
def _(sides):
    return tf.reduce_sum(sides)


@product_plus_sum.mistake("That is the product **times** the sum. Add the two.")
def _(sides):
    return tf.reduce_prod(sides) * tf.reduce_sum(sides)


def on_loaded_dice(answer, first_rolls, second_rolls, throws):
    (first, firsts), (second, seconds) = one_by_one(first_rolls), one_by_one(second_rolls)
    doubles = answer(first, second, throws)
    assert not tf.is_tensor(doubles), "Return the count itself, not a symbolic tensor."
    thrown = len(firsts), len(seconds)
    # An extra look at the dice is forgiven, so long as it has not spoilt the count.
    is_spoilt = not np.array_equal(doubles, np.equal(first_rolls, second_rolls)[:throws].sum())
    assert min(thrown) >= throws and not (max(thrown) > throws and is_spoilt), (
        f"The number of throws should be {throws}, but it was {thrown[0]} for the first die and "
        f"{thrown[1]} for the second. Each `session.run` that needs a die throws it exactly once, "
        "however often it is fetched in that run."
    )
    return doubles


def some_throws(rng):
    throws = rng.length() + rng.pick([3, 0, 6])
    first, other = rng.integers(1, 7, (2, throws))
    second = np.where(rng.random(throws) < rng.pick([0.5, 1, 0.5, 0]), first, other)
    return {"first_rolls": first.tolist(), "second_rolls": second.tolist(), "throws": throws}


def no_throws(rng):
    return {"first_rolls": [6], "second_rolls": [6], "throws": 0}


@exercise(
    given=[some_throws, no_throws],
    assumes=[assume.positive("first_rolls", "second_rolls", say="")],
    method=[method.builds_once("Add no nodes in the loop.")],
    observe=on_loaded_dice,
    in_graph=True,
    match="values",
    title="Count doubles",
    prompt=(
        "Build once, run many times: that is the shape of nearly every graph program. An op "
        "called inside the loop would add another node on every pass. To compare two tensors, "
        "use `tf.equal`: with eager execution off, `==` adds no node."
    ),
    hints=[
        "Before the loop, build `tf.equal(first, second)`. Inside it, only run.",
        "Each `session.run` of that tensor is one throw, and gives True or False.",
    ],
    why="The comparison is built once. Each run then throws both dice again.",
)
def count_doubles(first, second, throws):
    """`first` and `second` are dice, as symbolic tensors. Throw the pair `throws` times.

    Return how many of the throws were doubles (both dice the same).
    """
    is_double = tf.equal(first, second)
    doubles = 0
    with tf.Session() as session:
        for _ in range(throws):
            if session.run(is_double):
                doubles += 1
    return doubles


@count_doubles.mistake(
    "The dice are thrown only once. Each throw needs a `run` of its own, and the count is "
    "ready only after the last."
)
def _(first, second, throws):
    with tf.Session() as session:
        return throws * int(session.run(tf.equal(first, second)))


@count_doubles.mistake(
    "`run` was given a Python `bool`, not a tensor. With eager execution off, `==` only asks "
    "whether two tensors are the same object. Use `tf.equal`."
)
def _(first, second, throws):
    doubles = 0
    with tf.Session() as session:
        for _ in range(throws):
            doubles += session.run(first == second)
    return doubles


@count_doubles.mistake(
    "The dice are never thrown. Symbolic tensors have no values to compare until "
    "`session.run` fetches them."
)
def _(first, second, throws):
    return sum(first == second for _ in range(throws))


@count_doubles.mistake(
    "The dice are thrown, but no throw ever counts. Each double must add 1. If you compare "
    "two tensors with `==`, it only asks whether they are the same object."
)
def _(first, second, throws):
    doubles = 0
    with tf.Session() as session:
        for _ in range(throws):
            session.run([first, second])
            doubles += first == second
    return doubles


@count_doubles.mistake("That counts the throws in which the dice **differ**.")
def _(first, second, throws):
    is_double = tf.not_equal(first, second)
    with tf.Session() as session:
        return sum(int(session.run(is_double)) for _ in range(throws))


@count_doubles.mistake("That is one throw too few. `range(throws)` goes round `throws` times.")
def _(first, second, throws):
    is_double = tf.equal(first, second)
    with tf.Session() as session:
        return sum(int(session.run(is_double)) for _ in range(throws - 1))


@count_doubles.mistake(
    "That also counts the throws in which the first die is higher. A double is two **equal** dice."
)
def _(first, second, throws):
    is_double = tf.greater_equal(first, second)
    with tf.Session() as session:
        return sum(int(session.run(is_double)) for _ in range(throws))


@count_doubles.mistake(
    "That is the share of the throws that were doubles. Return how many there were."
)
def _(first, second, throws):
    is_double = tf.equal(first, second)
    with tf.Session() as session:
        return sum(int(session.run(is_double)) for _ in range(throws)) / throws


@count_doubles.mistake(
    "That says only whether the **last** throw was a double. The count must carry on from one "
    "throw to the next."
)
def _(first, second, throws):
    is_double = tf.equal(first, second)
    with tf.Session() as session:
        results = [session.run(is_double) for _ in range(throws)]
    return sum(results[-1:])


@count_doubles.mistake("That counts only double sixes. Any two equal dice are a double.")
def _(first, second, throws):
    with tf.Session() as session:
        return sum(session.run([first, second]) == [6, 6] for _ in range(throws))


@count_doubles.mistake(
    "Every throw is counted, double or not. A throw counts only if the two values from that "
    "`run` are equal."
)
def _(first, second, throws):
    is_double = tf.equal(first, second)
    with tf.Session() as session:
        return len([session.run(is_double) for _ in range(throws)])


def leaves_no_session_open(answer, numbers):
    values = answer([tf.constant(number) * 2 for number in numbers])
    if left_open := tf.get_default_session():
        left_open.close()
    assert isinstance(values, list), "Return a list."
    assert not any(map(tf.is_tensor, values)), "Your list holds symbolic tensors, not values."
    return {"the values": values, "a session is still the default": left_open is not None}


@exercise(
    given=lambda rng: {"numbers": rng.numbers(rng.length(large=12), -9, 99).tolist()},
    trials=10,
    method=[
        method.calls(
            "compat.v1.InteractiveSession",
            say="Use an `InteractiveSession`.",
            seen="No `InteractiveSession` was made.",
        )
    ],
    observe=leaves_no_session_open,
    in_graph=True,
    match="values",
    title="Read them out",
    prompt="Do it as you would across the cells of a notebook: with no `with` block, so that "
    "`eval` works anywhere. Leave no session open behind you. The check passes a tensor for "
    "twice each number.",
    hints=[
        "Once `tf.InteractiveSession()` has been made, `tensor.eval()` works.",
        "Keep the session in a name. Collect the values, close the session, and then return them.",
    ],
    why="An `InteractiveSession` is the default from when it is made until it is closed.",
)
def read_out(tensors):
    """Open an InteractiveSession, and return a list of the values of these tensors."""
    interactive = tf.InteractiveSession()
    values = [tensor.eval() for tensor in tensors]
    interactive.close()
    return values


@read_out.mistake(
    "The values are right, but the session is still open, and still the default. Call its "
    "`close()` before you return."
)
def _(tensors):
    interactive = tf.InteractiveSession()
    return [tensor.eval() for tensor in tensors]


@read_out.mistake(
    "`eval` found no default session. An `InteractiveSession` is the default only from when it is "
    "made until it is closed, and a plain `Session` only inside a `with` block."
)
def _(tensors):
    tf.InteractiveSession().close()
    return [tensor.eval() for tensor in tensors]


@read_out.mistake(
    "Running a tensor does not fill it in. Keep what `eval` returns, and return that."
)
def _(tensors):
    interactive = tf.InteractiveSession()
    for tensor in tensors:
        tensor.eval()
    interactive.close()
    return tensors
