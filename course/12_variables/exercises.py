from contextlib import suppress
from unittest import mock

import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong


def meddled_with(answer, values, is_due):
    """The answer's result when, between its runs, 100 is added to any variable that is due.

    This shows whether a result really comes from the variable. It is None if none was ever due.
    """
    run, changed = tf.Session.run, []

    def meddle_and_run(session, *arguments, **settings):
        for variable in session.graph.get_collection(tf.GraphKeys.GLOBAL_VARIABLES):
            with suppress(tf.errors.FailedPreconditionError):  # it has no value yet
                if is_due(held := run(session, variable), changed):
                    changed.append(variable)
                    start = variable.initializer
                    run(session, start, {start.inputs[1]: held + 100})
        return run(session, *arguments, **settings)

    tf.reset_default_graph()
    with mock.patch.object(tf.Session, "run", meddle_and_run):
        result = answer(values)
    return result if changed else None


def only_values(answer, coins):
    result = answer(list(coins))
    assert not tf.is_tensor(result), "Return the value that `run` gives."
    other = meddled_with(answer, coins, lambda held, changed: np.size(held))
    assert result is None or not np.array_equal(result, other), (
        "The check also put more coins into the variable, between your runs, and your result "
        "did not change. Work out the total from the variable."
    )
    return result


def some_coins(rng):
    most, step = rng.pick([50] * 6 + [9000]), rng.pick([1, 1, 0.25])
    return {"coins": rng.numbers(rng.length(), 0, most, step).tolist()}


FROM_THE_VARIABLE = "Initialise the variable in a session, and get the total from it."


@repair(
    given=some_coins,
    trials=12,
    assumes=[assume.not_negative("coins", say="")],
    method=[
        method.session_runs(
            "Variable", "Assign*", say=FROM_THE_VARIABLE, seen="No session initialised a variable."
        ),
        method.session_runs(
            "ReadVariableOp",
            "VariableV2",
            say=FROM_THE_VARIABLE,
            seen="No session read the variable.",
        ),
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
    "The variable is read while it is still empty. The session must first run an initializer, "
    "and one that was made **after** the variable."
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


@opening_float.mistake(
    "An initializer ran, yet the variable is empty in the session that reads it. The "
    "initializer must be made **after** the variable, and run in that very session: each has "
    "its own values."
)
def _(coins):
    total = tf.reduce_sum(tf.Variable(coins))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
    with tf.Session() as session:
        return session.run(total)


@predict(
    "value",
    in_graph=True,
    title="How many stamps?",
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
    assert isinstance(made, tuple | list) and len(made) == 2, "Return two things: `drawer, sell`."
    drawer, sell = made
    is_variable = tf.is_tensor(drawer) and hasattr(drawer, "initializer")
    assert is_variable, "The first thing that you return must be the variable."
    assert tf.is_tensor(sell) or isinstance(sell, tf.Operation), (
        "The second thing that you return must be a node or a tensor, for the check to run."
    )
    assert drawer.graph is amount.graph, (
        "Make the drawer inside the function, in the graph of `amount`."
    )
    with tf.Session(graph=amount.graph) as session:
        session.run([tf.global_variables_initializer(), drawer.initializer])
        held = [session.run(drawer)]
        for sale in sales:
            session.run(sell, {amount: sale})
            held.append(session.run(drawer))
    return {"in the drawer at first, and after each sale": np.array(held, float)}


@exercise(
    given=lambda rng: {
        "start": rng.number(-10, 50, step=0.25),
        "sales": rng.numbers(
            rng.length(large=12), -3, rng.pick([9] * 6 + [9000]), step=0.25
        ).tolist(),
    },
    trials=12,
    observe=ringing_up,
    title="A drawer that adds up sales",
    in_graph=True,
    prompt="You build the graph. The check initialises it, and runs `sell` once for each sale. "
    "A refund is a negative sale.",
    hints=[
        "The drawer is `tf.Variable(start)`.",
        "An assignment can take a placeholder: `drawer.assign_add(amount)`.",
    ],
    why="The placeholder brings each sale in, and the variable carries the total from run to run.",
)
def make_till(start, amount):
    """Make a variable that starts at the float `start`, and a node that adds `amount` to it.

    `amount` is a placeholder. Return both: `return drawer, sell`.
    """
    drawer = tf.Variable(start)
    sell = drawer.assign_add(amount)
    return drawer, sell


@make_till.mistake(
    "Running `sell` leaves the drawer as it was. A sum is stored nowhere: `sell` must be the "
    "assignment itself."
)
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer + amount


@make_till.mistake("Each sale replaces what was in the drawer. `assign_add` adds to it.")
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer.assign(amount)


@make_till.mistake("The sales add up, but the drawer starts empty. Its initial value is `start`.")
def _(start, amount):
    drawer = tf.Variable(0.0)
    return drawer, drawer.assign_add(amount)


@make_till.mistake(
    "`sell` depends on a second placeholder, which nobody feeds. `amount` is a placeholder "
    "already: use that."
)
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer.assign_add(tf.placeholder(tf.float32, shape=[]))


@make_till.mistake("Each sale is taken out of the drawer. It should be added.")
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer.assign_sub(amount)


@make_till.mistake(
    "The drawer holds `start` and the latest sale, and forgets the earlier ones. Add to what it "
    "holds now."
)
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer.assign(start + amount)


@make_till.mistake(
    "Each sale doubles the drawer as well. If you use `assign_add`, it does the adding, and "
    "needs only `amount`."
)
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer.assign_add(drawer + amount)


@make_till.mistake(
    "The drawer starts without the fraction of `start`. Give the variable `start` as it is."
)
def _(start, amount):
    drawer = tf.Variable(float(int(start)))
    return drawer, drawer.assign_add(amount)


@make_till.mistake(
    "A negative amount, which is a refund, is ignored. Add `amount` whatever its sign."
)
def _(start, amount):
    drawer = tf.Variable(start)
    return drawer, drawer.assign_add(tf.maximum(amount, 0.0))


@predict(
    "value",
    in_graph=True,
    title="Two customers",
    hints=[
        "Keep two counts, one for each session. Both start at 1.",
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

    trainable = shapes(rng.length(most=5)) + rng.pick([[]] * 6 + [[(784, 100)]])
    return {
        "trainable_shapes": trainable + trainable[: rng.pick([0, 0, 1])],
        "other_shapes": shapes(rng.pick([2, 0, 1])),
    }


@exercise(
    given=some_variables,
    trials=12,
    assumes=[assume.that(lambda trainable_shapes: trainable_shapes, "At least one is trainable.")],
    observe=on_a_model,
    title="Count the trainable numbers",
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


@count_trainable.mistake("That leaves out the scalars. A variable of shape `()` holds one number.")
def _():
    return sum(v.shape.num_elements() for v in tf.trainable_variables() if v.shape.rank)


@count_trainable.mistake(
    "Variables that hold equally many numbers are counted only once, as in a set. Each one counts."
)
def _():
    return sum({v.shape.num_elements() for v in tf.trainable_variables()})


@count_trainable.mistake("Variables of the same shape are counted only once. Each one counts.")
def _():
    shapes = {tuple(v.shape.as_list()) for v in tf.trainable_variables()}
    return sum(int(np.prod(shape)) for shape in shapes)


@count_trainable.mistake("That is the largest variable alone. Add up the counts of them all.")
def _():
    return max(v.shape.num_elements() for v in tf.trainable_variables())


@count_trainable.mistake("That counts the variables' axes. Count the numbers that they hold.")
def _():
    return sum(v.shape.rank for v in tf.trainable_variables())


@count_trainable.mistake(
    "That picks the float variables, but a float variable need not be trainable. "
    "`tf.trainable_variables()` lists those that are."
)
def _():
    return sum(v.shape.num_elements() for v in tf.global_variables() if v.dtype == tf.float32)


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
        at_first, prices = session.run([bills, variables])
        for price in prices:
            assert np.all(price == 2.5), (
                f"The price starts at `{price!s}`, and should still start at 2.5. Keep the "
                "`initializer` as it came: with none, `tf.get_variable` draws a value at random."
            )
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
    method=[
        method.calls(
            "compat.v1.get_variable",
            say="Let `tf.get_variable` do the sharing.",
            seen="`tf.get_variable` was never called.",
        )
    ],
    observe=at_each_counter,
    title="One price for every counter",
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


@charge.mistake(
    'The variable is shared, but its name is "price". It should be "menu/price": '
    "`tf.get_variable` takes its prefix from the **variable** scope that it is called in."
)
def _(cups):
    with tf.variable_scope(tf.get_variable_scope(), reuse=tf.AUTO_REUSE):
        return cups * tf.get_variable("price", initializer=2.5)


def remembers_in_python(answer, waits):
    """Whether the last estimate depends on the first wait, and yet not on the variable."""
    tf.reset_default_graph()
    usual = answer(list(waits))
    tf.reset_default_graph()
    after_a_long_wait = answer([waits[0] + 100, *waits[1:]])
    # Just once, when the variable has had its first update.
    meddled = meddled_with(
        answer, list(waits), lambda held, changed: not changed and np.array_equal(held, usual[0])
    )
    return meddled is not None and after_a_long_wait[-1] != usual[-1] == meddled[-1]


def as_estimates(answer, waits):
    estimates = answer(list(waits))
    assert isinstance(estimates, list), "Return a list."
    assert not any(map(tf.is_tensor, estimates)), "Return the values that `run` gives."
    are_numbers = all(
        np.ndim(each) == 0 and np.asarray(each).dtype.kind in "fi" for each in estimates
    )
    assert are_numbers, f"Each item should be one number, and your list is `{estimates}`."
    # In a long list the first wait fades to nothing, and a 0 or a 4 may be the variable's start.
    if 1 < len(waits) == len(estimates) < 8 and estimates[0] not in (0, 4):
        assert not remembers_in_python(answer, waits), (
            "The check also changed the variable after your first update, and your last estimate "
            "took no notice. So Python is carrying the estimate, and the variable only copies it. "
            "Work out each estimate from what the variable holds."
        )
    return {"the list, read as an array": np.array(estimates, float)}


def some_waits(rng):
    longest = rng.pick([20] * 6 + [900])
    return {"waits": rng.numbers(rng.length(0, large=16), 0, longest, step=0.5).tolist()}


@exercise(
    given=some_waits,
    trials=12,
    assumes=[assume.not_negative("waits", say="")],
    method=[
        method.session_runs(
            "Assign*",
            say="Work out each estimate from the variable, and store it by running an assignment.",
            seen="No session ran an assignment to a variable.",
        )
    ],
    observe=as_estimates,
    in_graph=True,
    match="values",
    title="Typical wait",
    prompt=(
        "A sign at the door shows the typical wait, and learns from each customer: it moves "
        "halfway from its old estimate to the latest wait. Moving a variable towards the data, "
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
    "Every update starts from 4 again. Each must start from the estimate before it, which the "
    "variable keeps if it is assigned every time and initialised only once."
)
def _(waits):
    estimate = tf.Variable(4.0)
    wait = tf.placeholder(tf.float32, shape=[])
    update = (estimate + wait) / 2
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {wait: each}) for each in waits]


@typical_wait.mistake(
    "The variable is read while it is still empty. Before the first update, the session must "
    "run an initializer, and one that was made **after** the variable."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        return [session.run(estimate.assign((estimate + each) / 2)) for each in waits]


@typical_wait.mistake(
    "That adds the halfway point on to the old estimate. It **is** the new estimate, and "
    "should replace the old one."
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
    "The estimate never moves from 4. Each entry should be the value after an update, and an "
    "assignment happens only when a session runs it."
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


@typical_wait.mistake(
    "That keeps only the step, half of the gap. Add the step to the old estimate."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [session.run(estimate.assign((each - estimate) / 2)) for each in waits]


@typical_wait.mistake(
    "That moves the estimate **away** from each wait. Take the estimate from the wait, and step "
    "by half of that."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [session.run(estimate.assign_add((estimate - each) / 2)) for each in waits]


@typical_wait.mistake(
    "That halves only the old estimate. Halfway between two numbers is half of their sum."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [session.run(estimate.assign(estimate / 2 + each)) for each in waits]


@typical_wait.mistake(
    "Each wait moves the estimate as far as two updates would. It should go just halfway, and "
    "every run of the assignment is another update."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        seen = []
        for each in waits:
            update = estimate.assign((estimate + each) / 2)
            session.run(update)
            seen.append(session.run(update))
    return seen


@typical_wait.mistake(
    "Each estimate is rounded down to a whole number. It should keep its fraction, which `//` "
    "or an integer variable would lose."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [session.run(estimate.assign((estimate + each) // 2)) for each in waits]


@typical_wait.mistake(
    "The list begins with the starting value. It should hold only the estimate **after** each "
    "update."
)
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        session.run(estimate.initializer)
        return [4.0] + [session.run(estimate.assign((estimate + each) / 2)) for each in waits]
