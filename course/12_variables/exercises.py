import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import choice, exercise, predict, repair, right, wrong


def only_values(answer, coins):
    result = answer(coins)
    assert not tf.is_tensor(result), "Return the value that `run` gives."
    assert tf.global_variables(), "Keep the coins in a `tf.Variable`, in the default graph."
    return result


@repair(
    given=lambda rng: {"coins": rng.integers(5, 40, 3).tolist()},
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


stamps_after.mistake("`card.assign(0)` only builds a node. Nothing runs it.", answer=3)
stamps_after.mistake("`bonus` adds 3 every time it is run, and it is run twice.", answer=7)
stamps_after.mistake("`card.assign(0)` is never run, so the card is never wiped.", answer=0)
stamps_after.mistake("The card starts at 4, not at 0.", answer=6)
stamps_after.mistake("A variable keeps what each run of `bonus` adds to it.", answer=4)
stamps_after.mistake("Building `bonus` adds nothing. Count only the runs.", answer=13)


def ringing_up(answer, start, sales):
    amount = tf.placeholder(tf.float32, shape=[])
    made = answer(start, amount)
    assert isinstance(made, tuple | list) and len(made) == 2, "Return two things: `till, sell`."
    till, sell = made
    is_variable = any(till is each for each in tf.global_variables())
    assert is_variable, "The first thing that you return must be the variable."
    held = []
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for sale in sales:
            session.run(sell, {amount: sale})
            held.append(float(session.run(till)))
    return {"in the till after each sale": held}


@exercise(
    given=lambda rng: {
        "start": float(rng.integers(10, 50)),
        "sales": (rng.integers(4, 12, 3) / 2).tolist(),
    },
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


@make_till.mistake("`till + amount` works out a sum, but stores it nowhere. Use an assignment.")
def _(start, amount):
    till = tf.Variable(start)
    return till, till + amount


@make_till.mistake("`assign` replaces what was in the till. `assign_add` adds to it.")
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign(amount)


@make_till.mistake("The sales add up, but the till starts empty. Its initial value is `start`.")
def _(start, amount):
    till = tf.Variable(0.0)
    return till, till.assign_add(amount)


@make_till.mistake(
    "`amount` is a placeholder already, and the check feeds it. Do not make another."
)
def _(start, amount):
    till = tf.Variable(start)
    return till, till.assign_add(tf.placeholder(tf.float32, shape=[]))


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


two_customers.mistake("That has both sessions changing one value. Each has its own.", answer=16)
two_customers.mistake("That counts all five doublings. Only two are run in `ada`.", answer=32)
two_customers.mistake("`bo`'s initialising resets only `bo`. `ada` doubles twice.", answer=2)
two_customers.mistake("That is what `bo` holds. The last line asks `ada`.", answer=8)


def on_a_model(answer, inputs, outputs):
    tf.Variable(tf.zeros([inputs, outputs]), name="weights")
    tf.Variable(tf.zeros([outputs]), name="biases")
    tf.Variable(0, trainable=False, name="steps")
    count = answer()
    assert count is not None and not isinstance(count, list), "Return one number: the total."
    return count if tf.is_tensor(count) else int(count)


@exercise(
    given=lambda rng: {"inputs": int(rng.integers(3, 9)), "outputs": int(rng.integers(2, 6))},
    observe=on_a_model,
    in_graph=True,
    match="values",
    prompt=(
        'When people say that a model has "a million parameters", this is what they have counted. '
        "The check makes weights of shape (inputs, outputs), a bias for each output, and a step "
        "counter that is not trainable. Then it calls your function."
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


@count_trainable.mistake("That includes a variable made with `trainable=False`.")
def _():
    return sum(v.shape.num_elements() for v in tf.global_variables())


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


def at_two_counters(answer, first, second):
    bills = [answer(tf.constant(first)), answer(tf.constant(second))]
    return {"bills": bills, "variables": [v.name for v in tf.global_variables()]}


@repair(
    given=lambda rng: {"first": float(rng.integers(2, 5)), "second": float(rng.integers(5, 9))},
    observe=at_two_counters,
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
    "The scope must allow both making and finding. With `reuse=True` the first call finds "
    "nothing, and with no reuse the second call is refused."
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


def with_a_variable(answer, waits):
    estimates = answer(waits)
    assert isinstance(estimates, list), "Return a list."
    assert not any(map(tf.is_tensor, estimates)), "Return the values that `run` gives."
    assert tf.global_variables(), "Keep the estimate in a `tf.Variable`, in the default graph."
    return estimates


@exercise(
    given=lambda rng: {"waits": (2.0 * rng.choice(range(3, 9), 3, replace=False)).tolist()},
    observe=with_a_variable,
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


@typical_wait.mistake("Run `tf.global_variables_initializer()` before the first update.")
def _(waits):
    estimate = tf.Variable(4.0)
    with tf.Session() as session:
        return [session.run(estimate.assign((estimate + each) / 2)) for each in waits]


@typical_wait.mistake("The halfway point is the new estimate. `assign` it, and do not add it on.")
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
