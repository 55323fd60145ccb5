"""Random work in a real lesson, through random changes to that lesson, twice over."""

import copy
import random
from itertools import count
from pathlib import PurePosixPath

import nbformat
import pytest

from tests.keeping.notebooks import (
    EDITORS,
    OLD_ANSWERS,
    answer_in,
    by_id,
    cell,
    load,
    loads,
    old_lessons,
    snapshot,
    texts,
)
from tutorlib.exercises.keeping.restore import restore
from tutorlib.workspace.folder import prepare

LESSONS = old_lessons()
SERIAL = count()


def blocks_of(cells):
    """An exercise's three cells stay together."""
    blocks = []
    for each in cells:
        if each["id"].startswith(("answer-", "check-")):
            blocks[-1].append(each)
        else:
            blocks.append([each])
    return blocks


def changed(notebook, rng):
    blocks = blocks_of(copy.deepcopy(notebook["cells"]))
    for _ in range(rng.randint(1, 25)):
        at, word = rng.randrange(len(blocks)), f"new{next(SERIAL)}"
        block = blocks[at]
        match rng.choice(["insert", "remove", "reword", "rewrite", "move", "exercise"]):
            case "insert":
                blocks.insert(at, [cell(word, rng.choice(["code", "markdown"]))])
            case "remove" if len(block) == 1:
                del blocks[at]
            case "rewrite" if len(block) == 1:
                block[0]["source"] = word
            case "move":
                blocks.insert(rng.randrange(len(blocks)), blocks.pop(at))
            case "exercise":
                task = cell(f"#### Exercise {word}", "markdown", f"task-{word}")
                starter = cell(f"{word} = ...", id=f"answer-{word}")
                blocks.insert(at, [task, starter, cell(f'check("{word}")', id=f"check-{word}")])
            case _:
                rng.choice(block[:2])["source"] += f"\n# {word}"
    cells = [each for block in blocks for each in block]
    for number, each in enumerate(cells):
        if not each["id"].startswith(("task-", "answer-", "check-")):
            each["id"] = f"cell-{number}"
    return notebook | {"cells": cells}


class Learner:
    def __init__(self, rng, solutions):
        self.rng, self.solutions = rng, solutions
        self.typed = set()  # whole cells
        self.answers = {}

    def work_in(self, cells):
        for _ in range(self.rng.randint(1, 30)):
            at = self.rng.randrange(len(cells))
            self._act(cells, at, f"# typed {next(SERIAL)} 字")

    def _act(self, cells, at, words):
        here, act = cells[at], self.rng.choice(["add", "edit", "rewrite", "delete", "duplicate"])
        if here["id"].startswith("answer-"):
            name = here["id"].removeprefix("answer-")
            if act == "duplicate":  # an earlier try, left above the answer
                cells.insert(at, here | {"id": f"own-{next(SERIAL)}"})
            self._retype(here, f"{self.solutions.get(name, f'{name} = 1')}\n{words}")
            self.typed.update({cells[at]["source"]} if "# typed" in cells[at]["source"] else ())
            self.answers[name] = here["source"]
        elif act == "add":
            kind = self.rng.choice(["code", "markdown", "raw"])
            cells.insert(at + 1, cell(words, kind, f"own-{next(SERIAL)}"))
            self.typed.add(words)
        elif act == "duplicate":
            cells.insert(at + 1, here | {"id": f"own-{next(SERIAL)}"})
        elif act == "edit" or "# typed" in here["source"]:
            self._retype(here, f"{here['source']}\n{words}")
        elif act == "rewrite":
            self._retype(here, words)
        else:
            del cells[at]

    def _retype(self, each, text):
        self.typed.discard(each["source"])
        each["source"] = text
        self.typed.add(text)


@pytest.mark.parametrize("seed", [*range(120), 1221, 1285, 1648])
def test_nothing_typed_is_lost_and_every_answer_is_in_its_exercise(seed, folder, release):
    rng = random.Random(seed)
    stem = rng.choice(list(OLD_ANSWERS))
    path = folder / f"{stem}.ipynb"
    lesson, learner = loads(LESSONS[path.name]), Learner(rng, OLD_ANSWERS[stem])
    folder.mkdir()
    path.write_bytes(LESSONS[path.name])
    for version in ("1.1", "1.2"):
        notebook = load(path)
        learner.work_in(notebook["cells"])
        path.write_bytes(rng.choice(EDITORS)(notebook))
        was = [text.replace("\r\n", "\n") for text in texts(path)]
        before, lesson = lesson, changed(lesson, rng)
        lesson["cells"].append(cell(version, "markdown", "end"))
        release(lesson, version, path.name)
        prepare(folder)

        nbformat.validate(load(path))
        now, cells = texts(path), by_id(load(path))
        assert len(cells) == len(now)
        assert learner.typed <= set(now)
        assert {name: cells[f"answer-{name}"]["source"] for name in learner.answers} == (
            learner.answers
        )
        order = [each["id"] for each in lesson["cells"]]
        assert [key for key in cells if key in order] == order
        # What is new has arrived, and what the course dropped has gone.
        old, new = ({each["source"] for each in book["cells"]} for book in (before, lesson))
        assert all(any(text in each for each in now) for text in new - old)
        assert [text for text in old - new if text in now and was.count(text) < 2] == []
        after = snapshot(folder)
        prepare(folder)
        assert snapshot(folder) == after


@pytest.mark.parametrize("seed", range(30))
def test_an_added_cell_follows_the_cell_that_it_followed(seed, folder, release):
    rng = random.Random(seed)
    path = folder / f"{rng.choice(list(OLD_ANSWERS))}.ipynb"
    notebook = loads(LESSONS[path.name])
    lesson = changed(notebook, rng)
    old, new = ([each["source"] for each in book["cells"]] for book in (notebook, lesson))
    lasting = [at for at, text in enumerate(old) if old.count(text) == new.count(text) == 1]
    chosen = sorted(rng.sample(lasting, 8), reverse=True)
    for at in chosen:
        notebook["cells"].insert(at + 1, cell(f"# after {at}", id=f"own-{at}"))
    folder.mkdir()
    path.write_bytes(rng.choice(EDITORS)(notebook))
    release(lesson, "1.1", path.name)
    prepare(folder)
    now = texts(path)
    assert [now[now.index(f"# after {at}") - 1] for at in chosen] == [old[at] for at in chosen]


@pytest.mark.parametrize("seed", [*range(40), 1003, 1109])
def test_restoring_over_other_work_loses_none_of_either(seed, folder, release):
    rng = random.Random(seed)
    stem = rng.choice(list(OLD_ANSWERS))
    path = folder / f"{stem}.ipynb"
    old = loads(LESSONS[path.name])
    release(changed(old, rng), "1.1", path.name)
    prepare(folder)
    new = load(path)
    before, today = (Learner(rng, OLD_ANSWERS[stem]) for _ in range(2))
    before.work_in(old["cells"])
    today.work_in(new["cells"])
    path.write_bytes(rng.choice(EDITORS)(new))
    contents = [(PurePosixPath(path.name), rng.choice(EDITORS)(old))]
    restore(contents, folder)
    assert before.typed | today.typed <= {text.replace("\r\n", "\n") for text in texts(path)}
    if before.typed:
        answers = before.answers | today.answers
        assert {name: answer_in(path, name) for name in answers} == answers
    assert not restore(contents, folder).written
