"""Long programs, threads, interrupts and impossible sizes."""

import gc
import subprocess
import sys
import threading
import tracemalloc

import pytest

from tutorlib import tf

v1 = tf.compat.v1
LONG = 100_000


def chain(x, length):
    for _ in range(length):
        x = -x
    return x


def test_a_long_chain_differentiates_on_a_tape():
    x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        y = chain(x, LONG + 1)
    assert (y.numpy(), tape.gradient(y, x).numpy()) == (-3, -1)


def test_a_long_chain_builds_runs_and_differentiates_in_a_graph():
    with tf.Graph().as_default():
        x = v1.placeholder(tf.float32, [])
        y = chain(x, LONG + 1)
        assert v1.Session().run([y, tf.gradients(y, x)], {x: 3}) == [-3, [-1]]


def count_calls(work):
    calls = 0

    def count(frame, event, arg):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls


def test_the_work_on_a_chain_grows_with_its_length():
    def work(length):
        with tf.Graph().as_default():
            x = v1.placeholder(tf.float32, [None])
            v1.Session().run(tf.gradients(chain(x, length), x), {x: [3]})

    assert count_calls(lambda: work(2000)) < 10.5 * count_calls(lambda: work(200))


def test_a_long_training_loop_holds_its_memory_flat():
    weight = tf.Variable(5.0)

    def train(steps):
        for _ in range(steps):
            with tf.GradientTape() as tape:
                loss = tf.square(weight - 2)
            weight.assign_sub(0.01 * tape.gradient(loss, weight))

    train(100)
    gc.disable()  # so that a reference cycle counts as a leak
    try:
        before = sys.getallocatedblocks()
        train(LONG)
        assert sys.getallocatedblocks() - before < 1000
    finally:
        gc.enable()
    assert weight.numpy() == pytest.approx(2, abs=1e-3)


def test_a_compiled_run_frees_what_it_has_finished_with():
    with tf.Graph().as_default():
        x = y = v1.placeholder(tf.float32, [None])
        for _ in range(50):
            y = tf.concat([y[1:], y[:1]], 0) + 1
        feed = {x: [0.0] * 250_000}
        tracemalloc.start()
        result = v1.Session().run(y, feed)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert result[0] == 50
    assert peak < 6_000_000


def test_threads_keep_their_own_tapes_and_modes():
    shared, turn, results = tf.Variable(2.0), threading.Barrier(3), {}

    def differentiate(power):
        with tf.GradientTape() as tape:
            turn.wait()
            y = shared**power
            turn.wait()
        results[power] = len(tape.steps), tape.gradient(y, shared).numpy()

    threads = [threading.Thread(target=differentiate, args=[power]) for power in (2, 3)]
    for thread in threads:
        thread.start()
    with tf.Graph().as_default() as graph:
        turn.wait(30)
        turn.wait(30)
    for thread in threads:
        thread.join()
    assert results == {2: (2, 4), 3: (2, 12)}
    assert graph.get_operations() == []


@pytest.mark.parametrize(
    "block",
    [tf.GradientTape, lambda: tf.Graph().as_default(), v1.Session, lambda: tf.name_scope("a")],
)
def test_an_interrupt_leaves_the_engine_as_it_was(block):
    with pytest.raises(KeyboardInterrupt), block():
        raise KeyboardInterrupt
    x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        y = x * x
    assert (x.name, tape.gradient(y, x).numpy()) == ("Variable:0", 6)


@pytest.mark.parametrize(
    "make",
    [
        lambda: tf.zeros([10**6, 10**6]),
        lambda: tf.ones([10**9, 10**9, 10**9]),
        lambda: tf.random.normal([10**6, 10**6]),
        lambda: tf.random.uniform([10**6, 10**6], seed=1),
        lambda: tf.ones([10**6, 1]) + tf.ones([10**6]),
    ],
)
def test_a_tensor_too_large_for_memory_is_refused(make):
    with pytest.raises(tf.errors.ResourceExhaustedError, match="OOM when allocating"):
        make()
    with tf.Graph().as_default(), pytest.raises(tf.errors.ResourceExhaustedError):
        v1.Session().run(make())


def test_importing_tf_loads_only_numpy_and_the_standard_library():
    program = """
import sys
before = set(sys.modules)
from tutorlib import tf
tf.constant(1) + 1
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*sorted(loaded - sys.stdlib_module_names))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["numpy", "tutorlib"]
