"""`tutorlib new-course`: a course folder with one assignment, ready to edit."""

from collections.abc import Sequence
from pathlib import Path

from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.solutions import CODE_CELL
from tutorlib.exercises.cell_names import names_defined, names_used
from tutorlib.exercises.course import Course, borrow

LESSON = "01_homework"

INTRODUCTION = """\
# Homework 1

Fill in each answer cell, then run the check below it as often as you like. Hand in this notebook.
It will be run again from the top, and your answers tried on new inputs.
"""

EXAMPLE_TEXT = """\
```python
from tutorlib import tf
```

{{exercise total_shape}}

{{exercise shop_totals}}
"""

IMPORTS = '''\
"""The solutions. Keep this folder to yourself, and hand out what `tutorlib build` makes of it."""

from tutorlib import tf
from tutorlib.exercises import as_tensor, assume, borrow, exercise, method, predict, written
'''

EXAMPLES = '''
@predict("shape", points=1, hints=["The axis you name is the one that disappears."])
def total_shape():
    """Four shops each report seven days of sales. What shape do the totals have?"""
    sales = tf.ones((4, 7))
    return tf.reduce_sum(sales, axis=1)


total_shape.mistake("Axis 1 is the days, and it is the days that are added away.", (7,))


@exercise(
    given=lambda rng: {"sales": rng.numbers(rng.shape(2), 0, 50)},
    assumes=[assume.not_negative("sales")],
    method=[method.in_tensorflow()],
    points=2,
    hints=["Adding up is `tf.reduce_sum`.", "Rows are axis 0, columns are axis 1."],
)
def shop_totals(sales):
    """Each row holds one shop's daily sales. Return one total a shop."""
    return tf.reduce_sum(sales, axis=1)


@shop_totals.mistake("That gives one total a day. Add along the other axis.")
def _(sales):
    return tf.reduce_sum(sales, axis=0)
'''


def new_course(folder: Path, picks: Sequence[str] = ()) -> Path:
    """Start from the picked exercises (`01` or `01:name`), or from two examples."""
    require_empty(folder)
    text, code = _picked(picks) if picks else (EXAMPLE_TEXT, EXAMPLES)
    lesson = folder / LESSON
    lesson.mkdir(parents=True)
    (lesson / "lesson.md").write_text(f"{INTRODUCTION}\n{text}", encoding="utf-8")
    (lesson / "exercises.py").write_text(f"{IMPORTS}\n{code}", encoding="utf-8")
    return lesson


def require_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise GradingError(f"{folder} is not empty. Choose a new folder.")


def _picked(picks: Sequence[str]) -> tuple[str, str]:
    paragraphs, lines, setup = [], {}, ""
    for pick in picks:
        number, _, wanted = pick.partition(":")
        lesson = Course.builtin().lesson(number)
        # An answer may need its lesson's imports: in the graph lessons, `tf` is compat.v1.
        imports, *cells = CODE_CELL.findall(lesson.text)
        if imports != setup:
            paragraphs.append(f"```python\n{(setup := imports)}```")
        for name in [wanted] if wanted else lesson.exercise_names:
            if name in lines:
                raise GradingError(f"Two of the exercises you picked are called {name}.")
            exercise = borrow(lesson.name, name)
            lines[name] = f'{name} = borrow("{lesson.name}", "{name}", points={exercise.points})\n'
            needed = _cells_needed(
                names_used(exercise.solution_code()) - names_defined(imports), cells
            )
            fenced = (f"```python\n{cell}```" for cell in needed)
            paragraphs += [cell for cell in fenced if cell not in paragraphs]
            paragraphs.append("{{exercise " + name + "}}")
    return "\n\n".join(paragraphs) + "\n", "".join(lines.values())


def _cells_needed(names: set[str], cells: Sequence[str]) -> list[str]:
    """The cells that define these names, after the ones that they need in turn."""
    if not cells:
        return []
    *earlier, cell = cells
    if names & (defined := names_defined(cell)):
        return [*_cells_needed((names | names_used(cell)) - defined, earlier), cell]
    return _cells_needed(names, earlier)
