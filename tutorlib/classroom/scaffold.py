"""`tutorlib new-course`: a course folder with one assignment, ready to edit."""

import json
from collections.abc import Sequence
from pathlib import Path

from tutorlib.classroom.errors import GradingError
from tutorlib.exercises.cell_names import names_defined, names_used
from tutorlib.exercises.course import Course, Lesson, borrow, require_language
from tutorlib.exercises.script import CODE_CELL, Guess
from tutorlib.language import ENGLISH, phrase, speaking, tr

LESSON = "01_homework"

TITLE = phrase("Homework 1")
INTRODUCTION = phrase(
    "Fill in each answer cell, then run the check below it as often as you like. Hand in this "
    "notebook. It will be run again from the top, and your answers tried on new inputs."
)

EXAMPLE_TEXT = """\
```python
from tutorlib import tf
```

{{exercise total_shape}}

{{exercise shop_totals}}
"""

IMPORTS = '''\
"""{warning}"""

from tutorlib import tf
from tutorlib.exercises import as_tensor, assume, borrow, exercise, method, predict, written
'''

EXAMPLES = '''
@predict(
    "shape",
    title="{shape_title}",
    points=1,
    hints=["{shape_hint}"],
)
def total_shape():
    """{shape_task}"""
    sales = tf.ones((4, 7))
    return tf.reduce_sum(sales, axis=1)


total_shape.mistake("{shape_mistake}", (7,))


@exercise(
    title="{totals_title}",
    given=lambda rng: {{"sales": rng.numbers(rng.shape(2), 0, 50)}},
    assumes=[assume.not_negative("sales")],
    method=[method.in_tensorflow()],
    points=2,
    hints=["{adding_hint}", "{axes_hint}"],
)
def shop_totals(sales):
    """{totals_task}"""
    return tf.reduce_sum(sales, axis=1)


@shop_totals.mistake("{totals_mistake}")
def _(sales):
    return tf.reduce_sum(sales, axis=0)
'''

WORDS = {
    "warning": phrase(
        "The solutions. Keep this folder to yourself, and hand out what `tutorlib build` makes "
        "of it."
    ),
    "shape_title": phrase("Total shape"),
    "shape_hint": phrase("The axis you name is the one that disappears."),
    "shape_task": phrase(
        "Four shops each report seven days of sales. What shape do the totals have?"
    ),
    "shape_mistake": phrase("Axis 1 is the days, and it is the days that are added away."),
    "totals_title": phrase("Shop totals"),
    "adding_hint": phrase("Adding up is `tf.reduce_sum`."),
    "axes_hint": phrase("Rows are axis 0, columns are axis 1."),
    "totals_task": phrase("Each row holds one shop's daily sales. Return one total a shop."),
    "totals_mistake": phrase("That gives one total a day. Add along the other axis."),
}


def new_course(folder: Path, picks: Sequence[str] = (), language: str = ENGLISH) -> Path:
    """Start from the picked exercises (`01` or `01:name`), or from two examples."""
    require_language(language)
    require_empty(folder)
    with speaking(language):
        words = {name: _within_quotes(tr(message)) for name, message in WORDS.items()}
        text, code = _picked(picks) if picks else (EXAMPLE_TEXT, EXAMPLES.format(**words))
        text = f"# {tr(TITLE)}\n\n{tr(INTRODUCTION)}\n\n{text}"
    lesson = folder / LESSON
    lesson.mkdir(parents=True)
    (lesson / "lesson.md").write_text(text, encoding="utf-8")
    (lesson / "exercises.py").write_text(f"{IMPORTS.format(**words)}\n{code}", encoding="utf-8")
    if language != ENGLISH:
        (folder / "course.toml").write_text(f'language = "{language}"\n', encoding="utf-8")
    return lesson


def _within_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def require_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise GradingError(f"{folder} is not empty. Choose a new folder.")


def _picked(picks: Sequence[str]) -> tuple[str, str]:
    paragraphs, lines, setup = [], {}, ""
    for pick in picks:
        number, _, wanted = pick.partition(":")
        lesson = Course.builtin().lesson(number)
        # An answer may need its lesson's imports: in the graph lessons, `tf` is compat.v1.
        imports, *cells = _code_cells(lesson)
        if imports != setup:
            paragraphs.append(f"```python\n{(setup := imports)}\n```")
        for name in [wanted] if wanted else lesson.exercise_names:
            if name in lines:
                raise GradingError(f"Two of the exercises you picked are called {name}.")
            exercise = borrow(lesson.name, name)
            lines[name] = f'{name} = borrow("{lesson.name}", "{name}", points={exercise.points})\n'
            needed = _cells_needed(
                names_used(exercise.solution_code()) - names_defined(imports), cells
            )
            fenced = (f"```python\n{cell}\n```" for cell in needed)
            paragraphs += [cell for cell in fenced if cell not in paragraphs]
            paragraphs.append("{{exercise " + name + "}}")
    return "\n\n".join(paragraphs) + "\n", "".join(lines.values())


def _code_cells(lesson: Lesson) -> list[str]:
    """With their comments in the lesson's language."""
    pieces = (piece.cell if isinstance(piece, Guess) else piece for piece in lesson.script.pieces)
    return [cell for text in pieces if isinstance(text, str) for cell in CODE_CELL.findall(text)]


def _cells_needed(names: set[str], cells: Sequence[str]) -> list[str]:
    """The cells that define these names, after the ones that they need in turn."""
    if not cells:
        return []
    *earlier, cell = cells
    if names & (defined := names_defined(cell)):
        return [*_cells_needed((names | names_used(cell)) - defined, earlier), cell]
    return _cells_needed(names, earlier)
