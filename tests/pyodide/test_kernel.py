"""What a learner can do to the browser's Python, and how it answers."""

import json
import re
from pathlib import PurePosixPath

import pytest

from tests.pyodide.node import as_shipped, shown
from tutorlib.exercises.course import shipped_lessons
from tutorlib.site.inside.lacking import STOPPED, STORED

pytestmark = pytest.mark.pyodide

START = """
from tutorlib import explore, tf
from tutorlib.exercises import expect_error, open_lesson
check, hint, solution = open_lesson("{}")
"""


def results_of(pyodide, lesson, *cells):
    start, *results = pyodide.run([START.format(lesson), *cells], "unrecorded", as_shipped(lesson))
    assert not start["error"]
    return results


def test_a_cell_that_needs_a_lacking_package(pyodide):
    built = json.loads((shipped_lessons() / "16_gradient_descent.ipynb").read_bytes())
    plot = next(cell for cell in built["cells"] if "plt.show()" in cell["source"])
    ours, own, expected, misspelt, download, meant = results_of(
        pyodide,
        "16_gradient_descent",
        "".join(plot["source"]),
        "import matplotlib.pyplot as plt\nprint('so far')\nplt.plot([1])",
        "with expect_error():\n    tf.constant(1.0, tf.bfloat16)",
        "import matplotlip",
        "tf.keras.datasets.mnist.load_data()",
        "with expect_error():\n    import tutorlib.tf.contrib",
    )
    picture, line = (output["data"] for output in ours["outputs"])
    assert picture["image/png"] == plot["outputs"][0]["data"]["image/png"]
    assert line["text/plain"] == STORED.format(package="matplotlib")
    printed, line = own["outputs"]
    assert printed["text"] == "so far\n"
    assert line["data"]["text/plain"] == STOPPED.format(package="matplotlib")
    (line,) = expected["outputs"]
    assert line["data"]["text/plain"] == STOPPED.format(package="ml_dtypes")
    assert not (ours["error"] or own["error"] or expected["error"])
    assert "No module named 'matplotlip'" in misspelt["error"]
    assert "This site downloads no data" in download["error"]
    assert "raised on purpose" in shown(meant)


def test_the_stored_result_is_from_the_nearest_folder_that_the_site_has(pyodide):
    def site(**said):
        for folder, words in said.items():
            cell = {"source": [plot], "outputs": [{"text": [words]}]}
            path = PurePosixPath("originals", folder.strip("_"), "01_rank.ipynb")
            yield str(path), json.dumps({"cells": [cell]}).encode()

    def shown_in(folder):
        cells = [f"import os; os.makedirs({folder!r}); os.chdir({folder!r})", opening, plot]
        return shown(pyodide.run(cells, "off", dict(site(_="English", 中文="Chinese")))[-1])

    opening, plot = START.format("01_rank"), "import h5py\nh5py.File('a')"
    assert shown_in("中文/old").startswith("Chinese")
    assert shown_in("old").startswith("English")


def test_a_lacking_import_stops_only_the_cells_that_use_it(pyodide):
    top, plot, picture, guarded, misspelt, after = results_of(
        pyodide,
        "01_rank",
        "%matplotlib inline\nimport matplotlib.pyplot as plt, math\n"
        "from PIL import Image, ImageOps as ops\nmath.floor(2.5)",
        "plt.plot([1])",
        "ops.flip",
        "try:\n    import h5py\nexcept ImportError:\n    print('none')",
        "plot([1])",
        "1",
    )
    assert shown(top) == "2"
    assert shown(plot).endswith(STOPPED.format(package="matplotlib"))
    assert shown(picture).endswith(STOPPED.format(package="PIL"))
    assert shown(guarded) == "none\n"
    assert "name 'plot' is not defined" in misspelt["error"]
    assert not any(each["error"] for each in (top, plot, picture, guarded, after))


def test_an_answer_is_stopped_and_watched(pyodide):
    results = results_of(
        pyodide,
        "00_start_here",
        "from tutorlib.exercises import checker\nchecker.SECONDS, checker.LEAST_SECONDS = 0, 0.2",
        "def bill(prices, counts):\n    while True:\n        pass\ncheck('bill')",
        "checker.LEAST_SECONDS = 60",
        "def bill(prices, counts):\n    return tf.constant((prices * counts).numpy().sum())",
        "check('bill')",
    )
    assert [each["error"] for each in results if each["error"]] == []
    assert "Is there a loop that never ends?" in shown(results[1])
    assert "NumPy" in shown(results[-1])


def test_a_training_widget_runs_and_pauses(pyodide):
    train = """
import asyncio
widget = explore.decision_regions().set(training=0)
go = widget.panel.inputs["training"].go
go.click()
while widget.progress.steps < 2:
    await asyncio.sleep(0)
print(go.description)
go.click()
await widget.ticker.task
print(widget.progress.steps, widget.running, widget.error)
"""
    (result,) = results_of(pyodide, "19_network_tools", train)
    assert (result["error"], shown(result)) == ("", "Pause\n2 False None\n")


ENDLESS = [
    "def f(): f()\nwith expect_error(): f()",
    "class A:\n    def __getattr__(self, name): return self.other\nwith expect_error(): A().x",
    "@tf.function\ndef g(n): return g(n + 1)\nwith expect_error(): g(tf.constant(1))",
    "class Again(tf.keras.layers.Layer):\n    def call(self, x): return self(x)\n"
    "with expect_error(): Again()(tf.ones([1, 1]))",
]
LONG_LOOP = """
@tf.function
def total(x):
    items = tf.TensorArray(tf.float32, size=5000)
    for i in tf.range(5000):
        items = items.write(i, x * x)
    return tf.reduce_sum(items.stack())

x = tf.Variable(1.0)
with tf.GradientTape() as tape:
    y = total(x)
print(float(tape.gradient(y, x)))
"""


def test_depth_does_not_kill_python(pyodide):
    *endless, long_loop = results_of(pyodide, "21_tf_function", *ENDLESS, LONG_LOOP)
    for result in endless:
        assert re.search("RecursionError .raised on purpose", shown(result))
    assert shown(long_loop) == "10000.0\n"
