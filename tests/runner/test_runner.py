import json
import subprocess
import sys

import pytest

from tutorlib import tf
from tutorlib.runner.files import run_file

OLD_PROGRAM = """
import tensorflow as tf
from tensorflow.python.framework import ops
ops.reset_default_graph()
x = tf.placeholder(tf.float32, [None, 2])
print(x, x.get_shape()[1].value, tf.Session().run(tf.reduce_sum(x), {x: [[1, 2]]}))
"""
OLD_OUTPUT = 'Tensor("Placeholder:0", shape=(None, 2), dtype=float32) 2 3.0\n'


@pytest.fixture
def run(tmp_path, capfd):
    folder = tmp_path / "my 课程"
    folder.mkdir()

    def run(content, name="program.py", **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run_file(path, **options), *capfd.readouterr()

    run.folder = folder
    return run


def notebook(*sources):
    cells = [
        {"cell_type": "code", "source": source.splitlines(True), "metadata": {}, "outputs": []}
        for source in sources
    ]
    title = {"cell_type": "markdown", "source": "# 标题", "metadata": {}}
    content = {"cells": [title, *cells], "metadata": {}, "nbformat": 4, "nbformat_minor": 2}
    return json.dumps(content, ensure_ascii=False)


def test_a_script_is_the_main_program(run):
    (run.folder / "sibling_helper.py").write_text(
        "import tensorflow as tf\nFIVE = tf.add(2, 3)", "utf-8"
    )
    code = "import sys, sibling_helper\nprint(__name__, sys.argv[1:], sibling_helper.FIVE)"
    before = list(sys.argv), list(sys.path)
    assert run(code, argv=["--steps", "3"]) == (
        0, "__main__ ['--steps', '3'] tf.Tensor(5, shape=(), dtype=int32)\n", "",
    )  # fmt: skip
    assert (sys.argv, sys.path) == before


def test_v1_gives_the_old_api_in_graph_mode_and_leaves_nothing_behind(run):
    assert run(OLD_PROGRAM, v1=True) == (0, OLD_OUTPUT, "")
    assert tf.executing_eagerly()
    assert type(tf.zeros([2]).shape[0]) is int


def test_an_old_program_without_v1_is_told_about_it(run):
    code, _, err = run(OLD_PROGRAM)
    assert code == 1
    assert "tutorlib run --v1" in err


@pytest.mark.parametrize(
    ("ending", "code", "err"),
    [
        ("sys.exit()", 0, ""),
        ("sys.exit(3)", 3, ""),
        ("sys.exit('no data')", 1, "no data\n"),
    ],
)
@pytest.mark.parametrize("name", ["program.py", "program.ipynb"])
def test_exit_codes(run, name, ending, code, err):
    source = f"import sys\n{ending}\nprint('never')"
    assert run(notebook(source) if name.endswith("nb") else source, name) == (code, "", err)


@pytest.mark.parametrize("name", ["program.py", "program.ipynb"])
def test_a_traceback_has_only_the_programs_lines(run, name):
    source = "import tensorflow as tf\ndef add():\n    return tf.ones(2) + tf.ones(3)\nadd()"
    code, _, err = run(notebook(source, "print('never')") if name.endswith("nb") else source, name)
    places = [line for line in err.splitlines() if line.startswith("  File")]
    assert code == 1
    assert [name in place for place in places] == [True, True]
    assert "line 3, in add\n    return tf.ones(2) + tf.ones(3)" in err
    assert "InvalidArgumentError: Incompatible shapes: [2] vs. [3]" in err


@pytest.mark.parametrize("name", ["program.py", "program.ipynb"])
def test_python_2_is_a_syntax_error_at_its_line(run, name):
    source = 'x = 1\nprint "hello"'
    code, _, err = run(notebook(source) if name.endswith("nb") else source, name)
    assert code == 1
    assert "line 2" in err
    assert err.count("File") == 1
    assert "Missing parentheses in call to 'print'" in err


@pytest.mark.parametrize("name", ["program.py", "program.ipynb"])
def test_tf_function_can_read_the_source(run, name):
    source = """import tensorflow as tf
@tf.function
def size(x):
    if x < 0:
        x = -x
    return x
print(int(size(tf.constant(-3))))"""
    assert run(notebook(source) if name.endswith("nb") else source, name) == (0, "3\n", "")


def test_a_notebook_runs_with_its_magics_in_its_own_folder(run):
    content = notebook(
        "!pip install -q tensorflow\n%pip install keras\n%matplotlib inline\n%load_ext tensorboard",
        "%%writefile note.txt\nhello",
        "import tensorflow as tf\n%time total = tf.add(1, 2)",
        "!echo from the shell",
        "total;",
        "total",
        "%tensorboard --logdir logs",
    )
    code, out, err = run(content, "lesson.IPYNB")
    assert code == 0
    assert out.splitlines()[-2:] == [
        "from the shell",
        "<tf.Tensor: shape=(), dtype=int32, numpy=3>",
    ]
    assert [line.split()[2] for line in err.splitlines()] == [
        "!pip", "%pip", "%load_ext", "%tensorboard",
    ]  # fmt: skip
    assert (run.folder / "note.txt").read_text("utf-8") == "hello\n"


def test_colabs_choice_of_version_is_followed(run):
    assert run(notebook("%tensorflow_version 1.x", OLD_PROGRAM), "a.ipynb") == (0, OLD_OUTPUT, "")


@pytest.mark.parametrize(
    "first_line", ["%matplotlib inline", "get_ipython().run_line_magic('matplotlib', 'inline')"]
)
def test_a_script_exported_from_a_notebook(run, first_line):
    assert run(f"{first_line}\n{OLD_PROGRAM}\nx", v1=True) == (0, OLD_OUTPUT, "")


def test_a_line_that_starts_with_a_remainder_is_no_magic(run):
    assert run("import sys\nprint(7\n% 4, sys.modules['__main__'].__file__[-3:])")[1] == "3 .py\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", "print('张量')\r\n".encode("utf-8-sig")),
        ("a.py", "# coding: gbk\nprint('张量')".encode("gbk")),
        ("a.ipynb", notebook("print('张量')\r\n").encode("utf-8-sig")),
        ("a.ipynb", notebook("print('张量')").encode("utf-16")),
        (
            "a.ipynb",
            json.dumps(
                {
                    "nbformat": 3,
                    "nbformat_minor": 0,
                    "metadata": {},
                    "worksheets": [
                        {"cells": [{"cell_type": "code", "input": "print('张量')", "outputs": []}]}
                    ],
                }
            ),
        ),
    ],
    ids=["BOM and CRLF", "declared encoding", "notebook BOM", "notebook UTF-16", "old notebook"],
)
def test_files_as_people_save_them(run, name, content):
    assert run(content, name) == (0, "张量\n", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", "print('张量')".encode("gbk"), "not UTF-8"),
        ("a.py", "print(1)".encode("utf-16"), "not UTF-8"),
        ("a.ipynb", notebook("1").encode("gbk"), "not UTF-8"),
        ("a.ipynb", "<!DOCTYPE html><html>", "not a notebook"),
        ("a.ipynb", notebook("1")[:40], "not a notebook"),
        ("a.ipynb", "[1, 2]", "not a notebook"),
        ("a.ipynb", "", "not a notebook"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_is_named_with_the_cause(run, name, content, cause):
    code, out, err = run(content, name)
    assert (code, out) == (2, "")
    assert name in err
    assert cause in err


def test_a_missing_file_and_a_folder(tmp_path, capsys):
    assert run_file(tmp_path / "nothing.py") == run_file(tmp_path) == 2
    err = capsys.readouterr().err
    assert "no such file" in err
    assert "a folder" in err


def test_the_command_passes_flags_to_an_old_program(tmp_path):
    script = tmp_path / "train.py"
    script.write_text(
        """import tensorflow as tf
flags = tf.app.flags
flags.DEFINE_integer("steps", 1, "100% of them")
flags.DEFINE_float("rate", 0.5, "")
flags.DEFINE_boolean("save", True, "")
flags.DEFINE_boolean("plot", False, "")
flags.DEFINE_string("folder", "logs", "")
FLAGS = flags.FLAGS
def main(rest):
    FLAGS.folder += "/run"
    print(FLAGS.steps, FLAGS.rate, FLAGS.save, FLAGS.plot, FLAGS.folder, rest[1:])
    return 4
if __name__ == "__main__":
    tf.app.run()
""",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "tutorlib.cli", "run", "--v1", script]
    arguments = ["extra", "--steps=7", "--nosave", "--plot"]
    done = subprocess.run([*command, *arguments], capture_output=True, encoding="utf-8", timeout=60)
    assert (done.returncode, done.stdout) == (4, "7 0.5 False True logs/run ['extra']\n")
