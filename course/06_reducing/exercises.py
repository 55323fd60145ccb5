import numpy as np

from tutorlib import tf
from tutorlib.exercises import choice, exercise, predict, repair, right, wrong


def markbook(rng, students, tests):
    """Marks out of 20, none of them the same."""
    return rng.choice(np.arange(1, 21), (students, tests), replace=False) * 1.0


def a_class(students, tests):
    return lambda rng: {"marks": markbook(rng, students, tests)}


@predict(
    "value",
    title="A mean of whole numbers",
    hints=[
        "There are no decimal points in the list. What is its dtype, and so the result's?",
        "31 ÷ 4 is 7.75, and an `int32` cannot hold that. What did `tf.cast` do with fractions?",
    ],
    why="An `int32` goes in, so an `int32` comes out, and 7.75 loses its fraction without a "
    "warning. Cast to `float32` before you take a mean.",
)
def whole_mean():
    """A new student's marks were typed in without decimal points. What value does this give?"""
    return tf.reduce_mean(tf.constant([7, 8, 8, 8]))


whole_mean.mistake(
    "That is the true mean, but the result has the dtype of the input, which is `int32`.",
    answer=7.75,
)
whole_mean.mistake("It is an integer, yes, but the fraction is cut off, not rounded.", answer=8)
whole_mean.mistake("That is the sum. A mean divides it by how many there are.", answer=31)


@exercise(
    given=[a_class(3, 4), a_class(4, 2), a_class(3, 3)],
    title="For the parents",
    hints=[
        "Which should disappear: the students, or the tests?",
        "The shape is `(students, tests)`, and you want `(students,)`. Which axis is crossed out?",
    ],
    why="The axis you name disappears, so naming the tests leaves one number for each student.",
)
def student_averages(marks):
    """Each row is one student's marks. Return an average for each."""
    # (students, tests) → (students,)
    return tf.reduce_mean(marks, axis=1)


@student_averages.mistake("That averages each test. The axis you name is the one that disappears.")
def _(marks):
    return tf.reduce_mean(marks, axis=0)


@student_averages.mistake("With no `axis`, every axis goes, and the whole class gets one average.")
def _(marks):
    return tf.reduce_mean(marks)


@student_averages.mistake("The axis is right, but those are totals. An average is a **mean**.")
def _(marks):
    return tf.reduce_sum(marks, axis=1)


@student_averages.mistake(
    "Not every class sits 4 tests. `tf.reduce_mean` does the counting for you."
)
def _(marks):
    return tf.reduce_sum(marks, axis=1) / 4


rows_or_columns = choice(
    "A friend's notes say, \"axis 0 is the columns, because `axis=0` gives the total of each "
    'column." What should they say?',
    wrong(
        "Nothing needs changing: axis 0 counts the columns.",
        "`marks.shape[0]` is 3, the number of rows, and `marks[0]` is a row.",
    ),
    right(
        "Axis 0 counts the rows. Reducing it merges the rows, which leaves one total a column.",
        "The friend saw the right result and named the axis after what was left. An axis is the "
        "same in a shape, an index and a reduction.",
    ),
    wrong(
        "Axis 0 counts the rows, so `axis=0` gives the total of each row.",
        "It does count the rows, but they are what disappears: `(3, 4)` gave 4 totals.",
    ),
    wrong(
        "Axis 0 means the rows in an index, but the columns in a reduction.",
        "There is no second numbering to learn. In `marks[0]` too, axis 0 disappears and one value "
        "a column is left.",
    ),
    title="Rows or columns?",
    hints=[
        "In the shape `(3, 4)`, which length belongs to axis 0? Is that the rows or the columns?",
        "Now look at the picture with `axis` at 0. What is merged, and what is left?",
    ],
)


@exercise(
    given=[a_class(3, 4), a_class(2, 5), a_class(4, 3)],
    title="Everyone has a bad day",
    prompt="A kind teacher leaves out each student's worst test. Marks of 8, 2, 6 and 7 then "
    "average (8 + 6 + 7) ÷ 3 = 7.",
    hints=[
        "There is no need to remove anything from the table. Take the worst mark off the total.",
        "Use two reductions along the same axis. The number of tests is `marks.shape[1]`, and "
        "one fewer than that are left.",
    ],
    why="Both reductions leave one number for each student, so they subtract element by element.",
)
def drop_lowest(marks):
    """Return each student's average without their lowest mark.

    `marks` is float32, with shape (students, tests).
    """
    total = tf.reduce_sum(marks, axis=1)  # (students,)
    worst = tf.reduce_min(marks, axis=1)  # (students,)
    return (total - worst) / (marks.shape[1] - 1)


@drop_lowest.mistake("The totals are right, but one test has gone, so divide by one fewer.")
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / marks.shape[1]


@drop_lowest.mistake(
    "That takes the lowest mark in the **class** off everybody. `reduce_min` needs an axis too."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks)) / (marks.shape[1] - 1)


@drop_lowest.mistake("That drops each test's weakest student. It is the tests that should merge.")
def _(marks):
    return (tf.reduce_sum(marks, axis=0) - tf.reduce_min(marks, axis=0)) / (marks.shape[0] - 1)


@drop_lowest.mistake("Not every class sits 4 tests. The number of tests is `marks.shape[1]`.")
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / 3


@drop_lowest.mistake("`len(marks)` counts the students. The number of tests is `marks.shape[1]`.")
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / (len(marks) - 1)


@drop_lowest.mistake(
    "Python divides before it subtracts. Put brackets around the total minus the worst."
)
def _(marks):
    return tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1) / (marks.shape[1] - 1)


@drop_lowest.mistake("Take the worst mark off the **total**, and only then divide.")
def _(marks):
    return tf.reduce_mean(marks, axis=1) - tf.reduce_min(marks, axis=1)


@predict(
    "shape",
    title="The whole school",
    hints=[
        "Number the four axes from 0. Which of them is also called -1?",
        "Cross out axis 1 and the last axis. Write down what is left, in the same order.",
    ],
    why="The 25 students and the 4 tests are crossed out, which leaves an average for each class "
    "in each term.",
)
def school_shape():
    """The axes are classes, students, terms and tests. What shape does the last line give?"""
    school = tf.ones([6, 25, 3, 4])
    return tf.reduce_mean(school, axis=[1, -1])


school_shape.mistake("Those are the axes you named, and so the ones that go.", answer=(25, 4))
school_shape.mistake("Axes count from 0, so axis 1 is the 25, not the 6.", answer=(25, 3))
school_shape.mistake(
    "The right axes have merged, but they leave no 1s behind unless you ask.", answer=(6, 1, 3, 1)
)
school_shape.mistake(
    "`-1` is the last axis itself, the 4, and not the one before it.", answer=(6, 4)
)


def revision(students, subjects):
    def given(rng):
        hours = rng.integers(1, 5, (students, subjects)) + 4 * np.arange(students)[:, None]
        return {"hours": rng.permutation(hours) * 1.0}

    return given


@repair(
    given=[revision(3, 3), revision(2, 4), revision(3, 2)],
    title="Where did the time go?",
    prompt="Each row holds the hours that one student spent revising each subject. A row of 1, 1 "
    "and 2 hours should become 0.25, 0.25 and 0.5. For three students and three subjects this code "
    "runs, but its rows don't add up to 1.",
    hints=[
        "What shape are the totals? Which axis of `hours` will they line up with?",
        "The right axis is being summed. It has to stay behind, with length 1.",
    ],
    why="With `keepdims=True` the totals are a column, so each stretches along its own row.",
)
def revision_shares(hours):
    """Divide each row by its own total."""
    totals = tf.reduce_sum(hours, axis=1, keepdims=True)  # (students, 1)
    return hours / totals


@revision_shares.starter
def _(hours):
    """Divide each row by its own total."""
    totals = tf.reduce_sum(hours, axis=1)
    return hours / totals


@revision_shares.mistake(
    "Now the shapes always fit, but it is the **columns** that add up to 1. Axis 1 was right: keep "
    "it from vanishing."
)
def _(hours):
    return hours / tf.reduce_sum(hours, axis=0)


@revision_shares.mistake("Now the whole table adds up to 1. Each row needs its own total.")
def _(hours):
    return hours / tf.reduce_sum(hours)


def one_hard_test(students, tests):
    def given(rng):
        marks = rng.integers(13, 20, (students, tests))
        hardest, other = rng.choice(np.arange(students, tests), 2, replace=False)
        marks[:, hardest] -= 9
        marks[rng.integers(students), other] = 3  # the lowest single mark is in another test
        marks[marks[:, other] > 3, other] = 20
        return {"marks": marks * 1.0}

    return given


@exercise(
    given=[one_hard_test(3, 5), one_hard_test(3, 7)],
    trials=12,
    match="values",
    title="The hardest test",
    hints=[
        "It takes two steps. First get one average for each test.",
        "That leaves a vector, whose only axis is axis 0. You want **where** its "
        "smallest value is.",
    ],
    why="The mean gets rid of the students, and `argmin` gets rid of the tests, leaving "
    "a position.",
)
def hardest_paper(marks):
    """Return the position of the test with the lowest average mark.

    `marks` has shape (students, tests). The answer is a scalar.
    """
    averages = tf.reduce_mean(marks, axis=0)  # (tests,)
    return tf.argmin(averages, axis=0)


@hardest_paper.mistake("That is the lowest average itself. `tf.argmin` says which test has it.")
def _(marks):
    return tf.reduce_min(tf.reduce_mean(marks, axis=0))


@hardest_paper.mistake(
    "That is the **student** with the lowest average. To compare tests, be rid of the students."
)
def _(marks):
    return tf.argmin(tf.reduce_mean(marks, axis=1))


@hardest_paper.mistake(
    "That is the test with the lowest single mark, which may be one student's bad day. Average "
    "first."
)
def _(marks):
    return tf.argmin(tf.reduce_min(marks, axis=0))


@hardest_paper.mistake("That is the easiest test. The smallest value is found by `tf.argmin`.")
def _(marks):
    return tf.argmax(tf.reduce_mean(marks, axis=0))


@hardest_paper.mistake(
    "That is each student's own worst test. First get one average for each test."
)
def _(marks):
    return tf.argmin(marks, axis=1)


@hardest_paper.mistake(
    "Once the students have gone, the averages are a vector, and the tests are **its** axis 0."
)
def _(marks):
    return tf.argmin(tf.reduce_mean(marks, axis=0), axis=1)


def a_quiz(students, questions):
    def given(rng):
        key = rng.integers(1, 5, questions)
        slips = rng.choice(np.arange(1, questions), students, replace=False)
        missed = rng.permuted(np.arange(questions) < slips[:, None], axis=1)
        return {"answers": np.where(missed, key % 4 + 1, key), "key": key}

    return given


@exercise(
    given=[a_quiz(3, 5), a_quiz(2, 4)],
    title="Mark the quiz",
    prompt="In a multiple-choice quiz, each student picks option 1, 2, 3 or 4 for each question.",
    hints=[
        "Compare, cast, reduce. Does `key` already line up with the right axis of `answers`?",
        "It does. Cast the comparison to `float32`, and take a mean that gets rid of "
        "the questions.",
    ],
    why="The key broadcasts down the students, and the mean of ones and zeros is the "
    "share of ones.",
)
def mark_the_quiz(answers, key):
    """Return the share of the questions that each student got right.

    `answers` has shape (students, questions), and `key` has the right
    option for each question. Return a float32 vector of values 0 to 1.
    """
    is_right = answers == key  # (students, questions)
    return tf.reduce_mean(tf.cast(is_right, tf.float32), axis=1)


@mark_the_quiz.mistake(
    "A mean of integers drops its fraction, so anything short of full marks is 0. Cast "
    "to `float32`."
)
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key, tf.int32), axis=1)


@mark_the_quiz.mistake("That says how easy each question was. The questions should disappear.")
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key, tf.float32), axis=0)


@mark_the_quiz.mistake("The sum is how many were right. For the share, take the mean.")
def _(answers, key):
    return tf.reduce_sum(tf.cast(answers == key, tf.float32), axis=1)


@mark_the_quiz.mistake(
    "The numbers are right, but dividing integers gives `float64`. Cast to `float32` at the start."
)
def _(answers, key):
    return tf.reduce_sum(tf.cast(answers == key, tf.int32), axis=1) / len(key)


@mark_the_quiz.mistake(
    "`key` already lines up with the questions. As a column it clashes, and then `==` answers "
    "with a single `False`."
)
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key[:, tf.newaxis], tf.float32), axis=1)


def totals_with_a_tie(rng):
    totals = rng.choice(np.arange(10, 40), rng.integers(3, 6), replace=False)
    return {"totals": rng.permutation([*totals, np.sort(totals)[-2]])}


@exercise(
    given=totals_with_a_tie,
    title="Places in the class (a puzzle)",
    prompt="Totals of `[28, 22, 31, 28]` earn the places `[2, 4, 1, 2]`: two students share second "
    "place, and nobody is third. It can be done with no sorting and no loop.",
    hints=[
        "Your place is 1, plus the number of students who beat you.",
        "Compare a row of the totals with a column of them, to get every pair. Then count along "
        "one axis.",
    ],
    why="Broadcasting asks every student about every other, and the reduction counts the answers. "
    "Stretch and then reduce: that pattern replaces a great many double loops.",
)
def class_places(totals):
    """Return each student's place, as int32. Highest comes 1st."""
    mine = totals[:, tf.newaxis]  # I run down, and my rivals run across
    beats_me = tf.cast(totals > mine, tf.int32)
    return 1 + tf.reduce_sum(beats_me, axis=1)  # the rivals disappear


@class_places.mistake("That counts who beat each student. With nobody ahead of you, you are 1st.")
def _(totals):
    return tf.reduce_sum(tf.cast(totals > totals[:, tf.newaxis], tf.int32), axis=1)


@class_places.mistake(
    "The lowest total has come first. Turn the comparison round, or count along the other axis."
)
def _(totals):
    return 1 + tf.reduce_sum(tf.cast(totals > totals[:, tf.newaxis], tf.int32), axis=0)


@class_places.mistake(
    "Students who tie are pushing each other down. Count only the higher totals, and add 1."
)
def _(totals):
    return tf.reduce_sum(tf.cast(totals >= totals[:, tf.newaxis], tf.int32), axis=1)
