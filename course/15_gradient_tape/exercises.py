import io
from contextlib import redirect_stdout, suppress
from unittest.mock import patch

import numpy as np

from tutorlib import tf
from tutorlib.exercises import (
    as_placeholder,
    as_tensor,
    as_variable,
    assume,
    build_graph,
    exercise,
    method,
    predict,
    repair,
)

BENDING = {
    "x**3": lambda x: x**3,
    "5 * x - x**4": lambda x: 5 * x - x**4,
    "tf.sin(3 * x)": lambda x: tf.sin(3 * x),
    "7 - 2 * x**2": lambda x: 7 - 2 * x**2,
    "x * tf.exp(-x)": lambda x: x * tf.exp(-x),
}
CURVES = BENDING | {"1 - 3 * x": lambda x: 1 - 3 * x}


def length(rng):
    return rng.number(0.25, 9, step=0.25) * rng.pick([1, 1, 1, 1, 32, 1, 1 / 16])


def a_point_on(curves):
    return lambda rng: {"f": rng.pick(list(curves)), "x": as_variable(rng.number(-4, 4, step=0.25))}


def on_a_curve(answer, f, x):
    return answer(CURVES[f], x)


@exercise(
    given=a_point_on(CURVES),
    method=[method.tape("Get the slope from a `tf.GradientTape`.")],
    observe=on_a_curve,
    title="A slope meter with no nudge",
    prompt="`f` is any function made of TensorFlow ops, such as `tf.square`. `x` holds one float.",
    hints=[
        "Call `f(x)` inside a `with tf.GradientTape() as tape:` block, and keep the result.",
        "After the block, ask `tape.gradient` for that result first and `x` second.",
    ],
    why="The tape records whatever ops run inside the block, even those inside another function.",
)
def taped_slope(f, x):
    """Return the slope of `f` at the Variable `x`, as a tensor."""
    with tf.GradientTape() as tape:
        y = f(x)  # record
    return tape.gradient(y, x)  # ask: the target, then the source


@taped_slope.mistake("That is the value of `f`. Its slope comes from `tape.gradient`.")
def _(f, x):
    with tf.GradientTape():
        y = f(x)
    return y


@taped_slope.mistake("The target is the tensor that `f(x)` returned, not the function `f` itself.")
def _(f, x):
    with tf.GradientTape() as tape:
        f(x)
    return tape.gradient(f, x)


@taped_slope.mistake("That is always the slope of a square. Record `f(x)`, whatever `f` may be.")
def _(f, x):
    with tf.GradientTape() as tape:
        y = tf.square(x)
    return tape.gradient(y, x)


@taped_slope.mistake(
    "That is the slope for a nudge of 0.001, which only comes close. A tape gives it exactly."
)
def _(f, x):
    return (f(x + 0.001) - f(x)) / 0.001


@taped_slope.mistake(
    "The slope is right, but it is in a list. A list of sources gives a list of gradients, and "
    "`x` alone gives one tensor."
)
def _(f, x):
    with tf.GradientTape() as tape:
        y = f(x)
    return tape.gradient(y, [x])


@taped_slope.mistake("The round brackets make the tape: `with tf.GradientTape() as tape:`.")
def _(f, x):
    with tf.GradientTape as tape:
        y = f(x)
    return tape.gradient(y, x)


@predict(
    "value",
    title="Three slabs and a border",
    hints=[
        "Go forward first: what is `width`? Then find each step's own slope.",
        "The first step's slope is 3. The square's is twice **its** input, which is `width`.",
    ],
    why="`width` is 7, so the square's slope is 14. The step before has slope 3, and 3 × 14 = 42.",
)
def with_border():
    """A square patio is three slabs wide, plus a border. Be the tape: what is this gradient?"""
    slab = tf.Variable(2.0)
    with tf.GradientTape() as tape:
        width = 3 * slab + 1
        ground = tf.square(width)
    return tape.gradient(ground, slab)


with_border.mistake("14 is the square's own slope. Keep going back: `3 * slab` has one too.", 14)
with_border.mistake(
    "12 is 3 × 2 × `slab`. The square's slope is twice what came **into it**: `width`.", 12
)
with_border.mistake("17 is the two slopes, 3 and 14, added. Along a chain they multiply.", 17)
with_border.mistake("49 is `ground` itself. The question is how fast it changes.", 49)
with_border.mistake("21 is 3 × `width`. A square's slope is **twice** its input.", 21)
with_border.mistake("36 is 3 × 2 × 6. The square's input is `width`, border and all.", 36)


@predict(
    "value",
    title="A fixed length of fence",
    hints=[
        "`across` reaches `plot` directly, and also by way of `along`. Take the routes in turn.",
        "In a product, the slope for each factor is the other factor. The step `10 - across` has "
        "a slope of −1.",
    ],
    why="The direct route gives `along`, 7. The other gives `across` × −1, or −3. Together: 4.",
)
def two_routes():
    """Ten metres of fence make two sides of a plot. The wider it is, the shorter it must be.
    What is the gradient?"""
    across = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        along = 10 - across
        plot = across * along
    return tape.gradient(plot, across)


two_routes.mistake("That is the direct route alone. `across` also changes `along`.", 7)
two_routes.mistake(
    "10 is 7 + 3. But when `across` grows, `along` **shrinks**: that route's slope is negative.", 10
)
two_routes.mistake("That is the route through `along` alone. Add the direct one.", -3)
two_routes.mistake("−21 is 7 × −3. Those belong to separate routes, so they add.", -21)
two_routes.mistake("21 is `plot` itself. The question is how fast it changes.", answer=21)


@predict(
    "shape",
    title="The shape of a gradient",
    hints=["Which tensor is the source?", "There is one slope for every number in the source."],
    why="Each of the 3 × 2 rates gets its own slope, in the same arrangement as `rates`.",
)
def gradient_shape():
    """Five jobs, three materials, and two things to predict. What shape is the gradient?
    (`tf.ones(shape)` makes a tensor of that shape, full of 1s.)"""
    jobs = tf.ones([5, 3])
    rates = tf.Variable(tf.ones([3, 2]))
    with tf.GradientTape() as tape:
        total = tf.reduce_sum(tf.matmul(jobs, rates))
    return tape.gradient(total, rates)


gradient_shape.mistake("That is the target's shape. A gradient is shaped like its source.", ())
gradient_shape.mistake("That is the shape of the product, half way along. Look at `rates`.", (5, 2))
gradient_shape.mistake("That is the shape of `jobs`. The source here is `rates`.", answer=(5, 3))


def past_jobs(rng):
    jobs = rng.length()
    areas, paid = rng.numbers(jobs, 0.5, 9, step=0.5), rng.numbers(jobs, 0, 40, step=0.5)
    price, fee = rng.number(-2, 6, step=0.25), rng.number(-2, 6, step=0.25)
    kind = rng.pick(["any", "any", "any", "perfect", "any", "costly", "any", "any"])
    if kind == "perfect":
        price, fee = abs(price), abs(fee)
        paid = price * areas + fee
    return {
        "areas": areas,
        "paid": paid * (100 if kind == "costly" else 1),
        "price": as_variable(price),
        "fee": as_variable(fee),
    }


@exercise(
    given=past_jobs,
    assumes=[assume.not_negative("areas", "paid", say="")],
    method=[method.tape()],
    title="How wrong are the quotes?",
    prompt="The builder's quotes, or promised prices, are `price * areas + fee`. `areas` "
    "and `paid` are vectors, "
    "with an entry for each past job. `price` and `fee` are scalar Variables.",
    hints=[
        "Inside the block: work out the quotes, subtract `paid`, square, and add up.",
        "Ask once, with a list of sources: `tape.gradient(loss, [price, fee])`.",
    ],
    why="One walk back reaches every source, and the gradients come in the order that you asked.",
)
def quote_gradients(areas, paid, price, fee):
    """The loss is the sum of the squares of (quote - paid).

    Return its gradients as a list: [for price, for fee].
    """
    with tf.GradientTape() as tape:
        quotes = price * areas + fee
        loss = tf.reduce_sum(tf.square(quotes - paid))
    return tape.gradient(loss, [price, fee])  # a list in, a list out


@quote_gradients.mistake("A tape answers only once. Ask for both together, in a list.")
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(price * areas + fee - paid))
    return [tape.gradient(loss, price), tape.gradient(loss, fee)]


@quote_gradients.mistake(
    "Those are the gradients of the squared total. Square each error first, and add up afterwards."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.square(tf.reduce_sum(price * areas + fee - paid))
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake(
    "Both sources go into **one list**, `[price, fee]`. A third argument means something else."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(price * areas + fee - paid))
    return tape.gradient(loss, price, fee)


@quote_gradients.mistake("The two gradients have changed places. The one for `price` comes first.")
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(price * areas + fee - paid))
    return tape.gradient(loss, [fee, price])


@quote_gradients.mistake(
    "Those are the gradients of the **mean** of the squares. This loss is their sum."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(price * areas + fee - paid))
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake(
    "Those are the gradients of the errors' plain sum. Square each error first."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(price * areas + fee - paid)
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake(
    "Those are the gradients of the errors' sizes. This loss adds their squares."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.abs(price * areas + fee - paid))
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake("Those are the gradients of the squared quotes. Take off `paid` first.")
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(price * areas + fee))
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake(
    "The fee is added before the multiplying, so it grows with the area. A quote is `price * "
    "areas + fee`."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(price * (areas + fee) - paid))
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake(
    "The fee has the wrong sign in your errors. Take the **whole** quote, `price * areas + fee`, "
    "against `paid`."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(paid - price * areas + fee))
    return tape.gradient(loss, [price, fee])


@quote_gradients.mistake(
    "Those are the gradients of the **root** of the sum of the squares. This loss has no root."
)
def _(areas, paid, price, fee):
    with tf.GradientTape() as tape:
        loss = tf.norm(price * areas + fee - paid)
    return tape.gradient(loss, [price, fee])


def noting(question, gradients):
    """`question`, changed to keep each of its answers in the list `gradients`."""

    def ask(*args, **kwargs):
        gradients.append(question(*args, **kwargs))
        return gradients[-1]

    return ask


def as_the_tape_gave_it(answer, **inputs):
    """In a second call, see that nothing is done to a gradient after a tape has given it."""
    result, gradients = answer(*inputs.values()), []
    questions = {
        name: noting(getattr(tf.GradientTape, name), gradients) for name in ("gradient", "jacobian")
    }
    with patch.multiple(tf.GradientTape, **questions), redirect_stdout(io.StringIO()):
        returned = numbers_in(answer(*inputs.values()))
    given = numbers_in(gradients)
    for number in returned if given else []:
        assert np.isclose(given, number).any(), (
            f"You return {number:.6g}, which no tape gave you: part of the working is done by "
            "hand. Record every step, and return the tape's answer as it is."
        )
    return result


def numbers_in(value):
    tensors = [each for each in tf.nest.flatten(value) if isinstance(each, type(tf.constant(0)))]
    return [number for tensor in tensors for number in np.ravel(tensor)]


ALL_ON_TAPE = method.tape("Let a `tf.GradientTape` record every step. Work out no slope by hand.")


@repair(
    given=lambda rng: {"width": as_tensor(length(rng))},
    assumes=[assume.positive("width", say="`width` is one positive number.")],
    method=[ALL_ON_TAPE],
    observe=as_the_tape_gave_it,
    title="A pond in the patio",
    prompt="The pond is a cube, and a lining covers its walls and floor. `width` is a "
    "plain tensor, "
    "not a Variable. There are two things to mend.",
    hints=[
        "How many times is the tape asked? And has it any reason to follow `width`?",
        "Make the tape `persistent=True`, and call `tape.watch(width)` at the start of the block.",
    ],
    why="`watch` decides what gets recorded, and `persistent` how often you may ask about it.",
)
def pond_slopes(width):
    """Return [slope of the water, slope of the lining]."""
    with tf.GradientTape(persistent=True) as tape:  # we ask twice
        tape.watch(width)  # before it is used
        water = width**3
        lining = 5 * width**2
    return [tape.gradient(water, width), tape.gradient(lining, width)]


@pond_slopes.starter
def _(width):
    """Return [slope of the water, slope of the lining]."""
    with tf.GradientTape() as tape:
        water = width**3
        lining = 5 * width**2
    return [tape.gradient(water, width), tape.gradient(lining, width)]


@pond_slopes.mistake(
    "Both answers are `None`: no route to `width` was recorded. It must be watched **first**, "
    "and then used inside the block."
)
def _(width):
    with tf.GradientTape(persistent=True) as tape:
        water = width**3
        lining = 5 * width**2
        tape.watch(width)
    return [tape.gradient(water, width), tape.gradient(lining, width)]


@pond_slopes.mistake(
    "That is the two slopes added, which is what a list of **targets** gives. Ask about each in "
    "turn."
)
def _(width):
    with tf.GradientTape() as tape:
        tape.watch(width)
        water = width**3
        lining = 5 * width**2
    return tape.gradient([water, lining], width)


@pond_slopes.mistake("A tape answers only once, unless you make it with `persistent=True`.")
def _(width):
    with tf.GradientTape() as tape:
        tape.watch(width)
        water = width**3
        lining = 5 * width**2
    return [tape.gradient(water, width), tape.gradient(lining, width)]


@pond_slopes.mistake("Both slopes are right, but the water's comes first.")
def _(width):
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(width)
        water = width**3
        lining = 5 * width**2
    return [tape.gradient(lining, width), tape.gradient(water, width)]


@pond_slopes.mistake(
    "Each number is the two slopes added, which is what a list of **targets** gives. Ask about "
    "each target in turn."
)
def _(width):
    with tf.GradientTape() as tape:
        tape.watch(width)
        both = [width**3, 5 * width**2]
    return tape.gradient(both, [width, width])


@pond_slopes.mistake(
    "That is the two slopes added, in a list. A list of **targets** is summed, so ask about each "
    "in turn."
)
def _(width):
    with tf.GradientTape() as tape:
        tape.watch(width)
        both = [width**3, 5 * width**2]
    return tape.gradient(both, [width])


@pond_slopes.mistake(
    "Those are the water and the lining themselves. Their slopes come from `tape.gradient`."
)
def _(width):
    return [width**3, 5 * width**2]


@repair(
    given=lambda rng: {"across": as_variable(length(rng)), "along": as_tensor(length(rng))},
    assumes=[assume.positive("across", "along", say="Each length is one positive number.")],
    method=[ALL_ON_TAPE],
    observe=as_the_tape_gave_it,
    title="The path from corner to corner",
    prompt="A path runs diagonally across the patio, at 12 coins a metre. Its price comes out "
    "right, but the gradient is `None`. The route is broken in two places.",
    hints=[
        "Go down the table of questions. Which value leaves TensorFlow? Which step is too late?",
        "Take the square root with `tf.sqrt`, and indent the line that works out `price`.",
    ],
    why="One gap anywhere is enough to lose the gradient: every step must be a recorded op.",
)
def path_slope(across, along):
    """Return the slope of the price against the Variable `across`."""
    with tf.GradientTape() as tape:
        squared = across**2 + along**2
        path = tf.sqrt(squared)  # stays in TensorFlow
        price = 12 * path  # inside the block
    return tape.gradient(price, across)


@path_slope.starter
def _(across, along):
    """Return the slope of the price against the Variable `across`."""
    with tf.GradientTape() as tape:
        squared = across**2 + along**2
        path = tf.constant(float(squared) ** 0.5)
    price = 12 * path
    return tape.gradient(price, across)


@path_slope.mistake("That is the slope of the path's length, not of its price.")
def _(across, along):
    with tf.GradientTape() as tape:
        path = tf.sqrt(across**2 + along**2)
    return tape.gradient(path, across)


@path_slope.mistake(
    "That is the slope with no square root taken. `tf.sqrt` takes one that the tape can see."
)
def _(across, along):
    with tf.GradientTape() as tape:
        price = 12 * (across**2 + along**2)
    return tape.gradient(price, across)


@path_slope.mistake("That is the price itself. Its slope comes from `tape.gradient`.")
def _(across, along):
    return 12 * tf.sqrt(across**2 + along**2)


@path_slope.mistake("That is the slope against `along`. The source here is `across`.")
def _(across, along):
    return 12 * along / tf.sqrt(across**2 + along**2)


@path_slope.mistake(
    "That halves the sum of the squares, as `** 1/2` does: the power comes before the division. A "
    "root is `** 0.5`, or `tf.sqrt`."
)
def _(across, along):
    with tf.GradientTape() as tape:
        price = 12 * (across**2 + along**2) / 2
    return tape.gradient(price, across)


@path_slope.mistake("The 12 is under the root. Find the path's length first, and then its price.")
def _(across, along):
    with tf.GradientTape() as tape:
        price = tf.sqrt(12 * (across**2 + along**2))
    return tape.gradient(price, across)


@path_slope.mistake("That takes the root of `across + along`. Pythagoras adds their **squares**.")
def _(across, along):
    with tf.GradientTape() as tape:
        price = 12 * tf.sqrt(across + along)
    return tape.gradient(price, across)


BOTH_FROM_TAPES = "Get both the slope and its slope from tapes."


@exercise(
    given=a_point_on(BENDING),
    assumes=[
        assume.that(lambda f: f in BENDING, "`f` is not a straight line, and `x` holds one float.")
    ],
    method=[method.tape(BOTH_FROM_TAPES), method.nested_tapes(BOTH_FROM_TAPES)],
    observe=on_a_curve,
    title="How sharply does it bend?",
    prompt="A second derivative says how fast the slope is changing. It is far from 0 where a "
    "curve bends sharply.",
    hints=[
        "You need two tapes, one inside the other. The inner one gives the slope.",
        "Ask the inner tape after its own block, but while still inside the outer block.",
    ],
    why="The outer tape records the inner tape's walk back, like any other calculation.",
)
def bend(f, x):
    """Return the second derivative of `f` at the Variable `x`."""
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            y = f(x)
        slope = inner.gradient(y, x)  # recorded by the outer tape
    return outer.gradient(slope, x)


@bend.mistake(
    "That is the first derivative. The second is the gradient of that **slope**, from an outer "
    "tape."
)
def _(f, x):
    with tf.GradientTape() as outer:
        y = f(x)
    return outer.gradient(y, x)


@bend.mistake("That is the slope squared. The slope **of** the slope takes a second tape.")
def _(f, x):
    with tf.GradientTape() as tape:
        y = f(x)
    return tape.gradient(y, x) ** 2


@bend.mistake(
    "That is the slope of `f` applied twice. The second derivative is the slope of the **slope**."
)
def _(f, x):
    with tf.GradientTape() as tape:
        y = f(f(x))
    return tape.gradient(y, x)


@bend.mistake(
    "A tape answers only once, and only about what it recorded. Ask an inner tape for the slope, "
    "and an outer one for the slope of that."
)
def _(f, x):
    with tf.GradientTape() as tape:
        y = f(x)
    slope = tape.gradient(y, x)
    return tape.gradient(slope, x)


def as_tf_gradients_built_it(answer, sides):
    """In a second call, see that right slopes are not finished by hand after `tf.gradients`."""
    result, gradients, tf1 = answer(sides), [], tf.compat.v1
    with (
        patch.object(tf, "gradients", noting(tf.gradients, gradients)),
        patch.object(tf1, "gradients", noting(tf1.gradients, gradients)),
        redirect_stdout(io.StringIO()),
    ):
        returned = answer(sides)
    built = [each for each in tf.nest.flatten(gradients) if tf.is_tensor(each)]
    if built and tf.is_tensor(returned):
        sample = np.array([1.5, 4.0])
        # A graph that cannot run is reported when the check itself runs it.
        with tf1.Session(graph=sides.graph) as session, suppress(tf.errors.OpError, ValueError):
            slopes, given = session.run([returned, built], {sides: sample})
            is_right = np.shape(slopes) == sample.shape and np.allclose(slopes, 10 * sample + 8)
            assert not is_right or any(np.allclose(np.ravel(each), slopes) for each in given), (
                "The slopes are right, but `tf.gradients` gave you only part of them, and the rest "
                "is done by hand. Build the whole cost first, and return its gradient as it is."
            )
    return result


@build_graph(
    given=lambda rng: {"sides": as_placeholder(rng.numbers(rng.length(), 0.25, 9, step=0.25))},
    assumes=[assume.positive("sides", say="`sides` is a vector of positive lengths.")],
    method=[
        method.graph_gradients("Let `tf.gradients` build the slopes. Work out no part by hand.")
    ],
    observe=as_tf_gradients_built_it,
    title="A node for the slope",
    prompt="`sides` is a placeholder for the sides of several patios. Each costs "
    "5 × side² + 8 × side. Build the cost, and then its slopes.",
    hints=[
        "Build the total cost as usual, and give it to `tf.gradients`. No session is needed.",
        "`tf.gradients(total, [sides])` returns a list. You want the tensor inside it.",
    ],
    why="`tf.gradients` only builds nodes. The check runs them in a session, with several feeds.",
)
def slope_node(sides):
    """Return the gradient of the total cost against `sides`."""
    total = tf.reduce_sum(5 * tf.square(sides) + 8 * sides)
    [slopes] = tf.gradients(total, [sides])  # one tensor for each source
    return slopes


@slope_node.mistake(
    "The slopes are right, but in a list: `tf.gradients` returns one even for one source. Take "
    "its first item."
)
def _(sides):
    return tf.gradients(tf.reduce_sum(5 * tf.square(sides) + 8 * sides), [sides])


@slope_node.mistake(
    "`None` means no route, or no `return`. In `tf.gradients` the target comes first, and "
    "must be built from the source, `sides`."
)
def _(sides):
    return tf.gradients(sides, [tf.reduce_sum(5 * tf.square(sides) + 8 * sides)])[0]


@slope_node.mistake("Those are the slopes of the **mean** cost. The total is a sum.")
def _(sides):
    return tf.gradients(tf.reduce_mean(5 * tf.square(sides) + 8 * sides), [sides])[0]


@slope_node.mistake("Those are the slopes of 5 × side² alone. Each patio costs 8 × side as well.")
def _(sides):
    return tf.gradients(5 * tf.square(sides), [sides])[0]


@slope_node.mistake("That squares the 5 too. The cost is 5 × side², so square the side alone.")
def _(sides):
    return tf.gradients(tf.square(5 * sides) + 8 * sides, [sides])[0]


@slope_node.mistake(
    "That is the total cost itself. Return its slopes, which `tf.gradients` builds."
)
def _(sides):
    return tf.reduce_sum(5 * tf.square(sides) + 8 * sides)


@slope_node.mistake(
    "That adds the slopes into one number. Keep a slope for each side: only the **costs** are "
    "added up."
)
def _(sides):
    return tf.reduce_sum(tf.gradients(5 * tf.square(sides) + 8 * sides, [sides])[0])


@slope_node.mistake(
    "That adds up the sides before it squares them. Work out each patio's cost first."
)
def _(sides):
    total = tf.reduce_sum(sides)
    return tf.gradients(5 * tf.square(total) + 8 * total, [sides])[0]
