import itertools

import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import build_graph, choice, exercise, repair, right, wrong


def on_a_patio(answer, length, width):
    result = answer(tf.constant(length) * tf.constant(width))
    assert not tf.is_tensor(result), "Your answer is still a symbolic tensor, with no value."
    return result


def two_sides(rng):
    return {"length": int(rng.integers(5, 10)), "width": int(rng.integers(3, 5))}


@exercise(
    given=two_sides,
    observe=on_a_patio,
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


@value_of.mistake("Fetch a list, and you get a list back. Pass the tensor with no brackets.")
def _(tensor):
    with tf.Session() as session:
        return session.run([tensor])


@value_of.mistake("First make a session, with `tf.Session()`. Then call that session's `run`.")
def _(tensor):
    return tf.Session.run(tensor)


def at_a_ticket_machine(answer, first_ticket):
    tickets = itertools.count(first_ticket)
    values = answer(tf.py_function(lambda: next(tickets), [], tf.int32))
    assert isinstance(values, list), "Return a list."
    assert not any(map(tf.is_tensor, values)), "Your list holds symbolic tensors, not values."
    return values


@repair(
    given=lambda rng: {"first_ticket": int(rng.integers(10, 90))},
    observe=at_a_ticket_machine,
    in_graph=True,
    match="values",
    prompt=(
        "The check passes a tensor like a shop's ticket machine: each run gives the next number. "
        "This code works the first time round the loop, and fails the second. Why?"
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


@three_times.mistake("The `append` has slipped out of the loop, so only the last value is kept.")
def _(tensor):
    with tf.Session() as session:
        for _ in range(3):
            value = session.run(tensor)
    return [value]


@three_times.mistake("That is one run, copied three times. Call `run` on each pass of the loop.")
def _(tensor):
    with tf.Session() as session:
        return [session.run(tensor)] * 3


@three_times.mistake("The value has a name of its own now. Append that, and not `tensor`.")
def _(tensor):
    with tf.Session() as session:
        for _ in range(3):
            session.run(tensor)
    return [tensor] * 3


def on_two_constants(answer, length, width):
    bill = answer(tf.constant(length), tf.constant(width))
    assert isinstance(bill, dict), "Return a dict. Fetch a dict, and you get a dict back."
    assert not any(map(tf.is_tensor, bill.values())), "Your dict holds symbolic tensors."
    return bill


@exercise(
    given=two_sides,
    observe=on_two_constants,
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
    "That builds the right graph, but never runs it. Pass the dict to a session."
)
def _(length, width):
    paving, edging = length * width, length + width
    return {"paving": paving, "edging": edging, "total": paving + edging}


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
    "Whose nodes run in `session.run(d)`?\n\n"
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


def over_many_turns(answer, square):
    die = tf.random.uniform([], 1, 7, dtype=tf.int32)
    turns = [answer(die, square + die) for _ in range(20)]
    pair = turns[0]
    assert isinstance(pair, list | tuple) and len(pair) == 2, "Return the roll and the square."
    assert not any(map(tf.is_tensor, pair)), "Return the values that `run` gives, not tensors."
    assert pair[0] <= 6, "Return the roll first, and then the square."
    return {"the move always matches the roll": all(end == square + roll for roll, end in turns)}


@repair(
    given=lambda rng: {"square": int(rng.integers(10, 40))},
    observe=over_many_turns,
    in_graph=True,
    trials=2,
    prompt="Players complain that their counter does not move by the number on the die.",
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


@build_graph(
    given=lambda rng: {"sides": [int(rng.integers(5, 10)), int(rng.integers(3, 5))]},
    prompt="Write what your friend meant to write. Use no tensor from outside the function.",
    hints=[
        "Make a constant of `sides`. One reduction gives the area, and another the border.",
        "Add `tf.reduce_prod` of it to `tf.reduce_sum` of it.",
    ],
    why="Inside a function, with names of its own, the graph is wired from the right tensors.",
)
def product_plus_sum(sides):
    """`sides` is a list such as [5, 3]. Return a tensor for their product plus their sum: 23."""
    both = tf.constant(sides)
    return tf.reduce_prod(both) + tf.reduce_sum(both)


@product_plus_sum.mistake("That adds the sum to itself, which is how the 16 came about.")
def _(sides):
    return tf.reduce_sum(sides) + tf.reduce_sum(sides)


@product_plus_sum.mistake(
    "The number is right, but the task is to build. Use tf ops, and return their tensor unrun."
)
def _(sides):
    return sides[0] * sides[1] + sum(sides)


def on_many_throws(answer, sides):
    first = tf.random.uniform([], 1, sides + 1, dtype=tf.int32)
    second = tf.random.uniform([], 1, sides + 1, dtype=tf.int32)
    always_agree = tf.constant(sides), tf.constant(sides)
    graph = tf.get_default_graph()
    before = len(graph.get_operations())
    for_twins = answer(*always_agree, 12)
    grew = len(graph.get_operations()) - before > 10
    counted = for_twins is not None and not tf.is_tensor(for_twins)
    assert counted and not isinstance(for_twins, list), "Count in Python, and return that number."
    never = answer(first, first + sides, 12)
    sometimes = answer(first, second, 60)
    return {
        "doubles in 12 throws of dice that always agree": int(for_twins),
        "doubles in 12 throws of dice that never agree": int(never),
        "fair dice give some doubles, but not all": bool(0 < sometimes < 60),
        "the graph grows with every throw": grew,
    }


@exercise(
    given=lambda rng: {"sides": int(rng.integers(2, 4))},
    observe=on_many_throws,
    in_graph=True,
    trials=2,
    prompt=(
        "Build once, run many times: that is the shape of nearly every graph program. An op "
        "called inside the loop would add another node on every pass. To compare two tensors, "
        "use `tf.equal`: with eager execution off, `==` adds no node."
    ),
    hints=[
        "Before the loop, build `tf.equal(first, second)`. Inside it, only run.",
        "Each `session.run` of that tensor is one throw, and gives True or False.",
    ],
    why="The comparison is built once. Each run then throws both dice afresh.",
)
def count_doubles(first, second, throws):
    """`first` and `second` are dice, as symbolic tensors. Throw the pair `throws` times.

    Return how many of the throws were doubles (both dice the same). Add no nodes in the loop.
    """
    is_double = tf.equal(first, second)
    doubles = 0
    with tf.Session() as session:
        for _ in range(throws):
            if session.run(is_double):
                doubles += 1
    return doubles


@count_doubles.mistake("The count is right, but `tf.equal` in the loop adds a node for each throw.")
def _(first, second, throws):
    with tf.Session() as session:
        return sum(int(session.run(tf.equal(first, second))) for _ in range(throws))


@count_doubles.mistake("Every throw comes out the same. Each needs its own `run`, inside the loop.")
def _(first, second, throws):
    with tf.Session() as session:
        return throws * int(session.run(tf.equal(first, second)))


@count_doubles.mistake(
    "With eager execution off, `==` only asks whether two tensors are the same object, and adds "
    "no node. Use `tf.equal`."
)
def _(first, second, throws):
    with tf.Session() as session:
        return sum(int(session.run(first == second)) for _ in range(throws))


@count_doubles.mistake(
    "That compares the symbolic tensors, which have no values. Throw the dice with `session.run`."
)
def _(first, second, throws):
    return sum(first == second for _ in range(throws))
