"""Under TensorFlow's English words, all the advice that the course reaches is in Chinese."""

import linecache
import re
import subprocess
import sys
from random import Random

import pytest

from tests.course.proof import results_of, through_json
from tests.function.broken_routes import BREAKS, program, run
from tests.language.english import english_in
from tests.views.test_every_widget import extremes
from tutorlib import explore, tf, why_none
from tutorlib.classroom.assembly import assemble
from tutorlib.core import errors
from tutorlib.exercises.check_mode import MODE_VARIABLE
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.trials import PRACTICE_SEED, make_trials
from tutorlib.language import speaking, spoken
from tutorlib.language.wrapping import CELL_COLUMNS, WIDE, columns

COURSE = Course.builtin("en")
WITH_ERRORS = [name for name, lesson in COURSE.lessons.items() if "expect_error(" in lesson.text]


@pytest.fixture
def advice(monkeypatch, tmp_path):
    """Speak Chinese, and collect each piece of advice that an error is given."""
    given = []

    class Overheard(errors.Message):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "advice" and spoken() == "zh":  # a check also works in English, unseen
                given.extend(str(piece) for piece in value)

    monkeypatch.setattr(errors, "Message", Overheard)
    monkeypatch.setenv(MODE_VARIABLE, "off")
    monkeypatch.chdir(tmp_path)
    with speaking("zh"):
        yield given
        assert spoken() == "zh"


def untranslated(advice):
    """Lines that hold English sentences, or words and no Chinese."""
    lines = {line for piece in advice for line in piece.splitlines()}
    return sorted(
        line
        for line in lines
        if not line.startswith("TensorFlow has ")  # a first line, which Chinese follows
        and (english_in(line) or re.match(rf"[ ^\d]*\w+ [^{WIDE}]*\w[^{WIDE}]*$", line))
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_ERRORS)
def test_a_lessons_errors(name, advice):
    notebook = assemble(COURSE.lessons[name], solved=True)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    last = max(at for at, cell in enumerate(cells) if "expect_error(" in cell)
    namespace = {"__name__": "__main__"}
    for at, cell in enumerate(cells[: last + 1]):
        linecache.cache[f"cell {at}"] = len(cell), None, cell.splitlines(True), f"cell {at}"
        with speaking("zh"):  # the first cell of an English notebook asks for English
            exec(compile(re.sub(r"(?m)^%.*", "", cell), f"cell {at}", "exec"), namespace)
    assert untranslated(advice) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", COURSE.lessons)
def test_a_lessons_mistakes_and_starters(name, advice):
    for exercise in COURSE.lessons[name].exercises().values():
        if exercise.kind != "written":
            trials = through_json(make_trials(exercise, PRACTICE_SEED))
            results_of(exercise, exercise.starter_code(), trials)
            for _, code in exercise.mistake_codes():
                results_of(exercise, code, trials)
    assert untranslated(advice) == []


@pytest.mark.slow
def test_the_drills_and_the_widgets(advice):
    for topic in TOPICS.values():
        for seed in range(60):
            topic.question(Random(seed)).answer()
    for name in dir(explore):
        list(extremes(name, mixtures=4))
    assert advice
    assert untranslated(advice) == []


@pytest.mark.parametrize(
    "code",
    [
        "tf.ones([2, 3]) + tf.ones([2])",
        "tf.ones([2]) + tf.ones([2], tf.float64)",
        "tf.ones([2]) & tf.ones([2])",
        "tf.ones([2, 3]) @ tf.ones([2, 3])",
        "tf.ones([2])[5]",
        "tf.ones([2]).round()",
        "tf.constant([1, 'a'])",
        "tf.reduce_sum(tf.ones([2, 3]), axis=2)",
        "tf.reduce_sum(tf.ones([2]), dim=0)",
        "tf.reshape(tf.ones([6]), [4])",
        "tf.Session",
        "tf.arange",
        "tf.data.Dataset.range(3).cache('file')",
        "tf.function(lambda x: x.numpy())(tf.ones([2]))",
        "tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])(tf.ones([2, 4]))",
        "tf.keras.losses.categorical_crossentropy(tf.ones([2]), tf.ones([2, 3]))",
        "tf.keras.optimizers.Adam(lr=0.1)",
    ],
)
def test_only_the_advice_changes_with_the_language(code):
    def raised():
        tf.keras.backend.clear_session()
        with pytest.raises(Exception) as caught:
            eval(code)
        return caught.type, errors.message_of(caught.value)

    kind, english = raised()
    with speaking("zh"):
        same_kind, chinese = raised()
    assert (same_kind, chinese.words, chinese.reason) == (kind, english.words, english.reason)
    assert untranslated(english.advice)
    assert chinese.advice and untranslated(chinese.advice) == []


def test_what_tutorlib_lacks_is_said_again_in_chinese():
    with speaking("zh"):
        first, second = errors.lacking("mixed precision").splitlines()
    assert first == "TensorFlow has mixed precision, but tutorlib does not."
    assert "混合精度" in second
    assert errors.lacking("mixed precision") == first


@pytest.mark.parametrize("kind", BREAKS)
def test_why_none_fits_a_cell_in_chinese(kind):
    for seed in range(8):
        with speaking("zh"):
            text = why_none(*map(run(program(seed, kind)).get, ("tape", "y", "x")))
        assert english_in(text) == [] and re.search(f"[{WIDE}]", text)
        assert max(map(columns, text.splitlines())) <= CELL_COLUMNS


def test_the_engine_loads_no_catalogue_in_english():
    code = "import sys; from tutorlib import tf; sys.exit('polib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
