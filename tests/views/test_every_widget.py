"""What must hold for every widget of `explore`, found by listing them."""

import inspect
import random
import re

import pytest

from tests.language.english import english_in
from tests.views.lettering import assert_legible, english_left
from tests.views.reading import elements
from tutorlib import explore, tf
from tutorlib.language import ENGLISH, speaking
from tutorlib.language.catalogue import languages
from tutorlib.views import draw
from tutorlib.views.parse import InputError
from tutorlib.views.shell import Label, Text
from tutorlib.views.shell.labels import shown

pytestmark = pytest.mark.parametrize("name", dir(explore))

translated = pytest.mark.parametrize("language", [it for it in languages() if it != ENGLISH])

TYPOS = ["", "[1, 2", "two", "1 2", "-1", "0", "()", "[]", "1e999", "9" * 50, "x" * 5000, "<b>&"]


def make(name):
    return getattr(explore, name)()


def seen(widget):
    picture = widget.picture
    assert elements(picture, "text") and picture.alt
    assert picture.width * 0.85 <= draw.WIDTH, f"too wide at {widget.settings}"
    return picture.svg(), picture.caption


def test_every_control_changes_the_picture(name):
    controls = make(name).controls
    assert controls
    for moved, control in controls.items():
        widget = make(name)
        pictures = {seen(widget)}
        for setting in control.samples():
            pictures.add(seen(widget.set(**{moved: setting})))
        assert len(pictures) > 1, f"{moved} does nothing (a Text needs examples)"


def extremes(name, mixtures=12):
    """The widget as it starts, with all controls at each end, and with mixtures of samples."""
    widget, pick = make(name), random.Random(0).choice
    yield widget
    for choose in (lambda each: each[0], lambda each: each[-1], *[pick] * mixtures):
        for moved in widget.names:  # one at a time, since a control may depend on earlier ones
            if samples := widget.controls[moved].samples():
                widget.set(**{moved: choose(samples)})
        if not isinstance(widget.error, InputError | tf.errors.OpError):
            yield widget


def test_no_text_is_cut_off_or_written_over(name):
    for widget in extremes(name):
        assert_legible(widget)


@translated
def test_a_translation_is_legible_and_whole(name, language):
    with speaking(language):
        for widget in extremes(name, mixtures=4):
            assert_legible(widget)
            assert english_left(widget) == [], widget.settings


@translated
def test_labels_are_translated_and_settings_are_not(name, language):
    english = make(name)
    settings, title = dict(english.settings), english.title
    with speaking(language):
        widget = make(name)
        assert widget.settings == settings and widget.title != title
        for moved, control in widget.controls.items():
            assert control.samples() == english.controls[moved].samples()
            options = [*getattr(control, "options", ()), *getattr(control, "examples", ())]
            for label in [control.label, getattr(control, "reset", ""), *options]:
                is_words = re.fullmatch("[A-Za-z ]{2,}", label) and label != "None"
                assert isinstance(label, Label) or not is_words or shown(label) != label
                assert english_in(shown(label)) == []


def test_controls_work_together_on_the_page(name):
    widget = make(name)
    panel = widget.panel
    for end in (-1, 0):
        for moved in widget.names:
            for setting in widget.controls[moved].samples()[end:][:1]:
                panel.move(moved, setting)
            if not isinstance(widget.error, InputError):  # two settings may rightly not go together
                assert widget.picture.inline_svg() in panel.stage.value


def test_a_typo_gets_a_message(name):
    for typed_in, control in make(name).controls.items():
        if isinstance(control, Text):
            widget = make(name)
            for typo in TYPOS:
                error = widget.set(**{typed_in: typo}).error
                if error is not None and not isinstance(error, InputError | tf.errors.OpError):
                    raise AssertionError(f"typing {typo[:20]!r} into {typed_in}") from error
            assert widget.set(**{typed_in: control.start}).error is None


def test_its_still_is_the_same_every_time(name):
    first, second = (make(name)._repr_mimebundle_() for _ in range(2))
    assert "application/vnd.jupyter.widget-view+json" in first
    assert first["text/plain"] == second["text/plain"]
    assert first["text/html"] == second["text/html"]
    assert "data:image/svg+xml" in first["text/html"]


def test_it_leaves_the_learners_graph_tape_and_seed_alone(name):
    with tf.Graph().as_default() as graph:
        seen(make(name))
    assert graph.get_operations() == []

    tf.random.set_seed(7)
    expected = tf.random.uniform([3]).numpy().tolist()
    tf.random.set_seed(7)
    with tf.GradientTape() as tape:
        seen(make(name))
    drawn = tf.random.uniform([3]).numpy().tolist()
    tf.random.set_seed(None)
    assert (tape.steps, drawn) == ([], expected)


def test_it_explains_itself(name):
    assert f"explore.{name}(" in inspect.getdoc(getattr(explore, name))


def test_the_stills_title_ends_with_one_mark(name):
    assert make(name).html().partition("</b>")[0].endswith((".", "?"))
    assert "?.</b>" not in make(name).html()
