import gc
import subprocess
import sys
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

from tutorlib import tf


def test_a_trace_runs_from_arrays_to_arrays():
    w = tf.Variable(2.0)
    concrete = tf.function(lambda x: {"b": x * w, "a": x + 1}).get_concrete_function(
        tf.TensorSpec([None])
    )
    assert [y.tolist() for y in concrete.plan(np.ones(2, "f"))] == [[2, 2], [2, 2]]
    assert "Mul(feed0, " in concrete.compiled_source


def test_a_learners_names_never_become_source():
    spec = tf.TensorSpec([], name="x); import os #")
    concrete = tf.function(lambda x: x + 1, input_signature=[spec]).get_concrete_function()
    assert "import" not in concrete.compiled_source


def test_an_error_in_a_rewritten_branch_points_at_its_line():
    @tf.function
    def broken(x):
        for _ in tf.range(3):
            if x > 0:
                x = x + tf.constant(1)
        return x

    with pytest.raises(TypeError) as raised:
        broken(tf.constant(1.0))
    assert traceback.extract_tb(raised.tb)[-1].line == "x = x + tf.constant(1)"
    assert tf.executing_eagerly()


def test_a_failed_trace_can_be_tried_again():
    answers = iter([None, 2])
    add = tf.function(lambda x: x + next(answers))
    with pytest.raises(ValueError):
        add(tf.constant(1))
    assert add(tf.constant(1)) == 3


def test_functions_from_notebook_cells_are_converted(tmp_path):
    shell = InteractiveShell(user_ns={"tf": tf}, ipython_dir=str(tmp_path))
    main = sys.modules["__main__"]
    try:
        shell.run_cell("%precision 3\ndef size(x):\n    return x if x > 0 else -x")
        cell = "tf.function(lambda x: size(x) * 2 if x != 0 else 7)(tf.constant(-2)).numpy()"
        assert shell.run_cell(cell).result == 4
    finally:
        shell.run_cell("%precision")
        shell.restore_sys_module_state()
        sys.modules["__main__"] = main


def test_straight_line_code_does_not_load_the_converter(tmp_path):
    program = tmp_path / "程序 one.py"
    program.write_text(
        "import sys\nfrom tutorlib import tf\n"
        "def helper(x):\n    return tf.square(x)  # 平方\n"
        "print(tf.function(lambda x: helper(x))(3).numpy(), 'malt' in sys.modules)\n",
        encoding="utf-8",
    )
    assert subprocess.check_output([sys.executable, program], text=True).split() == ["9", "False"]


def test_a_traced_method_lets_its_object_go():
    class Model(tf.Module):
        def __init__(self):
            self.w = tf.Variable(1.0)

        @tf.function
        def __call__(self, x):
            return x * self.w

    model = Model()
    model(tf.constant(1.0))
    variable = weakref.ref(model.w)
    del model
    gc.collect()
    gc.collect()
    assert variable() is None


def test_threads_share_a_function_but_not_their_tapes():
    cube = tf.function(lambda x: x**3 if x > 0 else x)

    def slope(value):
        x = tf.Variable(float(value))
        with tf.GradientTape() as tape:
            y = cube(x * 1)
        return float(tape.gradient(y, x))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(slope, range(1, 40))) == [3.0 * n * n for n in range(1, 40)]


def test_a_long_loop_collects_and_differentiates():
    @tf.function
    def squares(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            found = tf.TensorArray(tf.float32, 0, dynamic_size=True)
            for value in x:
                found = found.write(found.size(), value * value)
            y = found.stack()
        return tape.gradient(y, x)

    x = np.arange(20_000, dtype="f")
    np.testing.assert_array_equal(squares(x), 2 * x)


def test_a_huge_range_is_counted_and_never_made():
    @tf.function
    def first_square_above(limit):
        found = tf.constant(0, tf.int64)
        for n in tf.range(10**12, dtype=tf.int64):
            found = n * n
            if found > limit:
                break
        return found

    assert first_square_above(50) == 64


def test_a_graph_with_loops_and_choices_can_be_printed():
    @tf.function
    def halve(x):
        while x > 1:
            x = x / 2 if x > 4 else x - 1
        return x

    graph_def = halve.get_concrete_function(tf.TensorSpec([])).graph.as_graph_def()
    assert "StatelessWhile" in [node.op for node in graph_def.node]
