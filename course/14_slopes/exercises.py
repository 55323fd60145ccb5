import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong


@predict(
    "value",
    title="From one second to four",
    hints=[
        "How far has the board gone after 1 second, and after 4? The difference is the rise.",
        "The rise is 16 − 1 metres. The run is the number of seconds that it took.",
    ],
    why="It covers 15 metres in 3 seconds, which is 5 metres for each second.",
)
def average_speed():
    """What is the skateboard's average speed between 1 second and 4 seconds?"""
    rise = 4**2 - 1**2
    run = 4 - 1
    return rise / run


average_speed.mistake("15 metres is the rise. Divide it by the time that it took.", answer=15)
average_speed.mistake(
    "16 ÷ 4 is the average since the very start. Both the rise and the run begin at 1 second.",
    answer=4,
)
average_speed.mistake("That is run ÷ rise: seconds for each metre. Turn it over.", answer=0.2)
average_speed.mistake("3 seconds is the run. Divide the rise by it.", answer=3)
average_speed.mistake(
    "8 was the average from 3 seconds to 5. Earlier on, the board is slower.", answer=8
)


BY_NUDGING = method.never_calls(
    *method.TAPE_QUESTIONS,
    say="Measure by nudging.",
    seen="TensorFlow was asked for the gradient, which is the next lesson's way.",
)

# They bend gently, so a nudge to the left, to the right or to both sides gives much the same slope.
CURVES = {
    "x**3": lambda x: x**3,
    "1.5 * x**2 - 4 * x": lambda x: 1.5 * x**2 - 4 * x,
    "7 - 2.25 * x": lambda x: 7 - 2.25 * x,
    "x - x**3 / 9": lambda x: x - x**3 / 9,
    "1 / (1 + x**2)": lambda x: 1 / (1 + x**2),
    "x / 70": lambda x: x / 70,
}


def a_coordinate(rng):
    """A whole number comes as an int, as a learner would type it."""
    number = rng.number(-4, 4, step=0.25)
    return int(number) if number.is_integer() else number


def on_a_curve(answer, f, x):
    nudges = set()

    def curve(at):
        if tf.executing_eagerly():
            nudges.update(np.ravel(at).astype(float) - x)
        return CURVES[f](at)

    slope = answer(curve, x)
    if len(nudges) > 1:
        furthest, run = max(map(abs, nudges)), max(nudges) - min(nudges)
        assert np.isclose([furthest, run], 0.001, rtol=0.01).any(), (
            f"You call `f` at a point that is {furthest:.3g} away from `x`. Nudge `x` by 0.001."
        )
    # The tolerance, which must allow for a nudge to either side, would hide this rounding.
    if f == "x / 70" and (tf.is_tensor(slope) or isinstance(slope, float | np.floating)):
        assert not any(
            np.array_equal(np.float32(slope), each) for each in np.float32([0.01, 0.014])
        ), (
            "This line's slope is about 0.01429, and yours is rounded. Keep all the digits: "
            "a gentle slope has few to spare."
        )
    return slope


@exercise(
    given=lambda rng: {"f": rng.pick(list(CURVES)), "x": a_coordinate(rng)},
    method=[BY_NUDGING],
    observe=on_a_curve,
    tolerance=0.01,
    title="A slope meter",
    prompt="In Python a function can be handed to another function. Here `f` might be `distance`, "
    "and then `f(3)` is 9. `slope_at(distance, 3)` should come out close to 6.",
    hints=[
        "Call `f` twice: once at `x`, and once a nudge further on.",
        "The rise is `f(x + 0.001) - f(x)`. Keep the brackets when you divide it by the run.",
    ],
    why="Two values and a division measure the slope of any smooth function, formula unseen.",
)
def slope_at(f, x):
    """Estimate the slope of the function `f` at `x`. Nudge by 0.001."""
    run = 0.001
    rise = f(x + run) - f(x)  # after, minus before
    return rise / run


@slope_at.mistake(
    "That is the rise alone, which is tiny. A slope is the rise **divided by** the run."
)
def _(f, x):
    return f(x + 0.001) - f(x)


@slope_at.mistake(
    "The sign is wrong. The rise is the value at the larger `x`, minus that at the smaller."
)
def _(f, x):
    return (f(x) - f(x + 0.001)) / 0.001


@slope_at.mistake(
    "Only `f(x)` has been divided by the run. Python divides before it subtracts, so put brackets "
    "around the whole rise."
)
def _(f, x):
    return f(x + 0.001) - f(x) / 0.001


@slope_at.mistake(
    "That is the slope of x², whatever `f` is. Call `f`, the function that you were handed."
)
def _(f, x):
    return ((x + 0.001) ** 2 - x**2) / 0.001


@slope_at.mistake(
    "That gives 1 for every curve, as if the output had been nudged. The nudge belongs **inside** "
    "the call: `f(x + 0.001)`."
)
def _(f, x):
    return (f(x) + 0.001 - f(x)) / 0.001


@slope_at.mistake(
    "That is height ÷ position. A slope compares two **changes**, so call `f` at two nearby points."
)
def _(f, x):
    return f(x) / x


@slope_at.mistake(
    "That is twice the slope. If you measure from a nudge below `x` to a nudge above it, the "
    "run is **two** nudges."
)
def _(f, x):
    return (f(x + 0.001) - f(x - 0.001)) / 0.001


@slope_at.mistake("That divides the new height by the run. The rise is the **change** in height.")
def _(f, x):
    return f(x + 0.001) / 0.001


@slope_at.mistake("That divides the rise by the new position. The run is only the nudge, 0.001.")
def _(f, x):
    return (f(x + 0.001) - f(x)) / (x + 0.001)


@slope_at.mistake("That **multiplies** the rise by the run. A slope is the rise divided by it.")
def _(f, x):
    return (f(x + 0.001) - f(x)) * 0.001


@predict(
    "value",
    title="With a push",
    hints=[
        "Take the three pieces one at a time, and add their slopes.",
        "The slope of t² is 2t, that of 3t is 3, and that of 10 is 0. Now put in t = 4.",
    ],
    why="2 × 4 from the ramp, 3 from the push, and nothing from the fixed 10: 11.",
)
def with_a_push():
    """This board starts 10 metres down the ramp, with a push. Use the rules to find its speed at
    4 seconds. (The code measures it, and rounds to a whole number.)"""

    def pushed(t):
        return t**2 + 3 * t + 10

    return round((pushed(4.001) - pushed(4)) / 0.001)


with_a_push.mistake("38 is where the board is. Its speed is the slope there.", answer=38)
with_a_push.mistake("The 10 never changes, so it adds nothing to the slope.", answer=21)
with_a_push.mistake("The slope of 3t is just 3, whatever t is.", answer=20)
with_a_push.mistake("That is the slope of t² alone. The push, 3t, has a slope too.", answer=8)
with_a_push.mistake("38 ÷ 4 is position ÷ time. A slope compares two **changes**.", answer=9.5)


which_way_down = choice(
    "A skate bowl is hidden behind a fence. You are told only that at x = 2 its slope is −3. "
    "What do you know?",
    wrong(
        "At x = 2 the bowl is 3 below the ground.",
        "That would be its height. A slope tells you how the height changes, not what it is.",
    ),
    wrong(
        "A little to the left of x = 2, it is lower.",
        "A negative slope falls as you go right, so it climbs as you go left.",
    ),
    right(
        "A little to the right of x = 2, it is lower.",
        "A nudge of 0.01 changes the height by about −3 × 0.01. To go down, move against the "
        "slope's sign.",
    ),
    wrong(
        "The bottom is 3 to the right, at x = 5.",
        "A slope describes one spot. It says which way is down, but not how far off the bottom is.",
    ),
    title="Which way is down?",
    hints=[
        "In the picture above, move the point until the slope is −3, and look at the tangent.",
        "The rise is about slope × run. What is its sign for a small, positive run?",
    ],
)


@predict(
    "value",
    title="A sandbank",
    hints=[
        "North is held at 5, so write 5 wherever `north` appears.",
        "That leaves 5 × east² + 25. What is its slope when east is 3?",
    ],
    why="With north fixed at 5 the height is 5 × east² + 25, and its slope is 5 × 2 × 3 = 30.",
)
def sandbank_slope():
    """What is this sandbank's partial derivative along `east`, at 3 east and 5 north?"""

    def bank(east, north):
        return north * east**2 + north**2

    return round((bank(3.001, 5) - bank(3, 5)) / 0.001)


sandbank_slope.mistake("North is held still, but it is still 5, and it multiplies east².", answer=6)
sandbank_slope.mistake("north² does not change when you walk east, so its slope is 0.", answer=40)
sandbank_slope.mistake("That is the slope going north. Nudge `east` instead.", answer=19)
sandbank_slope.mistake("70 is the height there. The question is how fast it changes.", answer=70)
sandbank_slope.mistake("The 25 is a fixed number, so its slope is 0.", answer=55)


DUNES = {
    "east**2 + 3 * north": lambda east, north: east**2 + 3 * north,
    "east * north - 2 * east": lambda east, north: east * north - 2 * east,
    "12 - 0.75 * east**2 - north**2": lambda east, north: 12 - 0.75 * east**2 - north**2,
    "(east + north)**2 / 2": lambda east, north: (east + north) ** 2 / 2,
    "north * east**2 / 4": lambda east, north: north * east**2 / 4,
    "(east**3 - north**3) / 9": lambda east, north: (east**3 - north**3) / 9,
}


def on_a_dune(answer, f, east, north):
    spots = set()

    def dune(east, north):
        if tf.executing_eagerly():
            spots.update(np.broadcast(np.asarray(east, float), np.asarray(north, float)))
        return DUNES[f](east, north)

    slopes = answer(dune, east, north)
    for x, y in sorted(spots):
        assert max(abs(x - east), abs(y - north)) < 0.25, (
            f"You call `f({x:g}, {y:g})`, which is more than a small nudge away from "
            f"({east:g}, {north:g}). Each call takes `east` and then `north`, nudged by 0.001 "
            "or not at all."
        )
    assert len(spots) != 2 or (east, north) in spots, (
        f"You call `f` at only two spots, and never at ({east:g}, {north:g}) itself. Both rises "
        "start from the height that `f` gives there."
    )
    return slopes


@repair(
    given=lambda rng: {
        "f": rng.pick(list(DUNES)),
        "east": a_coordinate(rng),
        "north": a_coordinate(rng),
    },
    method=[BY_NUDGING],
    observe=on_a_dune,
    match="values",
    tolerance=0.02,
    title="One nudge at a time",
    prompt="The first slope is right, but the second is too large. Find out why.",
    hints=[
        "Where are you standing when the second measurement is made?",
        "`east` has been nudged and never put back, so the second rise includes the first.",
    ],
    why="Each partial derivative starts from the same spot, and moves one input only.",
)
def both_slopes(f, east, north):
    """Return the slopes of f(east, north): [eastward, northward]."""
    here = f(east, north)
    # Nudge inside each call, so that east and north stay as they were.
    first = (f(east + 0.001, north) - here) / 0.001
    second = (f(east, north + 0.001) - here) / 0.001
    return [first, second]


@both_slopes.starter
def _(f, east, north):
    """Return the slopes of f(east, north): [eastward, northward]."""
    here = f(east, north)
    east = east + 0.001
    first = (f(east, north) - here) / 0.001
    north = north + 0.001
    second = (f(east, north) - here) / 0.001
    return [first, second]


@both_slopes.mistake("Both slopes are right, but the one going east comes first.")
def _(f, east, north):
    here = f(east, north)
    return [(f(east, north + 0.001) - here) / 0.001, (f(east + 0.001, north) - here) / 0.001]


@both_slopes.mistake(
    "Each number is the two slopes added together, as when both inputs move. Each measurement "
    "must move one input only."
)
def _(f, east, north):
    both = (f(east + 0.001, north + 0.001) - f(east, north)) / 0.001
    return [both, both]


@both_slopes.mistake(
    "The second number is still the two slopes added together. Between its two heights, only "
    "`north` should move."
)
def _(f, east, north):
    here = f(east, north)
    first = (f(east + 0.001, north) - here) / 0.001
    return [first, (f(east + 0.001, north + 0.001) - here) / 0.001]


@both_slopes.mistake("Those are the two rises. Divide each by the run to get a slope.")
def _(f, east, north):
    here = f(east, north)
    return [f(east + 0.001, north) - here, f(east, north + 0.001) - here]


@both_slopes.mistake(
    "The second number is the northward slope **less** the eastward one. Its two heights must "
    "have the same `east`."
)
def _(f, east, north):
    here, eastward = f(east, north), f(east + 0.001, north)
    return [(eastward - here) / 0.001, (f(east, north + 0.001) - eastward) / 0.001]


@both_slopes.mistake("Both numbers are the eastward slope. The second should be the northward one.")
def _(f, east, north):
    first = (f(east + 0.001, north) - f(east, north)) / 0.001
    return [first, first]


@both_slopes.mistake(
    "Only the starting height has been divided by the run. Python divides before it "
    "subtracts, so put brackets around each rise."
)
def _(f, east, north):
    here = f(east, north)
    return [f(east + 0.001, north) - here / 0.001, f(east, north + 0.001) - here / 0.001]


@both_slopes.mistake("Both numbers are the northward slope. The first should be the eastward one.")
def _(f, east, north):
    return [(f(east, north + 0.001) - f(east, north)) / 0.001] * 2


@both_slopes.mistake(
    "The second number has the wrong sign. Its rise is the height further north, minus the height "
    "further south."
)
def _(f, east, north):
    here = f(east, north)
    return [(f(east + 0.001, north) - here) / 0.001, (here - f(east, north + 0.001)) / 0.001]


def two_arrows(rng):
    """Mostly east and north, as on the island. Some are much shorter than 1."""
    size = rng.pick([2, 2, 3, 2, 7, 1])
    scales = rng.permutation(rng.pick([[1, 1], [1, 1], [1, 1 / 64], [1, 16]]))
    return [scale * rng.numbers(size, -9, 9, step=0.5) for scale in scales]


def a_lighthouse(rng):
    gradient, direction = two_arrows(rng)
    return {"gradient": gradient, "direction": direction}


@exercise(
    given=a_lighthouse,
    assumes=[
        assume.that(
            lambda direction: direction.any(),
            "The two vectors have equally many parts, and `direction` is not all zeros.",
        )
    ],
    method=[method.in_tensorflow()],
    title="Towards the lighthouse",
    prompt="A lighthouse 8 km east and 6 km north of you lies in the direction `[8, 6]`. A slope "
    "is the rise for a run of **1**, and that arrow has length 10. With the gradient `[3, 4]`, the "
    "slope that way is 4.8. Write a function that works for any gradient and direction, with any "
    "number of parts.",
    hints=[
        "Shrink the direction to length 1 first, by dividing it by its own length.",
        "Its length is `tf.sqrt(tf.reduce_sum(direction ** 2))`. Then multiply by the gradient, "
        "and add up.",
    ],
    why="Each part of a step of length 1 earns its own partial derivative, and the rises add up.",
)
def slope_towards(gradient, direction):
    """Both are vectors. Return the slope that way, as a scalar tensor."""
    length = tf.sqrt(tf.reduce_sum(direction**2))  # Pythagoras
    step = direction / length  # the same way, but of length 1
    return tf.reduce_sum(step * gradient)


@slope_towards.mistake(
    "That is the rise along the whole arrow. Divide by the arrow's length to get a slope."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient)


@slope_towards.mistake("Those are the rises for each part of the step. Add them together.")
def _(gradient, direction):
    return direction / tf.sqrt(tf.reduce_sum(direction**2)) * gradient


@slope_towards.mistake(
    "That divides by the length **squared**. Divide just once by the length, which is the "
    "`tf.sqrt` of the sum of the squares."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / tf.reduce_sum(direction**2)


@slope_towards.mistake(
    "That divides by the sum of the arrow's parts. An arrow's length comes from Pythagoras."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / tf.reduce_sum(direction)


@slope_towards.mistake(
    "It is the **direction** that must have length 1. The gradient's length is the steepness: "
    "keep it."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / tf.sqrt(tf.reduce_sum(gradient**2))


@slope_towards.mistake("Not every arrow has length 10. Work the length out from `direction`.")
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / 10


@slope_towards.mistake(
    "That divides by the way round the corner. An arrow's length comes from Pythagoras."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / tf.reduce_sum(tf.abs(direction))


@slope_towards.mistake(
    "That shrinks the gradient to length 1 as well. Its length is the steepness: keep it."
)
def _(gradient, direction):
    return tf.reduce_sum(direction / tf.norm(direction) * gradient / tf.norm(gradient))


@slope_towards.mistake("That is the slope the **steepest** way. Use `direction` too.")
def _(gradient, direction):
    return tf.norm(gradient)


@slope_towards.mistake(
    "That divides by **half the sum** of the squares, as `** 1/2` does. A root is `** 0.5`, or "
    "`tf.sqrt`."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / (tf.reduce_sum(direction**2) / 2)


@slope_towards.mistake("That is the **mean** of the rises for each part of the step. Add them up.")
def _(gradient, direction):
    return tf.reduce_mean(direction / tf.norm(direction) * gradient)


@slope_towards.mistake(
    "An arrow shorter than 1 is left as it is. It must be stretched to length 1."
)
def _(gradient, direction):
    return tf.reduce_sum(direction * gradient) / tf.maximum(tf.norm(direction), 1.0)


three_dials = choice(
    "Gradients are not only for hills. The boat's radio has three dials, and the gradient of its "
    "noise, dial by dial, is `[2, -9, 0]`. You may turn one dial a tiny bit. Which turn cuts the "
    "noise most?",
    wrong("The first dial, down.", "That helps, by 2 for each unit. Another dial does far more."),
    right(
        "The second dial, up.",
        "Its slope is the largest in size, and negative: as the dial goes up, the noise goes down.",
    ),
    wrong(
        "The second dial, down.",
        "The right dial. But a slope of −9 means that turning it **up** lowers the noise.",
    ),
    wrong(
        "The third dial, either way.", "A slope of 0 means that a tiny turn does almost nothing."
    ),
    title="Three dials",
    hints=[
        "Each number is the change in noise for each unit that its dial is turned up.",
        "The size of a slope picks the dial, and its sign picks the way to turn.",
    ],
)


def a_hillside(rng):
    position, gradient = two_arrows(rng)
    return {"position": position, "gradient": gradient, "stride": rng.number(0.25, 3, step=0.25)}


@exercise(
    given=a_hillside,
    assumes=[
        assume.that(
            lambda gradient: gradient.any(), "The ground is not level: `gradient` is not all zeros."
        )
    ],
    match="values",
    method=[method.in_tensorflow()],
    title="Down to the boat",
    hints=[
        "The gradient points up. Which arrow points down, and how do you give it length 1?",
        "Divide the gradient by its length, multiply by `stride`, and subtract that from "
        "`position`.",
    ],
    why="Minus the gradient is the steepest way down. Repeat this step, and you have nearly "
    "invented the way that neural networks learn.",
)
def step_down(position, gradient, stride):
    """Walk a distance of `stride` the steepest way down.

    `position` and `gradient` are vectors, with any number of parts. Return the new position.
    """
    uphill = gradient / tf.sqrt(tf.reduce_sum(gradient**2))  # length 1
    return position - stride * uphill  # minus, to go down


@step_down.mistake("You are climbing. The gradient points **up**, so check your signs.")
def _(position, gradient, stride):
    return position + stride * gradient / tf.sqrt(tf.reduce_sum(gradient**2))


@step_down.mistake(
    "The right way, but the wrong distance. The step should be `stride` long, whatever the "
    "gradient's own length."
)
def _(position, gradient, stride):
    return position - stride * gradient


@step_down.mistake("That is the step itself. Add it to `position` to see where you arrive.")
def _(position, gradient, stride):
    return -stride * gradient / tf.sqrt(tf.reduce_sum(gradient**2))


@step_down.mistake(
    "That takes `stride` off every part, whatever the slope. The way down comes from `gradient`."
)
def _(position, gradient, stride):
    return position - stride


@step_down.mistake("That climbs, and by the wrong distance. Go `stride` **against** the gradient.")
def _(position, gradient, stride):
    return position + stride * gradient


@step_down.mistake(
    "That divides by the gradient's length **squared**. Divide just once by the length, which "
    "is the `tf.sqrt` of the sum of the squares."
)
def _(position, gradient, stride):
    return position - stride * gradient / tf.reduce_sum(gradient**2)


@step_down.mistake(
    "That walks `stride` round the corner, so less in a straight line. An arrow's length comes "
    "from Pythagoras."
)
def _(position, gradient, stride):
    return position - stride * gradient / tf.reduce_sum(tf.abs(gradient))


@step_down.mistake("That always walks a distance of 1. Multiply the step by `stride`.")
def _(position, gradient, stride):
    return position - gradient / tf.norm(gradient)


@step_down.mistake(
    "That moves each part by a whole `stride`. Share the step out as the gradient does: divide "
    "the gradient by its length."
)
def _(position, gradient, stride):
    return position - stride * tf.sign(gradient)


@step_down.mistake(
    "That divides each part of the gradient by its **own** size. The length is one number for "
    "the whole arrow: the root of the sum of the squares."
)
def _(position, gradient, stride):
    return position - stride * gradient / tf.sqrt(gradient**2)


@step_down.mistake(
    "That divides by the sum of the gradient's parts. An arrow's length comes from Pythagoras."
)
def _(position, gradient, stride):
    return position - stride * gradient / tf.reduce_sum(gradient)


@step_down.mistake(
    "On gentle ground, the step is too short. A gradient shorter than 1 must be stretched to "
    "length 1."
)
def _(position, gradient, stride):
    return position - stride * gradient / tf.maximum(tf.norm(gradient), 1.0)
