import numpy as np

from tutorlib import tf
from tutorlib.exercises import (
    as_numpy,
    as_tensor,
    assume,
    choice,
    exercise,
    method,
    predict,
    repair,
    right,
    wrong,
)

NO_LOOP = "Work on the whole tensor in TensorFlow, with no loop."
ALL_AT_ONCE = [method.in_tensorflow(NO_LOOP), method.no_loop(NO_LOOP)]


@predict(
    "dtype",
    title="Four weights",
    hints=[
        "All four values must share one dtype. Which of them is the hardest to store?",
        "An integer dtype would lose the .5. What does TensorFlow choose for floats?",
    ],
    why="One float is enough to make them all floats, and TensorFlow's usual float has 32 bits.",
)
def mixed_weights():
    """What is the dtype of this tensor?"""
    return tf.constant([18, 11, 97.5, 21])


mixed_weights.mistake(
    "`int32` has no way to hold 97.5, however many of the other values are whole.",
    answer=tf.int32,
)
mixed_weights.mistake(
    "A float, yes. But TensorFlow chooses the same size as it did for `grams`.", answer=tf.float64
)
mixed_weights.mistake(
    "An integer dtype has no way to hold 97.5, however many bits it has.", answer=tf.int64
)
mixed_weights.mistake(
    "A float, yes. But TensorFlow does not look for the smallest that will do: it chooses the "
    "same size as it did for `grams`.",
    answer=tf.float16,
)


@predict(
    "value",
    title="A darker pixel",
    hints=[
        "`uint8` has no negative numbers. Counting down, what comes after 0?",
        "One below 0 is 255. You need to go ten below.",
    ],
    why="The count wraps round in both directions, so −10 lands on −10 + 256. Nearly black has "
    "become nearly white.",
)
def darker_pixel():
    """This time we darken a pixel. What number comes out?"""
    pixel = tf.constant(20, dtype=tf.uint8)
    return pixel - 30


darker_pixel.mistake("The result is still `uint8`, which has no negative numbers.", answer=-10)
darker_pixel.mistake("Stopping at black would be kind, but integers wrap round.", answer=0)
darker_pixel.mistake(
    "Wrong by one. There are 256 values, counting 0, so −1 lands on 255.", answer=245
)
darker_pixel.mistake("The minus sign is not just dropped. Below 0 comes 255.", answer=10)
darker_pixel.mistake(
    "It does wrap round, but 255 is only one below 0. You need to go ten below.", answer=255
)
darker_pixel.mistake("That adds 30. The last line takes 30 away.", answer=50)
darker_pixel.mistake(
    "Wrong by one. −1 lands on 255, so count nine more down from there.", answer=247
)


visitor_counter = choice(
    "All the feeders in the country add their visits to one counter, 1 at a time. It will reach "
    "about 50 million, and it must be exact. Which dtype should it have?",
    wrong("`tf.uint8`", "Counts are never negative, true. But it wraps round after 255."),
    wrong("`tf.int16`", "It is exact only as far as 32,767, and then it wraps round."),
    wrong(
        "`tf.float32`",
        "It can hold far larger numbers, but not all of them. At 16,777,216, adding 1 rounds back "
        "to where it was, and the counter stops.",
    ),
    right("`tf.int32`", "It holds every whole number up to a little over 2 billion, exactly."),
    title="The national count",
    hints=[
        "Type 50000001 into **One number, every dtype**, above.",
        "Being able to reach a number is not enough. Look for the word **exact**.",
    ],
)


@predict(
    "value",
    title="There and back",
    hints=[
        "Work out `whole` first. A cast to an integer cuts off the fraction.",
        "The second cast sees only `whole`. It cannot know what was cut off.",
    ],
    why="The first cast cuts towards zero, to 2, 0 and −3. What it threw away is gone for ever.",
)
def there_and_back():
    """These are changes in weight. What does the last line give? Answer with a list."""
    changes = tf.constant([2.8, 0.4, -3.7])
    whole = tf.cast(changes, tf.int32)
    return tf.cast(whole, tf.float32)


there_and_back.mistake(
    "`whole` holds only integers, so casting back has no fractions to restore.",
    answer=[2.8, 0.4, -3.7],
)
there_and_back.mistake("That is rounding. A cast just cuts the fraction off.", answer=[3, 0, -4])
there_and_back.mistake(
    "Nearly. Cutting the .7 off −3.7 moves it towards zero, not down.", answer=[2, 0, -4]
)
there_and_back.mistake("A cast never rounds 2.8 up. It cuts the fraction off.", answer=[3, 0, -3])


def some_weights(rng):
    shape = rng.shape(1, 1, 2)
    heaviest = rng.pick([99, 99, 99, 3, 900, 70_000])
    fractions = rng.choice([0, 0.1, 0.3, 0.49, 0.51, 0.7, 0.9], shape)
    return {"weights": rng.numbers(shape, 0, heaviest) + fractions}


@exercise(
    given=some_weights,
    assumes=[
        assume.not_negative("weights", say=""),
        assume.that(lambda weights: (weights % 1 != 0.5).all(), "No weight ends in exactly .5."),
    ],
    method=ALL_AT_ONCE,
    title="To the nearest gram",
    hints=[
        "A cast alone would turn 18.9 into 18. Something must happen first.",
        "`tf.round` gives whole numbers, but leaves the dtype as it was.",
    ],
    why="`tf.round` changes the values and `tf.cast` changes the dtype. Rounding first leaves no "
    "fraction for the cast to cut off.",
)
def whole_grams(weights):
    """Return each float32 weight to the nearest gram, as int32."""
    rounded = tf.round(weights)  # 18.9 becomes 19.0, which is still a float
    return tf.cast(rounded, tf.int32)


@whole_grams.mistake(
    "The fractions have been cut off, so 18.9 would become 18. Each weight must go to the "
    "**nearest** gram before a cast to integers drops its fraction."
)
def _(weights):
    return tf.cast(weights, tf.int32)


@whole_grams.mistake(
    "The values are right, but 19.0 is still a float. The tensor that you return must be `int32`."
)
def _(weights):
    return tf.round(weights)


@whole_grams.mistake(
    "That always rounds up, so 18.1 would become 19. `tf.round` goes to the nearest."
)
def _(weights):
    return tf.cast(tf.math.ceil(weights), tf.int32)


@whole_grams.mistake("The values are right, but they have 64 bits. Cast to `tf.int32`.")
def _(weights):
    return tf.cast(tf.round(weights), tf.int64)


@whole_grams.mistake(
    "`dtype=` cannot change the dtype of something that is a tensor already. Use `tf.cast`."
)
def _(weights):
    return tf.constant(tf.round(weights), dtype=tf.int32)


@whole_grams.mistake(
    "Weights above 32,767 have wrapped round, as they do in `int16`. Go straight to `int32`."
)
def _(weights):
    return tf.cast(tf.cast(tf.cast(tf.round(weights), tf.int32), tf.int16), tf.int32)


@whole_grams.mistake(
    "That gives the next whole gram above each weight, so 18.1 would become 19. Go to the "
    "**nearest** gram."
)
def _(weights):
    return tf.cast(weights, tf.int32) + 1


@repair(
    given=lambda rng: {
        "scale": as_numpy(rng.numbers(rng.shape(1, 1, 2), 240, 340, step=0.1)),
        "feeder": as_tensor(rng.number(200, 250, step=0.25)),
    },
    assumes=[assume.not_negative("scale", "feeder", say="")],
    method=[method.in_tensorflow("Do the subtraction in TensorFlow.")],
    title="The bird alone",
    prompt="The scale weighs the bird and the feeder together. Run this, read the error, "
    "and mend it.",
    hints=[
        "The message mentions a `double`. Which of the two came from NumPy?",
        "`tf.constant` takes `dtype=`, or you can `tf.cast` afterwards.",
    ],
    why="The array was `float64`. Converting data to `float32` as it comes in keeps everything "
    "after that in one dtype.",
)
def bird_alone(scale, feeder):
    """`scale` is a NumPy array and `feeder` is a float32 tensor.

    Return the scale's readings minus the feeder, as a float32 tensor.
    """
    # Without dtype=, the tensor would keep NumPy's float64.
    return tf.constant(scale, dtype=tf.float32) - feeder


@bird_alone.starter
def _(scale, feeder):
    """`scale` is a NumPy array and `feeder` is a float32 tensor.

    Return the scale's readings minus the feeder, as a float32 tensor.
    """
    return tf.constant(scale) - feeder


@bird_alone.mistake(
    "The values are right, but they are `float64`, and the next calculation will have the same "
    "trouble. Both sides should be `float32` when you subtract."
)
def _(scale, feeder):
    return tf.constant(scale) - tf.cast(feeder, tf.float64)


@bird_alone.mistake(
    "The values are right, but they are in a NumPy array. Return a `float32` tensor, from a "
    "subtraction done in TensorFlow."
)
def _(scale, feeder):
    return scale - feeder.numpy()


@bird_alone.mistake(
    "The subtraction still meets `float64` on one side and `float32` on the other. Make `scale` "
    "a `float32` tensor **before** you subtract."
)
def _(scale, feeder):
    return tf.constant(scale, dtype=tf.float64) - feeder


@bird_alone.mistake(
    "`scale` is still `float64` when the subtraction happens. `tf.cast` returns a new tensor, and "
    "that is the one to subtract from."
)
def _(scale, feeder):
    return tf.cast(tf.constant(scale) - feeder, tf.float32)


@bird_alone.mistake(
    "`tf.convert_to_tensor` keeps NumPy's `float64` too, unless you ask for `float32`."
)
def _(scale, feeder):
    return tf.convert_to_tensor(scale) - feeder


@bird_alone.mistake(
    "The fractions of the scale's readings have been lost. Go straight to `float32`."
)
def _(scale, feeder):
    return tf.cast(tf.cast(scale, tf.int32), tf.float32) - feeder


@bird_alone.mistake(
    "The scale's readings have lost digits, as they do in `float16`. Go straight to `float32`."
)
def _(scale, feeder):
    return tf.cast(tf.cast(scale, tf.float16), tf.float32) - feeder


BIRDS = [
    "mésange",
    "blackbird",
    "Blue Tit",
    "wren",
    "麻雀",
    "Cetti's warbler",
    "étourneau",
    "bulbul",
]


def a_flock(rng):
    names = np.resize(rng.permutation(BIRDS), rng.length(large=12)).tolist()
    position = rng.number(0, len(names) - 1)
    names[position] = rng.pick(BIRDS)
    return {"names": as_tensor(names, tf.string), "position": position}


@exercise(
    given=a_flock,
    match="exact",
    title="A name tag",
    hints=[
        "There are three steps: pick one value, get it out of the tensor, and make it text.",
        "`names[position].numpy()` gives bytes, and bytes have a method that makes a `str`.",
    ],
    why="Indexing gives a scalar tensor, `.numpy()` gives its bytes, and `.decode()` reads them as "
    "text, accents and all.",
)
def name_tag(names, position):
    """Return the string at `position` in a vector, as a Python str."""
    # tensor → bytes → str
    return names[position].numpy().decode()


@name_tag.mistake("That is the right name, but it is still inside a tensor. Get its value out.")
def _(names, position):
    return names[position]


@name_tag.mistake(
    "Those are bytes: see the `b` in front. Return the text that decoding them gives."
)
def _(names, position):
    return names[position].numpy()


@name_tag.mistake("That text only describes the bytes, `b` and quotes included. Use `.decode()`.")
def _(names, position):
    return str(names[position].numpy())


@name_tag.mistake("A tensor can't decode, but the bytes inside it can. Call `.numpy()` first.")
def _(names, position):
    return names[position].decode()


@name_tag.mistake(
    "Plain letters come out right, but any other, such as `é`, is left as the codes of its bytes. "
    "Use `.decode()`."
)
def _(names, position):
    return str(names[position].numpy())[2:-1]


@name_tag.mistake("That is the name before the one asked for. Positions count from 0 already.")
def _(names, position):
    return names[position - 1].numpy().decode()


@name_tag.mistake(
    "A letter such as `é` takes several bytes, and each has been read as a letter of its own. "
    "`.decode()`, with nothing in the brackets, reads them together."
)
def _(names, position):
    return names[position].numpy().decode("latin-1")


@name_tag.mistake(
    "Every letter that is not plain English has been dropped. `.decode()`, with nothing in the "
    "brackets, keeps them."
)
def _(names, position):
    return names[position].numpy().decode("ascii", "ignore")


@name_tag.mistake("That is the name after the one asked for. Use `position` as it is.")
def _(names, position):
    return names[position + 1].numpy().decode()


def a_photo(rng):
    amount = rng.pick([100, 60, 1, 200, 0, 255, 128, 30])
    photo = rng.numbers(rng.shape(2, 2, 3), 0, 255)
    # One pixel lands on 255, or just to one side of it.
    photo.flat[-1] = np.clip(255 - amount + rng.pick([1, 0, -1]), 0, 255)
    return {"photo": as_tensor(photo, tf.uint8), "amount": amount}


@exercise(
    given=a_photo,
    assumes=[assume.that(lambda amount: amount <= 255)],
    method=ALL_AT_ONCE,
    title="Brighten without wrapping",
    hints=[
        "Once 300 has wrapped round to 44, it is too late to cap it. Make room before you add.",
        "There are four steps: cast to a larger dtype, add, cap at 255, and cast back.",
    ],
    why="`int32` has room for the sum. After the cap, every value fits in `uint8` again, so the "
    "cast back loses nothing.",
)
def brighten_safely(photo, amount):
    """`photo` is uint8, and `amount` is a Python int from 0 to 255.

    Add `amount` to every pixel, going no higher than 255. Return uint8.
    """
    roomy = tf.cast(photo, tf.int32) + amount  # 300 stays 300
    capped = tf.minimum(roomy, 255)
    return tf.cast(capped, tf.uint8)


@brighten_safely.mistake(
    "The bright pixels have wrapped round. A sum above 255 must never be held in `uint8`: it needs "
    "a larger dtype until it has been capped."
)
def _(photo, amount):
    return tf.minimum(photo + amount, 255)


@brighten_safely.mistake("The values are right. The photo that you return must be `uint8` again.")
def _(photo, amount):
    return tf.minimum(tf.cast(photo, tf.int32) + amount, 255)


@brighten_safely.mistake(
    "Python's `min` wants one yes or no, and there is one for each pixel. `tf.minimum` works on "
    "every pixel."
)
def _(photo, amount):
    return min(tf.cast(photo, tf.int32) + amount, 255)


@brighten_safely.mistake("`int8` has no more room than `uint8`: it stops at 127. Use more bits.")
def _(photo, amount):
    return tf.cast(tf.minimum(tf.cast(photo, tf.int8) + amount, 255), tf.uint8)


@brighten_safely.mistake(
    "Every pixel has been raised to 255 or more before going back to `uint8`. Only sums **above** "
    "255 should become 255, which is what `tf.minimum` does."
)
def _(photo, amount):
    return tf.cast(tf.maximum(tf.cast(photo, tf.int32) + amount, 255), tf.uint8)


@brighten_safely.mistake("That caps at 256, which wraps round to 0. The brightest `uint8` is 255.")
def _(photo, amount):
    return tf.cast(tf.minimum(tf.cast(photo, tf.int32) + amount, 256), tf.uint8)


@brighten_safely.mistake("That stops at 254. A pixel may go all the way to 255.")
def _(photo, amount):
    return tf.cast(tf.minimum(tf.cast(photo, tf.int32) + amount, 254), tf.uint8)


@brighten_safely.mistake(
    "The pixels that would pass 255 are left as they were. They should become 255."
)
def _(photo, amount):
    return tf.where(photo <= 255 - amount, photo + amount, photo)
