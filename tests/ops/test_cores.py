"""Large work is cut into parts for several cores, and gives what it would give in one piece."""

import subprocess
import sys
import threading
import time
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from tests.ops.test_large import numbers
from tutorlib import tf
from tutorlib.core import cores, memory


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(cores, "count", lambda: 3)


def blas_threads():
    return [
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    ]


def test_parts_come_back_in_order():
    assert cores.share(lambda n: n * n, range(50)) == [n * n for n in range(50)]
    assert cores.share(abs, []) == []


def test_blas_has_its_threads_back_even_after_an_error():
    before = blas_threads()
    assert 1 in cores.on_one(blas_threads) or not before
    with pytest.raises(ZeroDivisionError):
        cores.share(lambda n: 1 / n, [2, 1, 0, 3])
    assert blas_threads() == before


def test_the_cores_are_counted_before_blas_is_held_back(monkeypatch):
    monkeypatch.undo()
    expected = cores.count()
    cores.count.cache_clear()
    assert cores.on_one(cores.count) == expected


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_waits_for_the_other_thread_to_finish(failing):
    both_began, finished = threading.Barrier(2, timeout=60), []

    def work(part):
        both_began.wait()
        if part == failing:
            raise KeyError(part)
        time.sleep(0.05)
        finished.append(part)

    with pytest.raises(KeyError):
        cores.take_turns(work, [0, 1])
    assert finished == [1 - failing]


@pytest.mark.parametrize(
    ("left", "right"),
    [((701, 300), (300, 299)), ((299, 300), (300, 701)), ((7, 99, 300), (300, 299))],
)
@pytest.mark.parametrize("flipped", [False, True])
def test_matrix_products(left, right, flipped):
    a, b = numbers(*left), numbers(*right)
    given = (a.mT, b.mT) if flipped else (a, b)
    np.testing.assert_allclose(tf.matmul(*given, flipped, flipped), a @ b, atol=1e-3, strict=True)


def test_a_large_product_of_unequal_sides_is_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="Matrix size-incompatible"):
        tf.matmul(numbers(701, 300), numbers(301, 299))


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_softmax(axis):
    x = numbers(101, 80, 70)
    expected = np.exp(x) / np.exp(x).sum(axis, keepdims=True)
    np.testing.assert_allclose(tf.nn.softmax(x, axis), expected, 1e-5)


@pytest.mark.parametrize("window", [2, 3])
def test_a_batch_of_images_gives_what_each_gives_alone(window):
    filters = tf.Variable(numbers(3, 3, 8, 16))

    def results(images):
        images = tf.Variable(images)
        with tf.GradientTape() as tape:
            pooled = tf.nn.max_pool(tf.nn.conv2d(images, filters, 1, "SAME"), window, 2, "SAME")
        return pooled, *tape.gradient(pooled, [images, filters])

    batch = numbers(37, 28, 28, 8).round()
    filters.assign(tf.round(filters))  # whole numbers add up exactly, in any order
    pooled, to_images, to_filters = zip(*map(results, batch[:, None]), strict=True)
    expected = np.concatenate(pooled), np.concatenate(to_images), np.sum(to_filters, 0)
    for result, wanted in zip(results(batch), expected, strict=True):
        np.testing.assert_array_equal(result, wanted)


def test_a_large_variable_is_updated_throughout():
    start, gradient = numbers(1001, 400), numbers(400, 1001).T
    weights = tf.Variable(start)
    tf.keras.optimizers.SGD(0.5).apply_gradients([(tf.constant(gradient), weights)])
    np.testing.assert_array_equal(weights, start - 0.5 * gradient)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float64", "int32", "complex64"])
@pytest.mark.parametrize("rows", [100, 7000])
def test_large_products_keep_their_dtype(dtype, rows):
    result = tf.ones([rows, 64], dtype) @ tf.ones([64, 64], dtype)
    assert result.dtype == dtype
    assert (result.numpy() == 64).all()


@pytest.mark.parametrize(
    ("files", "numbers"),
    [
        ({"cpu.max": "150000 100000\n"}, [150000, 100000]),
        ({"cpu.max": "max 100000\n"}, []),
        ({"quota": "-1\n", "period": "100000\n"}, [-1, 100000]),
        ({}, []),
    ],
)
def test_a_containers_limit_is_read_from_either_kind_of_file(files, numbers, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="ascii")
    names = [str(tmp_path / name) for name in ("cpu.max", "quota", "period")]
    assert memory.container_limit(*names) == numbers


@pytest.mark.parametrize(("rows", "page"), [(129, 2**12), (1024, 2**21)])
def test_a_large_result_starts_at_a_page(rows, page):
    array = memory.new_array((rows, 1024), np.dtype("float32"))
    assert (array.shape, array.ctypes.data % page) == ((rows, 1024), 0)


def test_work_that_no_helper_began_is_not_kept(monkeypatch):
    waiting = []
    monkeypatch.setattr(cores, "_helpers", lambda: SimpleNamespace(put=waiting.append))
    array = np.arange(3)
    watcher = weakref.ref(array)
    assert cores.share(array.item, range(3)) == [0, 1, 2]
    del array
    assert len(waiting) == 2
    assert watcher() is None


AFTER_THE_END = """
import atexit, threading
from tutorlib.core import cores
cores.count = lambda: 2

def work():
    threading.main_thread().join()
    print(cores.share(abs, [-1, -2]))

atexit.register(lambda: print(cores.share(abs, [-3, -4])))
threading.Thread(target=work).start()
"""


def test_work_is_done_after_the_main_program_has_ended():
    done = subprocess.run([sys.executable, "-c", AFTER_THE_END], capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr) == (["[1, 2]", "[3, 4]"], "")
