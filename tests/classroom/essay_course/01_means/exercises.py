from tutorlib import tf
from tutorlib.exercises import as_tensor, exercise, method, predict, written


@predict("rank")
def means_rank():
    """What is the rank of the means?"""
    return tf.reduce_mean(tf.ones((5, 3)), axis=1)


@exercise(
    given=lambda rng: {"marks": as_tensor(rng.uniform(1, 9, (2, 3)), "float32")},
    method=[method.in_tensorflow()],
    points=2,
)
def row_means(marks):
    """Return one mean a row."""
    return tf.reduce_mean(marks, axis=1)


@row_means.mistake("That is one mean a **column**: look at `axis`.", credit=0.5)
def _(marks):
    return tf.reduce_mean(marks, axis=0)


why_cast = written(
    "Why does `tf.reduce_mean([1, 2])` give 1?",
    points=3,
    rubric={"Says that the result keeps the dtype": 2, "Gives the cure, a cast": 1},
    model_answer="The input is int32, so the result is too. Cast to float32 first.",
)
