"""The engine leaves the learner's process alone, holds on to nothing, and owns up to its faults."""

import copy
import gc
import subprocess
import sys
import traceback
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tutorlib import tf, why_none
from tutorlib.ops.elementwise.arithmetic import Exp
from tutorlib.views.snapshot.tape import Recording

SETTINGS = """
import gc, os, random, signal, sys, tracemalloc, warnings
from concurrent.futures import ThreadPoolExecutor
import numpy as np, threadpoolctl

def settings():
    return [
        np.geterr(), np.get_printoptions(), np.getbufsize(), np.random.get_state()[1].tolist(),
        random.getstate(), sys.getrecursionlimit(), sys.getswitchinterval(), sys.excepthook,
        sys.gettrace(), sys.getprofile(), gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(),
        signal.getsignal(signal.SIGINT), dict(os.environ), list(warnings.filters), list(sys.path),
        [library["num_threads"] for library in threadpoolctl.threadpool_info()],
        np.float32(1e-30) * np.float32(1e-10),  # a library can have the processor drop denormals
    ]

threadpoolctl.threadpool_limits(2)
os.environ.pop("OPENBLAS_NUM_THREADS", None)
before = settings()
tracemalloc.start()
from tutorlib import tf
# Freeing one large block makes the C library keep all smaller ones for ever after.
now, peak = tracemalloc.get_traced_memory()
assert peak - now < 5e6, "importing made and freed a large block"
tracemalloc.stop()

@tf.function
def work(x):
    if tf.reduce_sum(x) > 0:
        x = x @ x / 0 + tf.random.normal([300])
    return tf.einsum("ij,jk", x, x)

x = tf.ones([300, 300])
work(x)
with ThreadPoolExecutor(4) as pool:
    list(pool.map(work, [x] * 12))
busy = tf.function(lambda x: tf.nn.softmax(x * 2))
for _ in range(100):
    busy(tf.ones([1000, 1000]))
assert settings() == before, [(a, b) for a, b in zip(before, settings()) if a != b]
"""


def test_importing_and_using_it_changes_no_setting_of_the_process(tmp_path):
    (tmp_path / "program.py").write_text(SETTINGS)
    done = subprocess.run([sys.executable, tmp_path / "program.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def restless_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("sparse", [False, True])
def test_what_one_thread_reads_is_not_changed_by_another(sparse, restless_threads):
    weights, gradient = tf.Variable(tf.zeros([200, 200])), tf.ones([200, 200])
    if sparse:
        gradient = tf.IndexedSlices(gradient, tf.range(200))
    optimizer = tf.compat.v1.train.MomentumOptimizer(0.5, 0.5)

    def step():
        optimizer.apply_gradients([(gradient, weights)])

    step()
    seen = []
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(lambda: [step() for _ in range(100)])
        while not training.done():
            for variable in (weights, optimizer.get_slot(weights, "momentum")):
                for read in (variable.value(), tf.gather(variable, [0, 199])):
                    seen.append((read, read.numpy().flat[0]))
            del seen[:-400]
            assert all(read.known.flat[0] == read.known.flat[-1] == then for read, then in seen)
        training.result()


def test_a_copy_of_a_variable_goes_its_own_way():
    first = tf.Variable([1, 2])
    first[0].assign(5)
    second = copy.deepcopy(first)
    first[1].assign(9)
    assert (first.numpy().tolist(), second.numpy().tolist()) == ([5, 9], [5, 2])


def test_no_attribute_lets_a_constant_be_changed():
    arrays = [tf.constant([1, 2]).known]
    with tf.Graph().as_default():
        x = tf.constant([1, 2])
        arrays += x.known, (x + x).known, x.op.get_attr("value")
    for array in arrays:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 9


def long_tape(x, unused):
    with tf.GradientTape() as tape:
        y = x
        for _ in range(20):
            y = tf.sin(y)
        y = tf.reduce_sum(y) + tf.reduce_sum(tf.round(unused))
    return tape, y


def test_a_used_tape_keeps_little_memory_and_can_still_explain():
    x, unused = tf.Variable(tf.ones([500, 500])), tf.Variable([1.5])
    tracemalloc.start()
    tape, y = long_tape(x, unused)
    recorded, explanation = tracemalloc.get_traced_memory()[0], why_none(tape, y, unused)
    tape.gradient(y, x)
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert recorded > 20e6 > 5e6 > kept
    assert why_none(tape, y, unused) == explanation
    assert [id(v) for v in tape.watched_variables()] == [id(x), id(unused)]
    with pytest.raises(ValueError, match="let go of its large values"):
        Recording(tape, {})


@pytest.mark.parametrize("method", ["gradient", "jacobian", "batch_jacobian"])
def test_a_used_tape_keeps_no_tensor(method):
    x, other = tf.ones([2, 2]), tf.ones([2, 2])
    with tf.GradientTape() as tape:
        tape.watch(x)
        unfollowed, followed = other * 2, x * 2
        y = followed * unfollowed
        followed.numpy()
    getattr(tape, method)(y, x)
    watchers = list(map(weakref.ref, (x, other, unfollowed, followed, y)))
    del x, other, unfollowed, followed, y
    gc.collect()
    assert [watcher() for watcher in watchers] == [None] * 5


@pytest.mark.parametrize("slip", [TypeError, ValueError, IndexError, KeyError, AttributeError])
@pytest.mark.parametrize("run", [tf.exp, lambda x: tf.function(tf.exp)(x)], ids=["eager", "graph"])
def test_a_fault_in_a_kernel_is_not_blamed_on_the_learner(run, slip, monkeypatch):
    def faulty_kernel(x):
        raise slip("a slip")

    monkeypatch.setattr(Exp, "kernel", faulty_kernel)
    with pytest.raises(tf.errors.InternalError, match="The fault is tutorlib's") as caught:
        run(tf.constant(np.ones(3)))
    assert type(caught.value.__cause__) is slip
    assert "faulty_kernel" in "".join(traceback.format_exception(caught.value))
