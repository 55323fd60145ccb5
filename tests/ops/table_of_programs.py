"""The table's rows for ops that take several lines: state, control flow, updates and TensorFlow 1.

Each says, as a plain expression, what it must be equal to. A parameter named `w` is a new variable
that starts out equal to `m`.
"""

import tempfile

from tutorlib import tf
from tutorlib.keras.optimizers.rules import AdamRate
from tutorlib.ops.nn import updates

PROGRAMS = {}
SESSION_PROGRAMS = {}


def equals(expression, table=PROGRAMS):
    return lambda program: table.setdefault(program.__name__, (program, expression))[0]


@equals("(m * 2 + tf.cast(j, tf.float64) - 1) * [[1, 0, 1]] * p")
def assignments(w, j, p):
    w.assign(w * 2)
    w.assign_add(tf.cast(j, tf.float64))
    w.assign_sub(tf.ones_like(p))
    w[:, 1].assign(tf.zeros([2], tf.float64))
    return w * p


@equals("tf.gather(m, i) * v")
def lookup_in_a_variable(w, i, v):
    return tf.gather(w, i) * v


@equals("m * v")
def branches(m, v, k):
    return tf.cond(k > 0, lambda: m * v, lambda: m + v)


@equals("m * v")
def branches_that_read_a_variable(w, v, k):
    return tf.case([(k > 0, lambda: w * v), (k < 0, lambda: w + v)], exclusive=True)


@equals("m * v * v")
def loop_that_reads_a_variable(w, v, k):
    return tf.while_loop(lambda n, x: n < k, lambda n, x: (n + 1, x * v * w), (0, v + 0 * w))[1]


@equals("m * v")
def branch_in_a_function(m, v, k):
    return tf.function(lambda m, v, k: tf.cond(k > 0, lambda: m * v, lambda: m), autograph=False)(
        m, v, k
    )


@equals("m * v * v * v")
def loop(m, v, k):
    return tf.while_loop(lambda n, x: n < k + 2, lambda n, x: (n + 1, x * v), (0, m))[1]


@equals("tf.stack([m[0] * v, m[1] * m[1]]), tf.concat([m[0] * v, m[1] * m[1]], 0), 2")
def tensor_array(m, v):
    rows = tf.TensorArray(tf.float64, 2, clear_after_read=False).unstack(m)
    written = tf.TensorArray(tf.float64, 0, dynamic_size=True, clear_after_read=False)
    written = written.write(0, rows.read(0) * v).write(1, rows.read(1) * rows.read(1))
    return written.stack(), written.concat(), written.size()


@equals("m[0] * m[1]")
def tensor_array_read_once(m):
    rows = tf.TensorArray(tf.float64, 2).unstack(m)
    return rows.read(0) * rows.read(1)


@equals("tf.exp(m)")
def custom_gradient(m):
    return tf.custom_gradient(lambda x: (tf.exp(x), lambda upstream: upstream * tf.exp(x)))(m)


@equals("j * 2")
def numpy_function(j):
    return tf.numpy_function(lambda x: x * 2, [j], tf.int32)


@equals("m * 3")
def py_function(m):
    return tf.py_function(lambda x: x * 3, [m], tf.float64)


@equals("m")
def printing_and_asserting(m, k):
    tf.print(m)
    tf.debugging.assert_equal(k, 1)
    return m * 1


@equals("i[0], tf.reduce_sum(i)")
def iterators(i):
    numbers = tf.data.Dataset.from_tensor_slices(i)
    return next(iter(numbers)), numbers.reduce(0, lambda total, x: total + x)


@equals("tf.reduce_sum(i)")
def loop_over_a_dataset(i):
    @tf.function
    def total(numbers):
        result = 0
        for x in numbers:
            result += x
        return result

    return total(tf.data.Dataset.from_tensor_slices(i))


@equals("0.1 * tf.sqrt(tf.constant(1 - 0.75**2, tf.float64)) / (1 - 0.5**2)")
def rate_of_adam(k):
    return AdamRate(tf.constant(0.1, tf.float64), k, betas=(0.5, 0.75))


@equals("True")
def writing_a_summary(k):
    with tempfile.TemporaryDirectory() as folder:
        writer = tf.summary.create_file_writer(folder)
        with writer.as_default():
            return tf.summary.scalar("k", k, step=0)


def in_a_session(expression):
    return equals(expression, SESSION_PROGRAMS)


v1 = tf.compat.v1


@in_a_session("tf.where(b[:, None], n, -n), m")
def old_spellings(b, n, m):
    return v1.where(b, n, -n), v1.Print(v1.placeholder_with_default(m, None), [m])


@in_a_session("False, 1.0")
def variables_of_a_graph():
    variable = v1.Variable(1.0, dtype=tf.float64)
    before = v1.is_variable_initialized(variable)
    with tf.control_dependencies([before]):
        start = v1.group(variable.assign(1.0))
    with tf.control_dependencies([start]):
        return before, tf.cast(variable.read_value(), tf.float32)


@in_a_session("2")
def rank_of_anything(m):
    return tf.rank(v1.placeholder_with_default(m, None))


@in_a_session("i[0]")
def iterators_of_a_graph(i):
    iterator = v1.data.make_initializable_iterator(tf.data.Dataset.from_tensor_slices(i))
    with tf.control_dependencies([iterator.initializer]):
        return iterator.get_next()


@in_a_session("True")
def summaries_of_a_graph(s, m, word, images):
    v1.summary.scalar("s", s), v1.summary.histogram("m", m), v1.summary.text("word", word)
    v1.summary.image("images", tf.cast(images[..., :1], tf.float32))
    return tf.strings.length(v1.summary.merge_all()) > 0


UPDATES = {name: x for name, x in vars(updates).items() if isinstance(x, updates.Update)}
