import numpy as np

from tutorlib import tf
from tutorlib.exercises import assume, choice, exercise, method, predict, repair, right, wrong

BY_OPS = "Use TensorFlow's ops on whole tensors, with no loop over the values."
WHOLE_TENSORS = [method.in_tensorflow(BY_OPS), method.no_loop(BY_OPS)]
REAL_MARKS = assume.not_negative("marks", say="No mark is negative.")


def a_class(fewest_tests):
    def given(rng):
        shape = rng.length(), rng.length(fewest_tests)
        return {
            "marks": rng.numbers(shape, 0, rng.pick([10, 20, 100, 10, 20, 100, 1000]), step=0.5)
        }

    return given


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
    given=a_class(fewest_tests=1),
    assumes=[REAL_MARKS],
    method=WHOLE_TENSORS,
    match="any dtype",
    title="For the parents",
    hints=[
        "Which should disappear: the students, or the tests?",
        "The shape is `(students, tests)`, and you want `(students,)`. Which axis is crossed out?",
    ],
    why="The axis you name disappears, so naming the tests leaves one number for each student.",
)
def student_averages(marks):
    """Each row is one student's marks, as float32. Return an average for each student."""
    # (students, tests) → (students,)
    return tf.reduce_mean(marks, axis=1)


@student_averages.mistake(
    "That averages each test. It is the tests that should disappear, and the axis you name is the "
    "one that does."
)
def _(marks):
    return tf.reduce_mean(marks, axis=0)


@student_averages.mistake(
    "That is one average for the whole class. Only the tests should disappear, leaving a number "
    "for each student."
)
def _(marks):
    return tf.reduce_mean(marks)


@student_averages.mistake("Those are each student's totals. An average is a **mean**.")
def _(marks):
    return tf.reduce_sum(marks, axis=1)


@student_averages.mistake(
    "That divides each total by 4, but not every class takes 4 tests. `tf.reduce_mean` does the "
    "counting for you."
)
def _(marks):
    return tf.reduce_sum(marks, axis=1) / 4


@student_averages.mistake(
    "That divides each total by the number of students, where it needs the number of tests."
)
def _(marks):
    return tf.reduce_sum(marks, axis=1) / len(marks)


@student_averages.mistake(
    "The averages are right, but they stand in a column. The axis of the tests should go "
    "altogether, leaving a vector."
)
def _(marks):
    return tf.reduce_mean(marks, axis=1, keepdims=True)


@student_averages.mistake(
    "That is halfway between each student's best and worst marks. An average counts every mark."
)
def _(marks):
    return (tf.reduce_max(marks, axis=1) + tf.reduce_min(marks, axis=1)) / 2


@student_averages.mistake("That leaves marks of 0 out of the count. A 0 is a mark like any other.")
def _(marks):
    return tf.reduce_sum(marks, axis=1) / tf.reduce_sum(tf.cast(marks > 0, tf.float32), axis=1)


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
    given=a_class(fewest_tests=2),
    assumes=[
        REAL_MARKS,
        assume.that(lambda marks: marks.shape[1] > 1, "There are at least two tests."),
    ],
    method=WHOLE_TENSORS,
    match="any dtype",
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


@drop_lowest.mistake(
    "The totals are right, but they are divided by the number of all the tests. One has gone, so "
    "the average is over one fewer."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / marks.shape[1]


@drop_lowest.mistake(
    "That takes the lowest mark in the **class** off everybody. Find each student's own, along "
    "the axis of the tests."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks)) / (marks.shape[1] - 1)


@drop_lowest.mistake("That drops each test's weakest student. It is the tests that should merge.")
def _(marks):
    return (tf.reduce_sum(marks, axis=0) - tf.reduce_min(marks, axis=0)) / (marks.shape[0] - 1)


@drop_lowest.mistake(
    "That always divides by 3, but not every class takes 4 tests. The number of tests is "
    "`marks.shape[1]`."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / 3


@drop_lowest.mistake(
    "That divides by one fewer than the number of **students**. The number of tests is "
    "`marks.shape[1]`."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / (len(marks) - 1)


@drop_lowest.mistake(
    "Only the worst mark has been divided. Take it off the total, and divide what is left. Without "
    "brackets, Python divides before it subtracts."
)
def _(marks):
    return tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1) / (marks.shape[1] - 1)


@drop_lowest.mistake(
    "That is the average minus the worst mark. Take the worst mark off the **total**, and only "
    "then divide."
)
def _(marks):
    return tf.reduce_mean(marks, axis=1) - tf.reduce_min(marks, axis=1)


@drop_lowest.mistake(
    "That leaves out each student's **best** test. The kind teacher leaves out the worst."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_max(marks, axis=1)) / (marks.shape[1] - 1)


@drop_lowest.mistake(
    "When a student has their lowest mark twice, that loses both. Only one test should be left "
    "out, even in a tie."
)
def _(marks):
    is_kept = marks > tf.reduce_min(marks, axis=1, keepdims=True)
    return tf.reduce_sum(tf.where(is_kept, marks, 0.0), axis=1) / (marks.shape[1] - 1)


@drop_lowest.mistake(
    "That averages the marks **above** the lowest, so a lowest mark that comes twice is left out "
    "twice. Only one test should go, even in a tie."
)
def _(marks):
    kept = tf.cast(marks > tf.reduce_min(marks, axis=1, keepdims=True), tf.float32)
    return tf.reduce_sum(marks * kept, axis=1) / tf.reduce_sum(kept, axis=1)


@drop_lowest.mistake("That leaves out the **first** test, which need not be the worst.")
def _(marks):
    return tf.reduce_mean(marks[:, 1:], axis=1)


@drop_lowest.mistake(
    "That divides by the number of tests, and then takes 1 off the result. The 1 should come off "
    "the number of tests. Without brackets, Python divides before it subtracts."
)
def _(marks):
    return (tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)) / marks.shape[1] - 1


@drop_lowest.mistake("That leaves out the **last** test, which need not be the worst.")
def _(marks):
    return tf.reduce_mean(marks[:, :-1], axis=1)


@drop_lowest.mistake(
    "That divides by one test fewer, but the worst mark is still in the total. Only the other "
    "marks should count."
)
def _(marks):
    return tf.reduce_sum(marks, axis=1) / (marks.shape[1] - 1)


@drop_lowest.mistake("Those are the right totals. Now divide by the number of tests that are left.")
def _(marks):
    return tf.reduce_sum(marks, axis=1) - tf.reduce_min(marks, axis=1)


@drop_lowest.mistake("That is the average of all the tests. Each student's worst must be left out.")
def _(marks):
    return tf.reduce_mean(marks, axis=1)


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
school_shape.mistake(
    "The 25 should go and the 6 should stay: axes count from 0, so axis 1 is the 25.",
    answer=(25, 3),
)
school_shape.mistake(
    "The right axes have merged, but they leave no 1s behind unless you ask.", answer=(6, 1, 3, 1)
)
school_shape.mistake(
    "The 4 should go and the 3 should stay: `-1` is the very last axis.", answer=(6, 4)
)
school_shape.mistake("The last axis has gone, but axis 1 is named too.", answer=(6, 25, 3))
school_shape.mistake("Axis 1 has gone, but `-1`, the last axis, is named too.", answer=(6, 3, 4))


@repair(
    given=lambda rng: {
        "hours": rng.numbers(rng.shape(2), 0, rng.pick([9, 1, 9, 1, 9, 1, 900]), step=0.25)
    },
    assumes=[
        assume.that(
            lambda hours: (hours >= 0).all() and hours.any(axis=1).all(),
            "No hours are negative, and everybody studied something.",
        )
    ],
    method=WHOLE_TENSORS,
    match="any dtype",
    title="Where did the time go?",
    prompt="Each row holds the hours that one student spent studying each subject. A row of 1, 1 "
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
    "That divides by the total of each **column**. Each row needs its own total, and those totals "
    "must stand in a column, of shape `(students, 1)`."
)
def _(hours):
    return hours / tf.reduce_sum(hours, axis=0)


@revision_shares.mistake("Now the whole table adds up to 1. Each row needs its own total.")
def _(hours):
    return hours / tf.reduce_sum(hours)


@revision_shares.mistake(
    "That divides each row by its average. For shares that add up to 1, divide by its total."
)
def _(hours):
    return hours / tf.reduce_mean(hours, axis=1, keepdims=True)


@revision_shares.mistake(
    "That divides each row by its largest value. For shares that add up to 1, divide by its total."
)
def _(hours):
    return hours / tf.reduce_max(hours, axis=1, keepdims=True)


@revision_shares.mistake(
    "The totals still line up with the subjects, not with the students. They need to be a column, "
    "of shape `(students, 1)`."
)
def _(hours):
    return hours / tf.reduce_sum(hours, axis=-1)


@revision_shares.mistake(
    "A row whose total is under 1 is left undivided. Every row should be divided by its own "
    "total, however small."
)
def _(hours):
    return hours / tf.maximum(tf.reduce_sum(hours, axis=1, keepdims=True), 1.0)


def a_close_call(rng):
    """The averages are less than a mark apart, so nothing rougher will find the lowest."""
    marks = rng.integers(2, 9, (5, 4))
    marks[-1] = 34 - marks[:-1].sum(axis=0)
    marks[-1, rng.integers(1, 4)] -= 1
    return {"marks": rng.permutation(marks) / 2}


def has_one_hardest(marks):
    totals = marks.sum(axis=0)
    return np.count_nonzero(totals == totals.min()) == 1


@exercise(
    given=[a_class(fewest_tests=1), a_close_call],
    assumes=[REAL_MARKS, assume.that(has_one_hardest, "No two tests tie for the lowest average.")],
    method=WHOLE_TENSORS,
    match="values",
    title="The hardest test",
    hints=[
        "It takes two steps. First get one average for each test.",
        "That leaves a vector, whose only axis is axis 0. You want **where** its "
        "smallest value is.",
    ],
    why="The mean removes the students, and `argmin` removes the tests, leaving a position.",
)
def hardest_paper(marks):
    """Return the position of the test with the lowest average mark.

    `marks` is float32, with shape (students, tests). The answer is a scalar.
    """
    averages = tf.reduce_mean(marks, axis=0)  # (tests,)
    return tf.argmin(averages, axis=0)


@hardest_paper.mistake("That is the lowest average itself. `tf.argmin` says which test has it.")
def _(marks):
    return tf.reduce_min(tf.reduce_mean(marks, axis=0))


@hardest_paper.mistake(
    "That is the **student** with the lowest average. To compare tests, remove the students."
)
def _(marks):
    return tf.argmin(tf.reduce_mean(marks, axis=1))


@hardest_paper.mistake(
    "That is the test with the lowest single mark, which may be one student's bad day. Compare the "
    "tests by their averages."
)
def _(marks):
    return tf.argmin(tf.reduce_min(marks, axis=0))


@hardest_paper.mistake(
    "That is the easiest test. The hardest has the **lowest** average, which `tf.argmin` finds "
    "among the averages."
)
def _(marks):
    return tf.argmax(tf.reduce_mean(marks, axis=0))


@hardest_paper.mistake(
    "That is each student's own worst test. The answer is one position, found among the tests' "
    "averages."
)
def _(marks):
    return tf.argmin(marks, axis=1)


@hardest_paper.mistake(
    "That asks a vector for its axis 1. Once one axis has gone, the other is axis 0."
)
def _(marks):
    return tf.argmin(tf.reduce_mean(marks, axis=0), axis=1)


@hardest_paper.mistake(
    "That is the test whose **best** mark is lowest. Compare the tests by their averages."
)
def _(marks):
    return tf.argmin(tf.reduce_max(marks, axis=0))


@hardest_paper.mistake(
    "That is each test's weakest student. The answer is one position, found among the tests' "
    "averages."
)
def _(marks):
    return tf.argmin(marks, axis=0)


@hardest_paper.mistake(
    "That goes by rounded averages, which can tie when the true ones do not. Keep their fractions."
)
def _(marks):
    return tf.argmin(tf.round(tf.reduce_mean(marks, axis=0)))


@hardest_paper.mistake(
    "That goes by averages with their fractions cut off, which can tie when the true ones do not. "
    "Keep the fractions."
)
def _(marks):
    return tf.argmin(tf.floor(tf.reduce_mean(marks, axis=0)))


@hardest_paper.mistake(
    "That goes by averages of integers, in which the marks and their mean both lose their "
    "fractions, so close tests tie. The marks should stay `float32`."
)
def _(marks):
    return tf.argmin(tf.reduce_mean(tf.cast(marks, tf.int32), axis=0))


def a_quiz(rng):
    students, questions = rng.shape(2)
    key, guesses = rng.numbers(questions, 1, 4), rng.integers(1, 5, (students, questions))
    knows = rng.random((students, questions)) < rng.random((students, 1))
    return {"answers": np.where(knows, key, guesses), "key": key}


@exercise(
    given=a_quiz,
    assumes=[assume.that(lambda answers, key: np.isin([*answers.flat, *key], [1, 2, 3, 4]).all())],
    method=WHOLE_TENSORS,
    title="Mark the quiz",
    prompt="In a multiple-choice quiz, each student picks option 1, 2, 3 or 4 for each question.",
    hints=[
        "Compare, cast, reduce. Does `key` already line up with the right axis of `answers`?",
        "It does. Cast the comparison to `float32`, and take a mean that removes the questions.",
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
    "Anything less than full marks comes out as 0: integers have no room for a fraction. The ones "
    "and zeros must be `float32` when they are averaged."
)
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key, tf.int32), axis=1)


@mark_the_quiz.mistake("That says how easy each question was. The questions should disappear.")
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key, tf.float32), axis=0)


@mark_the_quiz.mistake(
    "That is how many were right. The share is that count divided by the number of questions: a "
    "mean."
)
def _(answers, key):
    return tf.reduce_sum(tf.cast(answers == key, tf.float32), axis=1)


@mark_the_quiz.mistake(
    "The numbers are right, but they are `float64`, which is also what dividing integers gives. "
    "The result must be `float32`."
)
def _(answers, key):
    return tf.reduce_sum(tf.cast(answers == key, tf.int32), axis=1) / len(key)


@mark_the_quiz.mistake(
    "That sets the key against the students, not the questions. As a plain vector, `key` already "
    "lines up with the questions."
)
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key[:, tf.newaxis], tf.float32), axis=1)


@mark_the_quiz.mistake(
    "That is one share for the whole class. Only the questions should disappear."
)
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers == key, tf.float32))


@mark_the_quiz.mistake("That is the share that each student got **wrong**.")
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers != key, tf.float32), axis=1)


@mark_the_quiz.mistake(
    "That divides each count by the number of students, where it needs the number of questions."
)
def _(answers, key):
    return tf.reduce_sum(tf.cast(answers == key, tf.float32), axis=1) / len(answers)


@mark_the_quiz.mistake(
    "The result is `float32`, but its fractions had already been lost. The ones and zeros must be "
    "`float32` **before** they are averaged."
)
def _(answers, key):
    return tf.cast(tf.reduce_mean(tf.cast(answers == key, tf.int32), axis=1), tf.float32)


@mark_the_quiz.mistake(
    "That always divides by 4. There are 4 options, but any number of questions."
)
def _(answers, key):
    return tf.reduce_sum(tf.cast(answers == key, tf.float32), axis=1) / 4


@mark_the_quiz.mistake(
    "That also counts any option above the right one. Only an **equal** option is right."
)
def _(answers, key):
    return tf.reduce_mean(tf.cast(answers >= key, tf.float32), axis=1)


@exercise(
    given=lambda rng: {
        "totals": rng.numbers(rng.length(), 0, rng.pick([40, 8, 400, 40, 8, 400, 90_000]))
    },
    assumes=[
        assume.not_negative("totals", say="The totals are an int32 vector, from 0 to a million.")
    ],
    method=WHOLE_TENSORS,
    title="Places in the class (a puzzle)",
    prompt="Totals of `[28, 22, 31, 28]` earn the places `[2, 4, 1, 2]`: two students share second "
    "place, and nobody is third. It can be done with no sorting.",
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


@class_places.mistake("Every place is 1 too small. With nobody ahead of you, you are 1st.")
def _(totals):
    return tf.reduce_sum(tf.cast(totals > totals[:, tf.newaxis], tf.int32), axis=1)


@class_places.mistake(
    "The lowest total has come first. A place is 1, plus the number of **higher** totals."
)
def _(totals):
    return 1 + tf.reduce_sum(tf.cast(totals > totals[:, tf.newaxis], tf.int32), axis=0)


@class_places.mistake(
    "Students who tie are pushing each other down. They should share the better place: 1, plus the "
    "number of **higher** totals."
)
def _(totals):
    return tf.reduce_sum(tf.cast(totals >= totals[:, tf.newaxis], tf.int32), axis=1)


@class_places.mistake(
    "Students with the same total get different places, and they should share one. Count how many "
    "totals are higher than each."
)
def _(totals):
    return 1 + tf.argsort(tf.argsort(totals, direction="DESCENDING", stable=True))


@class_places.mistake(
    "After a tie, a place must be skipped: if two share second, the next is fourth. Count the "
    "students ahead, not the different totals."
)
def _(totals):
    return 1 + tf.reduce_sum(tf.cast(tf.unique(totals)[0] > totals[:, tf.newaxis], tf.int32), 1)


@class_places.mistake(
    "Those places are what you get if each student is beaten by themselves, and by anyone who "
    "ties. Only **higher** totals should count."
)
def _(totals):
    return 1 + tf.reduce_sum(tf.cast(totals >= totals[:, tf.newaxis], tf.int32), axis=1)


@class_places.mistake(
    "That lists who came 1st, who came 2nd, and so on. The task wants each student's place, in "
    "the students' own order."
)
def _(totals):
    return 1 + tf.argsort(totals, direction="DESCENDING", stable=True)
