import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong


def only_values(answer, coins):
    result = answer(coins)
    assert not tf.is_tensor(result), "Return the value that `run` gives."
    return result


@repair(
    given=lambda rng: {
        "coins": rng.numbers(rng.length(), 0, 50, step=rng.pick([1, 1, 0.25])).tolist()
    },
    trials=12,
    assumes=[assume.not_negative("coins", say="")],
    method=[
        method.session_runs(
            "Variable",
            "Assign*",
            say="Keep the variable, and initialise it in a session.",
            seen="No session initialised a variable.",
        )
    ],
    observe=only_values,
    in_graph=True,
    match="values",
    title="Coins in the drawer",
    prompt="The initializer is there, and yet the variable is empty.",
    hints=[
        "`tf.global_variables_initializer()` only builds a node.",
        "Pass that node to `session.run`, before you fetch the total.",
    ],
    why="The initializer is a node like any other: it does its job only when a session runs it.",
)
def opening_float(coins):
    """Put the list `coins` in a variable, and return the value of its total."""
    drawer = tf.Variable(coins)
    total = tf.reduce_sum(drawer)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return session.run(total)


@opening_float.starter
def _(coins):
    """Put the list `coins` in a variable, and return the value of its total."""
    drawer = tf.Variable(coins)
    total = tf.reduce_sum(drawer)
    with tf.Session() as session:
        tf.global_variables_initializer()
        return session.run(total)


@opening_float.mistake("Call the function, with `()`, to get a node that the session can run.")
def _(coins):
    total = tf.reduce_sum(tf.Variable(coins))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer)
        return session.run(total)


@opening_float.mistake(
    "The variable is read while it is still empty. Pass the initializer to this session's `run` "
    "first."
)
def _(coins):
    total = tf.reduce_sum(tf.Variable(coins))
    with tf.Session() as session:
        return session.run(total)


@opening_float.mistake("Those are the coins themselves. Fetch their total.")
def _(coins):
    drawer = tf.Variable(coins)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return session.run(drawer)


@predict(
    "value",
    in_graph=True,
    hints=[
        "Only what is passed to `session.run` ever happens.",
        "One assignment is run twice. The other is built, and never run.",
    ],
    why="The card starts at 4 and `bonus` runs twice. The `assign(0)` node is never run.",
)
def stamps_after():
    """What does the last line give?"""
    card = tf.Variable(4)
    bonus = card.assign_add(3)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        session.run(bonus)
        card.assign(0)
        session.run(bonus)
        return session.run(card)


stamps_after.mistake(
    "That would need the card to be wiped between the two runs. `card.assign(0)` only builds a "
    "node, and nothing runs it.",
    answer=3,
)
stamps_after.mistake(
    "That is 4 and one bonus. `bonus` adds 3 every time it is run, and it is run twice.", answer=7
)
stamps_after.mistake("`card.assign(0)` is never run, so the card is never wiped.", answer=0)
stamps_after.mistake(
    "That is the two bonuses alone. The card starts at 4, and is never wiped.", answer=6
)
stamps_after.mistake("A variable keeps what each run of `bonus` adds to it.", answer=4)
stamps_after.mistake(
    "That is 4 and three bonuses. Building `bonus` adds nothing: count only the runs.", answer=13
)


def ringing_up(answer, start, sales):
    amount = tf.placeholder(tf.float32, shape=[])
    made = answer(start, amount)
    assert isinstance(made, tuple | list) and len(made) == 2, "Return two things: `till, sell`."
    till, sell = made
    is_variable = tf.is_tensor(till) and hasattr(till, "initializer")
    assert is_variable, "The first thing that you return must be the variable."
    assert tf.is_tensor(sell) or isinstance(sell, tf.Operation), (
        "The second thing that you return must be a node or a tensor, for the check to run."
    )
    assert till.graph is amount.graph, (
        "Make the till inside the function, in the graph of `amount`."
    )
    with tf.Session(graph=amount.graph) as session:
        session.run([tf.global_variables_initializer(), till.initializer])
        held = [session.run(till)]
        for sale in sales:
            session.run(sell, {amount: sale})
            held.append(session.run(till))
    return {"in the till at first, and after each sale": np.array(held, float)}


@exercise(
    given=lambda rng: {
        "start": rng.number(-10, 50, step=0.25),
        "sales": rng.numbers(rng.length(large=12), -3, 9, step=0.25).tolist(),
    },
    trials=12,
    observe=ringing_up,
    in_graph=True,
    prompt="You build the graph. The check initialises it, and runs `sell` once for each sale.",
    hints=[
        "The till is `tf.Variable(start)`.",
        "An assignment can take a placeholder: `till.assign_add(amount)`.",
    ],
    why="The placeholder brings each sale in, and the variable carries the total from run to run.",
)
def make_till(start, amount):
    """Make a variable that starts at the float `start`, and a node that adds `amount` to it.

    `amount` is a placeholder. Return both: `return till, sell`.
    """
    till = tf.Variable(start)
    sell = till.assign_add(amount)
    return till, sell


@make_till.mistake(
    "Running `sell` leaves the till as it was. A sum is stored nowhere: `sell` must be the "
    "assignment itself."
)
def _(start, amount):
    till = tf.Variable(start)
    return till, till + amount


@make_till.mistake("Each sale replaces what was in the till. `assign_add` adds to it.")
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign(amount)


@make_till.mistake("The sales add up, but the till starts empty. Its initial value is `start`.")
def _(start, amount):
    till = tf.Variable(0.0)
    return till, till.assign_add(amount)


@make_till.mistake(
    "`sell` depends on a second placeholder, which nobody feeds. `amount` is a placeholder "
    "already: use that."
)
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign_add(tf.placeholder(tf.float32, shape=[]))


@make_till.mistake("Each sale is taken out of the till. It should be added.")
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign_sub(amount)


@make_till.mistake(
    "The till holds `start` and the latest sale, and forgets the earlier ones. Add to what it "
    "holds now."
)
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign(start + amount)


@make_till.mistake(
    "Each sale doubles the till as well. `assign_add` does the adding, so give it only `amount`."
)
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign_add(till + amount)


@predict(
    "value",
    in_graph=True,
    hints=[
        "Keep two tallies, one for each session. Both start at 1.",
        "Only the runs in `ada` change what `ada` holds.",
    ],
    why="`ada` goes 1, 2, 4. Whatever `bo` does, even initialising, it does to its own copy.",
)
def two_customers():
    """What does the last line give?"""
    points = tf.Variable(1)
    double = points.assign(points * 2)
    ada, bo = tf.Session(), tf.Session()
    ada.run(points.initializer)
    ada.run(double)
    bo.run(points.initializer)
    bo.run(double)
    bo.run(double)
    bo.run(double)
    ada.run(double)
    return ada.run(points)


two_customers.mistake(
    "That is four doublings, as if the two sessions changed one value. Each has its own.", answer=16
)
two_customers.mistake("That counts all five doublings. Only two are run in `ada`.", answer=32)
two_customers.mistake(
    "That is one doubling. `ada` doubles twice, and `bo`'s initialising resets only `bo`.", answer=2
)
two_customers.mistake("That is what `bo` holds. The last line asks `ada`.", answer=8)


def on_a_model(answer, trainable_shapes, other_shapes):
    for shape in other_shapes[:1]:
        tf.Variable(tf.zeros(shape), trainable=False)
    for shape in trainable_shapes:
        tf.Variable(tf.zeros(shape))
    for shape in other_shapes[1:]:
        tf.Variable(tf.zeros(shape, tf.int32), trainable=False, name="steps")
    return answer()


def some_variables(rng):
    def shapes(count):
        return [tuple(rng.integers(1, 7, rng.integers(5)).tolist()) for _ in range(count)]

    trainable = shapes(rng.length(most=5))
    return {
        "trainable_shapes": trainable + trainable[: rng.pick([0, 0, 1])],
        "other_shapes": shapes(rng.pick([2, 0, 1])),
    }


@exercise(
    given=some_variables,
    trials=12,
    assumes=[assume.that(lambda trainable_shapes: trainable_shapes, "At least one is trainable.")],
    observe=on_a_model,
    in_graph=True,
    match="values",
    prompt=(
        'When people say that a model has "a million parameters", this is what they have counted. '
        "The check makes some variables, such as weights, biases, and a step counter that is not "
        "trainable. Then it calls your function."
    ),
    hints=[
        "Loop over `tf.trainable_variables()`. No session is needed: shapes are static.",
        "`v.shape.num_elements()` is how many numbers the variable `v` holds.",
    ],
    why="The graph knows every variable's shape, so the count needs no values.",
)
def count_trainable():
    """Return how many numbers the default graph's trainable variables hold between them.

    A variable of shape (3, 2) holds 6, which is `v.shape.num_elements()`.
    """
    return sum(v.shape.num_elements() for v in tf.trainable_variables())


@count_trainable.mistake("That counts the variables. Count the numbers inside them.")
def _():
    return len(tf.trainable_variables())


@count_trainable.mistake(
    "That also counts the variables that are not trainable. `tf.trainable_variables()` leaves "
    "them out."
)
def _():
    return sum(v.shape.num_elements() for v in tf.global_variables())


@count_trainable.mistake(
    "That adds up the lengths of each variable's axes. A shape of (3, 2) holds 3 × 2 numbers."
)
def _():
    return sum(sum(v.shape.as_list()) for v in tf.trainable_variables())


@count_trainable.mistake("That counts only the last variable. Add up the counts of them all.")
def _():
    return tf.trainable_variables()[-1].shape.num_elements()


@count_trainable.mistake("That counts only the first variable. Add up the counts of them all.")
def _():
    return tf.trainable_variables()[0].shape.num_elements()


asking_twice = choice(
    'In an empty graph, with no scope, you run `tf.get_variable("tips", [3])` twice. '
    "What does the second call do?",
    wrong("It returns the first variable.", "It does so only in a scope that allows reuse."),
    wrong("It makes a second variable, `tips_1`.", "That is what `tf.Variable` would do."),
    wrong("It replaces the first variable.", "Nothing in a graph is ever replaced."),
    right("It raises a ValueError.", "Sharing must be asked for, so that it is never an accident."),
    hints=["Has anything said `reuse`?", "No scope behaves like the plain scope in the table."],
    title="Asking twice",
)


def at_each_counter(answer, orders):
    bills = [answer(tf.constant(cups)) for cups in orders]
    assert all(map(tf.is_tensor, bills)), "Return a symbolic tensor. The check runs it."
    graph, variables = tf.get_default_graph(), tf.global_variables()
    assert all(bill.graph is graph for bill in bills), "Build every bill in the default graph."
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        at_first = session.run(bills)
        session.run([v.assign(v * 2) for v in variables])
        return {
            "variables": [v.name for v in variables],
            "bills": at_first,
            "bills when the variable is doubled": session.run(bills),
        }


@repair(
    given=lambda rng: {"orders": rng.numbers(rng.length(2, most=5), 0, 9, step=0.5).tolist()},
    trials=8,
    assumes=[assume.not_negative("orders", say="`cups` is a float32 tensor, and is not negative.")],
    observe=at_each_counter,
    match="values",
    in_graph=True,
    prompt="Each counter calls this function once. The first call works, and the second fails.",
    hints=[
        "The first call has to make the variable, and the second has to find it.",
        "One setting of `reuse` does both. It goes on the scope.",
    ],
    why="`tf.AUTO_REUSE` makes the variable if it is missing, and shares it if it is there.",
)
def charge(cups):
    """Return a tensor for `cups` times the price. All calls must share one "menu/price"."""
    with tf.variable_scope("menu", reuse=tf.AUTO_REUSE):
        start = tf.constant_initializer(2.5)
        price = tf.get_variable("price", [], initializer=start)
    return cups * price


@charge.starter
def _(cups):
    """Return a tensor for `cups` times the price. All calls must share one "menu/price"."""
    with tf.variable_scope("menu"):
        start = tf.constant_initializer(2.5)
        price = tf.get_variable("price", [], initializer=start)
    return cups * price


@charge.mistake("The error is gone, but each counter now has a price of its own.")
def _(cups):
    with tf.variable_scope("menu"):
        price = tf.Variable(2.5, name="price")
    return cups * price


@charge.mistake(
    "This scope can only find a variable, and the first call has nothing to find. It must allow "
    "both making and finding."
)
def _(cups):
    with tf.variable_scope("menu", reuse=True):
        start = tf.constant_initializer(2.5)
        price = tf.get_variable("price", [], initializer=start)
    return cups * price


@charge.mistake("`reuse=` belongs to the scope, not to `get_variable`.")
def _(cups):
    with tf.variable_scope("menu"):
        return cups * tf.get_variable("price", [], reuse=tf.AUTO_REUSE)


def as_estimates(answer, waits):
    estimates = answer(waits)
    assert isinstance(estimates, list), "Return a list."
    assert not any(map(tf.is_tensor, estimates)), "Return the values that `run` gives."
    are_numbers = all(
        np.ndim(each) == 0 and np.asarray(each).dtype.kind in "fi" for each in estimates
    )
    assert are_numbers, f"Each item should be one number, and your list is `{estimates}`."
    return np.array(estimates, float)


@exercise(
    given=lambda rng: {"waits": rng.numbers(rng.length(0, large=16), 0, 20, step=0.5).tolist()},
    trials=12,
    assumes=[assume.not_negative("waits", say="")],
    method=[
        method.session_runs(
            "Assign*",
            say="Change the variable by running an assignment.",
            seen="No session ran an assignment to a variable.",
        )
    ],
    observe=as_estimates,
    in_graph=True,
    match="values",
    prompt=(
        "A sign at the door shows the typical wait, and learns from each customer: it moves "
        "halfway from its old estimate to the latest wait. Nudging a variable towards the data, "
        "run after run, is just how a model is trained."
    ),
    hints=[
        "Build a variable, a placeholder for one wait, and an assignment. Initialise once.",
        "Running `estimate.assign((estimate + wait) / 2)` gives the new value.",
    ],
    why="One graph is run for each customer, and the variable links each run to the next.",
)
def typical_wait(waits):
    """Keep the estimate in a variable that starts at 4.0, and update it for each of `waits`.

    Return a list of the estimate after each update. For [8.0, 2.0], that is [6.0, 4.0].
    """
    estimate = tf.Variable(4.0)
    wait = tf.placeholder(tf.float32, shape=[])
    update = estimate.assign((estimate + wait) / 2)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {wait: each}) for each in waits]


@typical_wait.mistake(
    "Every update starts from 4 again. Assign the new estimate, and initialise only once."
)
def _(waits):
    estimate = tf.Variable(4.0)
    wait = tf.placeholder(tf.float32, shape=[])
    update = (estimate + wait) / 2
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {wait: each}) for each in waits]


@typical_wait.mistake(
    "The variable is read while it is still empty. Run `tf.global_variables_initializer()` in "
    "this session, before the first update."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        return [session.run(estimate.assign((estimate + each) / 2)) for each in waits]


@typical_wait.mistake(
    "That adds the halfway point on to the old estimate. It **is** the new estimate, so `assign` "
    "it."
)
def _(waits):
    estimate = tf.Variable(4.0)
    wait = tf.placeholder(tf.float32, shape=[])
    update = estimate.assign_add((estimate + wait) / 2)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {wait: each}) for each in waits]


@typical_wait.mistake(
    "That halves only the wait. Halfway between two numbers is half of their sum."
)
def _(waits):
    estimate = tf.Variable(4.0)
    wait = tf.placeholder(tf.float32, shape=[])
    update = estimate.assign(estimate + wait / 2)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {wait: each}) for each in waits]


@typical_wait.mistake(
    "The estimate never moves from 4. An assignment does nothing until a session runs it."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [session.run(estimate) for _ in waits]


@typical_wait.mistake(
    "The updates are right, but the estimate starts at 0. It should start at 4.0."
)
def _(waits):
    estimate = tf.Variable(0.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [session.run(estimate.assign((estimate + each) / 2)) for each in waits]


@typical_wait.mistake(
    "Each estimate is read **before** its update. Keep the value that the assignment gives."
)
def _(waits):
    estimate, seen = tf.Variable(4.0), []
    with tf.Session() as session:
        session.run(estimate.initializer)
        for each in waits:
            seen.append(session.run(estimate))
            session.run(estimate.assign((estimate + each) / 2))
    return seen
