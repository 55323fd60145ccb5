"""Answers of the kinds that learners write, each put through `check` in a running lesson.

They are in answers/LESSON.txt, model-labelled, each under a line such as `## drop_lowest wrong`:

    right      meets the task, so it is Correct, on real TensorFlow too
    wrong      gives a wrong result on some input that the task allows
    shortcut   gives the right result, but breaks a rule of method

`# says: words` must be on its card, and `# not: words` must not. A line `##` starts another cell.
"""

import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from tutorlib.classroom.assembly import ENGINE_TAG, assemble
from tutorlib.classroom.build_run import execute
from tutorlib.exercises.course import Course
from tutorlib.exercises.library import on_tensorflow

FILES = sorted(Path(__file__).with_name("answers").glob("*.txt"))
KEEP = "_names = dict(globals())"
PUT_BACK = (
    "[globals().pop(n) for n in {*globals()} - {*_names, '_names'}]; globals().update(_names)"
)


def answers_in(path):
    text = path.read_text(encoding="utf-8")
    return re.findall(r"(?ms)^## (\w+) (right|wrong|shortcut)\n(.*?)(?=^## \w|\Z)", text)


def cards_for(lesson, answers, real=False):
    """The text of each answer's card, from one kernel in which the blank lesson has been run."""
    notebook = assemble(lesson)
    cells = [
        cell
        for cell in notebook.cells
        if not cell.id.startswith("check-") and not (real and is_ours_only(cell))
    ]
    cells.append(new_code_cell(KEEP))
    checks = []
    for name, _, code in answers:
        may_fail = {"tags": ["raises-exception"]}
        cells += [new_code_cell(part, metadata=may_fail) for part in re.split(r"(?m)^##\n", code)]
        checks.append(new_code_cell(f'check("{name}")'))
        cells += [checks[-1], new_code_cell(PUT_BACK)]
    for cell in cells:
        cell.source = on_tensorflow(cell.source) if real else cell.source
    notebook.cells = cells
    execute(notebook, lesson.name, strict=False)
    return ["".join(o.get("data", {}).get("text/plain", "") for o in c.outputs) for c in checks]


def is_ours_only(cell):
    return ENGINE_TAG in cell.metadata.get("tags", [])


def faults(label, code, card):
    is_shortcut = card.startswith("◐") or "the exercise is to foresee it" in card
    told = "right" if card.startswith("✓") else "shortcut" if is_shortcut else "wrong"
    if told != label:
        yield f"it is {label}, and was taken as {told}"
    for kind, words in re.findall(r"(?m)^# (says|not): (.+)$", code):
        if (words in card) != (kind == "says"):
            yield f"{kind}: {words}"


def hold(lesson, answers, real):
    cards = cards_for(lesson, answers, real)
    stories = [
        f"{name}: {fault}\n{code}\n{card}"
        for (name, label, code), card in zip(answers, cards, strict=True)
        for fault in faults(label, code, card)
    ]
    assert not stories, "\n\n-----\n".join(stories)


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_answers_get_true_cards(path):
    answers = answers_in(path)
    assert len(answers) == len(re.findall(r"(?m)^## \w", path.read_text(encoding="utf-8")))
    hold(Course.builtin().lessons[path.stem], answers, real=False)


@pytest.mark.tensorflow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_right_answers_pass_on_real_tensorflow(path):
    lesson = Course.builtin().lessons[path.stem]
    portable = {name for name, each in lesson.exercises().items() if not each.engine_only}
    right = [each for each in answers_in(path) if each[1] == "right" and each[0] in portable]
    hold(lesson, right, real=True)


def test_every_rule_of_method_is_tried_from_both_sides():
    tried = {(path.stem, name, label) for path in FILES for name, label, _ in answers_in(path)}
    wanted = {
        (lesson.name, name, label)
        for lesson in Course.builtin().lessons.values()
        for name, exercise in lesson.exercises().items()
        for label in ("right", "shortcut")
        if getattr(exercise, "method", ())
    }
    assert sorted(wanted - tried) == []
