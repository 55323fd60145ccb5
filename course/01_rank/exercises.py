import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_tensor, choice, exercise, predict, repair, right, wrong


def temperatures(rng, shape):
    return rng.numbers(shape, -9, 30, step=0.25)


def lists_called(*names):
    def given(rng):
        days = temperatures(rng, (len(names), rng.length()))
        return dict(zip(names, days.tolist(), strict=True))

    return given


@predict(
    "rank",
    title="Five days of rain",
    hints=[
        "How many questions would you have to ask to find one of these numbers?",
        '"Which day?" is enough. The rank is the number of questions, not of answers.',
    ],
    why="A plain list has one axis, however long it is. This is a vector.",
)
def rainfall_rank():
    """The rain meter gives one number a day, in millimetres. What is the rank of this tensor?"""
    return tf.constant([0.0, 4.5, 12.0, 0.5, 0.0])


rainfall_rank.mistake(
    "5 is how many values there are. The rank counts axes, and all five lie along the same one.",
    answer=5,
)
rainfall_rank.mistake(
    "Rank 2 takes a list of **lists**, with rows and columns. This is a list of numbers.", answer=2
)
rainfall_rank.mistake(
    "Rank 0 is a lone value. This list has one axis, even though that is **called** axis 0.",
    answer=0,
)


network_rank = choice(
    "A national network has 40 stations. Each takes a reading every hour, 24 a day, for 7 days. "
    "You keep them in a tensor, to be looked up by station, day and hour. What is its rank?",
    wrong("2", "A table would do for one station: days by hours. You must also say which station."),
    right("3", "Which station, which day, which hour: three questions, so three axes."),
    wrong("4", "The temperature is the value you find, so it does not need an axis of its own."),
    wrong("6,720", "That is 40 × 7 × 24, the number of readings. The rank is the number of axes."),
    title="A whole network",
    hints=[
        "Imagine telephoning the network to ask for one reading. What must you tell them?",
        "Each thing you must tell them is one axis. How long the axes are does not matter.",
    ],
)


tensor_or_matrix = choice(
    'A friend says, "Tensor is only a clever word for matrix." Which reply is true?',
    wrong(
        "Yes, the two words mean the same.",
        "`noon` and `stations` are both tensors, and neither is a table of rows and columns.",
    ),
    wrong(
        "No, a tensor has at least three axes, and a matrix has two.",
        "Look at what `noon` printed: it calls itself a `tf.Tensor`, and it has no axes at all.",
    ),
    wrong(
        "No, a matrix is a tensor with as many rows as columns.",
        "`roof` has 2 rows and 3 columns, and it is a matrix. Only the number of axes matters.",
    ),
    right(
        "No, a matrix is a tensor of rank 2, and tensors come in other ranks too.",
        "Every matrix is a tensor, as every square is a rectangle. So are scalars and vectors.",
    ),
    title="Tensor or matrix?",
    hints=[
        "Which of `noon`, `monday`, `roof` and `stations` are tensors?",
        "All four are. Now find each of them in the table of names.",
    ],
)


@predict(
    "rank",
    title="Two wind speeds",
    hints=[
        "Start at the left, and stop as soon as you reach a number.",
        "Count only the `[` that come before 31.",
    ],
    why="Four brackets open before the 31. Three of the four axes have length 1, but they count.",
)
def gust_rank():
    """A wind meter sends its two highest speeds, inside many brackets. What is the rank?"""
    return tf.constant([[[[31]], [[44]]]])


gust_rank.mistake(
    "The line has 6 `[` in all, but some stand side by side, not one inside another. Stop "
    "counting at the first number.",
    answer=6,
)
gust_rank.mistake(
    "There are two values, but the rank is how deep they lie. Count the brackets before the 31.",
    answer=2,
)
gust_rank.mistake(
    "Two numbers would fit in a vector, but TensorFlow keeps every level of brackets you give it, "
    "even around a single item.",
    answer=1,
)
gust_rank.mistake(
    "Each pair of brackets around a number is an axis, even the pair that holds only `31`. Count "
    "every `[` before the 31.",
    answer=3,
)
gust_rank.mistake("One too many. Only four brackets are open when you reach the 31.", answer=5)


@repair(
    given=lists_called("first", "second"),
    match="any dtype",
    title="Two days, one table",
    prompt="Run both cells as they are, and read the error. `tf.constant` has taken the second "
    "list for its second argument, which is meant to be a dtype. Mend it.",
    hints=[
        "How many arguments is `tf.constant` being given? All the values must be in one.",
        "`first` and `second` are lists already. Put one more list around the two of them.",
    ],
    why="Each day brings its own brackets, so one outer pair makes a list of lists: rank 2.",
)
def two_days(first, second):
    """Given two Python lists, return a matrix with a row for each."""
    # The outer list is axis 0, the days. The lists inside it are axis 1.
    return tf.constant([first, second])


@two_days.starter
def _(first, second):
    """Given two Python lists, return a matrix with a row for each."""
    return tf.constant(first, second)


@two_days.mistake(
    "The two lists are joined end to end, which makes one long vector. A matrix is a list **of** "
    "lists."
)
def _(first, second):
    return tf.constant(first + second)


@two_days.mistake(
    "One level too deep: each day has become a table of one row, and two tables make rank 3. "
    "`first` and `second` have their own brackets already."
)
def _(first, second):
    return tf.constant([[first], [second]])


@two_days.mistake(
    "The rows are right, but they are not yet **one** tensor. `tf.constant` makes a matrix from a "
    "list of the two Python lists."
)
def _(first, second):
    return [first, second]


@two_days.mistake("The matrix is there, but inside one more pair of brackets, which makes rank 3.")
def _(first, second):
    return tf.constant([[first, second]])


@two_days.mistake("The rows are the wrong way round. `first` goes on top.")
def _(first, second):
    return tf.constant([second, first])


@two_days.mistake("That has a **column** for each day. Each of the two lists should be a row.")
def _(first, second):
    return tf.transpose([first, second])


@two_days.mistake("That is only the first day. The matrix needs a row for each of the two days.")
def _(first, second):
    return tf.constant(first)


def as_a_list(answer, readings):
    result = answer(readings)
    assert not isinstance(result, tuple), "Your answer is a tuple, but it should be a list."
    # NumPy's numbers print just as Python's do, so showing the two lists would not help.
    assert not (isinstance(result, list) and any(isinstance(x, np.generic) for x in result)), (
        "That is a list, but it holds NumPy's own numbers, which only look like Python's. Each "
        "should be a plain `float`, as an array's `tolist()` gives."
    )
    return result


@exercise(
    given=lambda rng: {
        "readings": rng.numbers(rng.length(), -9, 30, step=rng.pick([0.25, 0.25, 0.25, 1 / 64]))
    },
    observe=as_a_list,
    match="exact",
    title="For the school website",
    prompt="The program behind the school's website has never heard of TensorFlow, or of NumPy.",
    hints=[
        "It takes two steps: from TensorFlow to NumPy, and from NumPy to Python.",
        "A NumPy array has a method `tolist()`. Both steps need their round brackets.",
    ],
    why="`.numpy()` leaves TensorFlow, and `.tolist()` turns the array and every number in it into "
    "plain Python.",
)
def for_the_website(readings):
    """Return the vector `readings` as a list of plain Python floats."""
    # tensor → NumPy array → list
    return readings.numpy().tolist()


@for_the_website.mistake("Halfway: that is a NumPy array. One more method turns it into a list.")
def _(readings):
    return readings.numpy()


@for_the_website.mistake(
    "That is a list, but each item in it is still a tensor. Each should be a plain Python float, "
    "as a NumPy array's `tolist()` gives."
)
def _(readings):
    return list(readings)


@for_the_website.mistake(
    "A method does nothing until you call it. Write `.numpy()`, with its round brackets."
)
def _(readings):
    return readings.numpy.tolist()


@for_the_website.mistake("That is the method itself, not its result. Add `()` to call it.")
def _(readings):
    return readings.numpy().tolist


@for_the_website.mistake("A tensor has no `tolist`, but a NumPy array has. Call `.numpy()` first.")
def _(readings):
    return readings.tolist()


@for_the_website.mistake(
    "The readings are there, but inside a second list. `tolist()` gives a list already."
)
def _(readings):
    return [readings.numpy().tolist()]


@for_the_website.mistake(
    "The readings have been rounded to one decimal place. Pass them on as they are."
)
def _(readings):
    return [round(reading, 1) for reading in readings.numpy().tolist()]


@for_the_website.mistake(
    "The readings have been rounded to two decimal places. Pass them on as they are."
)
def _(readings):
    return [round(reading, 2) for reading in readings.numpy().tolist()]


def any_tensor(rng):
    rank = rng.pick([1, 2, 0, 3, 4, 1, 2, 5, 3, 6])
    shape = [rng.length(most=None if rank < 3 else 2) for _ in range(rank)]
    return {"tensor": as_tensor(temperatures(rng, shape))}


def of_shape(*shape):
    return lambda rng: {"tensor": as_tensor(rng.integers(1, 60, shape) / 2)}


@exercise(
    # An axis of length 1 is the easiest to overlook.
    given=[any_tensor, of_shape(1), of_shape(1, 3), of_shape(3, 1), of_shape(1, 1, 1)],
    title="Name that tensor",
    prompt="Use as many lines as you need: an `if` for each name is fine.",
    hints=[
        "The name depends on the rank and on nothing else.",
        "Compare `tensor.ndim` with 0, 1 and 2, using `if`. Whatever is left is an array.",
    ],
    why="`ndim` counts the axes whatever their lengths, so even `[5.0]` is rightly a vector.",
)
def kind_of(tensor):
    """Return "scalar", "vector", "matrix", or "array" for higher ranks."""
    names = ["scalar", "vector", "matrix"]  # each name stands at the position of its rank
    if tensor.ndim < 3:
        return names[tensor.ndim]
    return "array"


@kind_of.mistake(
    "Those names go by the length of axis 0, which is what `len(tensor)` gives. You want the "
    "number of axes: `ndim`."
)
def _(tensor):
    names = ["scalar", "vector", "matrix"]
    return names[len(tensor)] if len(tensor) < 3 else "array"


@kind_of.mistake(
    "The names are wrong by one rank. A scalar has no axes, a vector has 1 and a matrix has 2."
)
def _(tensor):
    return {1: "scalar", 2: "vector", 3: "matrix"}.get(tensor.ndim, "array")


@kind_of.mistake('Ranks go on past 3. Everything from 3 upwards should be an "array".')
def _(tensor):
    return {0: "scalar", 1: "vector", 2: "matrix", 3: "array"}.get(tensor.ndim)


@kind_of.mistake(
    "A number is being called as if it were a function. The rank is something a tensor **has**, "
    "so it takes no round brackets."
)
def _(tensor):
    return tensor.ndim()


@kind_of.mistake("That is the rank. Now use it to choose one of the four names.")
def _(tensor):
    return tensor.ndim


@kind_of.mistake(
    'The list of names runs out after rank 3. Everything from 3 upwards is an "array".'
)
def _(tensor):
    return ["scalar", "vector", "matrix", "array"][tensor.ndim]


@kind_of.mistake('A tensor of rank 3 is called a "matrix" here. Only rank 2 is a matrix.')
def _(tensor):
    return {0: "scalar", 1: "vector", 2: "matrix", 3: "matrix"}.get(tensor.ndim, "array")


@kind_of.mistake("The names are right, but write them in small letters, as the task does.")
def _(tensor):
    return ["Scalar", "Vector", "Matrix", "Array"][min(tensor.ndim, 3)]


@kind_of.mistake(
    "Those names overlook every axis of length 1. Such an axis counts: `[[5.0, 6.0]]` is a matrix."
)
def _(tensor):
    return ["scalar", "vector", "matrix", "array"][min(tf.squeeze(tensor).ndim, 3)]


@kind_of.mistake(
    "A tensor with one value is not always a scalar: `[5.0]` has an axis, so it is a vector. Go "
    "by the rank alone."
)
def _(tensor):
    rank = 0 if tf.size(tensor) == 1 else tensor.ndim
    return ["scalar", "vector", "matrix", "array"][min(rank, 3)]


@kind_of.mistake(
    "Every tensor with just one value is called a scalar here. Only the number of axes counts: "
    "`[5.0]` is a vector, and `[[5.0]]` is a matrix."
)
def _(tensor):
    rank = 0 if tensor.numpy().size == 1 else tensor.ndim
    return ["scalar", "vector", "matrix", "array"][min(rank, 3)]


@exercise(
    given=lists_called("roof_mon", "roof_tue", "garden_mon", "garden_tue"),
    match="any dtype",
    title="The logbook",
    prompt="In `stations`, the first question was *which station?* The school's logbook has a "
    "page for each **day** instead, with a line on it for each station.",
    hints=[
        "Build Monday's page first: a list of two lists, the roof's and then the garden's.",
        "Tuesday's page is made in the same way. The logbook is a list of the two pages.",
    ],
    why="The outermost list is axis 0, so whatever you group last is the first question asked.",
)
def logbook(roof_mon, roof_tue, garden_mon, garden_tue):
    """Each argument is a Python list. Return one tensor of rank 3.

    Axis 0 is the day: Monday, then Tuesday.
    Axis 1 is the station: roof, then garden.
    Axis 2 is the time of day.
    """
    first_page = [roof_mon, garden_mon]  # stations × times
    second_page = [roof_tue, garden_tue]
    return tf.constant([first_page, second_page])  # days × stations × times


@logbook.mistake(
    "The rank is right, but you have made a page for each station. The first page should hold the "
    "two **Monday** lists, and the second the two Tuesday lists."
)
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return tf.constant([[roof_mon, roof_tue], [garden_mon, garden_tue]])


@logbook.mistake(
    "The order is right, but four lists in a row make a matrix. Each day needs a page of its own, "
    "one level deeper."
)
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return tf.constant([roof_mon, garden_mon, roof_tue, garden_tue])


@logbook.mistake(
    "That is one table of four rows: rank 2. The logbook needs two pages, one for each day."
)
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return tf.constant([roof_mon, roof_tue, garden_mon, garden_tue])


@logbook.mistake(
    "The two pages went in as two arguments, so the second was taken for a dtype. Put one more "
    "list around them."
)
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return tf.constant([roof_mon, garden_mon], [roof_tue, garden_tue])


@logbook.mistake(
    "The nesting is right, but it is still a Python list. Return one tensor: `tf.constant` makes "
    "one from nested lists of numbers."
)
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return [[roof_mon, garden_mon], [roof_tue, garden_tue]]


@logbook.mistake("The pages are right, but on each of them the roof should come before the garden.")
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return tf.constant([[garden_mon, roof_mon], [garden_tue, roof_tue]])


@logbook.mistake(
    "The pages are right, but each has its two lists joined end to end. Make a page a list "
    "**of** the two."
)
def _(roof_mon, roof_tue, garden_mon, garden_tue):
    return tf.constant([roof_mon + garden_mon, roof_tue + garden_tue])
