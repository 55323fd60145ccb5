import asyncio
import inspect
import itertools
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

from tests.views.jobs import run_job
from tutorlib import explore, tf
from tutorlib.views import draw, parse
from tutorlib.views.shell import (
    Buttons,
    Choice,
    Job,
    Several,
    Slider,
    Stepper,
    Text,
    Toggle,
    Widget,
)


def echo(**values):
    return draw.Picture(draw.text("echo"), str(list(values.values())))


def test_the_page_drives_the_picture():
    widget = Widget(
        "Echo",
        echo,
        size=Slider("Size", 2, 0, 5),
        rate=Slider("Rate", 0.05, 0.001, 1, 0.5, log=True),
        axis=Choice("Axis", [0, 1, None], None),
        keep=Toggle("Keep"),
        shape=Text("Shape", "2", parse.shape, examples=["4, 5"]),
        some=Several("Some", "abc", "c"),
        presses=Buttons("Do", {"up": 1}, reset="Clear"),
        step=Stepper(2),
    )
    inputs = widget.panel.inputs
    assert widget.picture.caption == "[2, 0.05, None, False, (2,), ['c'], [], 0]"
    inputs["size"].field.value = 4
    inputs["rate"].field.index += 1
    inputs["axis"].field.value = "1"
    inputs["keep"].field.value = True
    inputs["shape"].menu.index = 1
    inputs["some"].parts["a"].value = True
    for _ in range(3):
        inputs["presses"].parts["up"].click()
        inputs["step"].root.children[-1].click()
    assert "[4, 0.1, 1, True, (4, 5), [&#x27;a&#x27;, &#x27;c&#x27;], [1, 1, 1], 2]" in (
        widget.panel.stage.value
    )
    assert inputs["shape"].field.value == "4, 5"
    inputs["presses"].root.children[-1].click()
    assert widget.settings["presses"] == ()


def test_a_control_follows_those_before_it():
    widget = Widget(
        "Echo",
        echo,
        shape=Text("Shape", "2, 3, 4", parse.shape),
        axis=lambda shape: Choice("Axis", range(len(shape))),
        row=lambda shape: Slider("Row", 0, 0, shape[0]),
    )
    inputs = widget.panel.inputs
    widget.set(axis="2", row=2).set(shape="1, 1")
    assert widget.picture.caption == "[(1, 1), 0, 1]"
    assert (list(dict(inputs["axis"].field.options)), inputs["row"].field.max) == (["0", "1"], 1)


def test_a_typo_keeps_the_last_picture_under_a_message():
    widget = Widget("Echo", echo, shape=Text("Shape", "2", parse.shape))
    field = widget.panel.inputs["shape"].field
    field.value = "(2, <i>"
    assert "pair up" in widget.panel.stage.value and "[(2,)]" in widget.panel.stage.value
    assert field.value == "(2, <i>"
    field.value = "3"
    assert "tl-message" not in widget.panel.stage.value


def test_an_error_from_the_engine_is_shown():
    widget = Widget("Add", lambda n: tf.zeros([2]) + tf.zeros([n]), n=Slider("n", 3, 1, 3))
    assert widget.message.startswith("InvalidArgumentError: ")
    assert "Incompatible shapes" in widget.html()
    assert "Incompatible shapes" in widget.panel.stage.value


def test_nothing_is_drawn_until_it_is_displayed():
    calls = []
    widget = Widget("Lazy", lambda: calls.append(1) or echo())
    assert (repr(widget), calls) == ("<widget: Lazy>", [])
    widget._repr_mimebundle_()
    assert calls == [1]


def counter(generator):
    return Widget("Count", echo, by=Slider("By", 1, 1, 5), total=Job("Go", generator, pace=0))


def test_a_job_runs_to_its_end_and_restarts_when_its_settings_move():
    widget = counter(lambda by: iter(range(0, 4 * by, by)))
    run_job(widget, widget.panel.inputs["total"].go.click)
    assert widget.picture.caption == "[1, 3]"
    assert widget.panel.inputs["total"].go.description == "Go"
    assert widget.set(by=2).picture.caption == "[2, 0]"
    assert widget.set(total=2).picture.caption == "[2, 4]"
    assert widget.set(total=0).picture.caption == "[2, 0]"


def test_an_endless_job_can_be_paused():
    widget = counter(lambda by: itertools.count(0, by))
    go = widget.panel.inputs["total"].go

    async def pause_after_a_while():
        go.click()
        while widget.progress.steps < 3:
            await asyncio.sleep(0)
        assert go.description == "Pause"
        go.click()
        await widget.ticker.task

    asyncio.run(pause_after_a_while())
    assert widget.progress.steps == 3 and go.description == "Go"


def test_a_job_that_fails_stops_and_says_why():
    widget = counter(lambda by: (1 // n for n in (1, 0)))
    run_job(widget, widget.start)
    assert not widget.running and "ZeroDivisionError" in widget.message


def test_explore_suggests_a_name():
    with pytest.raises(AttributeError, match="Did you mean 'brackets'"):
        explore.bracket  # noqa: B018


def test_drawing_a_tensor_loads_no_heavy_library():
    program = (
        "import sys; from tutorlib.views.showing import view_of; view_of([1]).html();"
        "print({'ipywidgets', 'matplotlib', 'pygraphviz'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_the_guides_example_works():
    guide = Path(__file__).parents[2].joinpath("docs", "widgets.md").read_text(encoding="utf-8")
    example = {}
    exec(guide.split("```python")[1].split("```")[0], example)
    assert example["totals"]().set(axis="0").picture.caption == "The result has shape `(3,)`."


def test_explore_completes_and_explains_in_a_notebook():
    namespace = {"explore": explore}
    names = [each.name for each in jedi.Interpreter("explore.", [namespace]).complete()]
    assert set(dir(explore)) <= set(names)
    assert "fetches" in inspect.signature(explore.session_run).parameters
