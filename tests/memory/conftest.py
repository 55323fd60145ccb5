import sys
from datetime import datetime, timedelta, timezone
from random import Random

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tutorlib.exercises import progress
from tutorlib.exercises.course import Course
from tutorlib.exercises.memory import noting, views
from tutorlib.exercises.memory.plan import make_plan
from tutorlib.exercises.progress import Fact, History, Progress, clock


class Learner:
    """Someone with a folder and a clock, who runs cells and answers questions."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys, self.rng = folder, capsys, Random(0)
        self.now = datetime(2027, 3, 1, 19, tzinfo=timezone(timedelta(hours=-8)))
        self.shell, self.seen = None, []

    def see(self, card, **_):
        self.seen.append(card)
        print(getattr(card, "text", ""))

    def wait(self, **time):
        self.now += timedelta(**time)

    def open(self, number):
        """A lesson, in a new kernel."""
        self.lesson = Course.builtin().lesson(number)
        self.shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
        self.run("import numpy as np\nfrom tutorlib import tf")
        self.run("from tutorlib.exercises import course_map, look_back, open_lesson, review")
        self.run(f"check, hint, solution = open_lesson({self.lesson.name!r})")

    def run(self, code):
        self.wait(seconds=5)
        self.shell.run_cell(code)
        return self.capsys.readouterr().out

    def check(self, name, code):
        self.run(code)
        return self.run(f"check({name!r})")

    def solve(self, name):
        shown = self.check(name, self.lesson.exercises()[name].solution_code())
        assert "✓ Correct" in shown
        return shown

    def history(self, name):
        return self.record.history(self.lesson.name, name)

    @property
    def record(self):
        return progress.read(self.folder)

    @property
    def plan(self):
        return make_plan(self.record, self.now)

    def finish(self, *numbers, only=None, after=()):
        """Record whole lessons without running them, each exercise `after` some facts."""
        for lesson in map(Course.builtin().lesson, numbers):
            self.wait(minutes=5)
            history = History().noting(self.now, *after).noting(self.now, Fact.SOLVED)
            names = lesson.exercise_names if only is None else only
            progress.save(self.folder, Progress({lesson.name: dict.fromkeys(names, history)}))

    def sit(self, knows=lambda topic: True, make=views.review_round):
        """Answer a whole sitting. Returns the questions, and the card at the end."""
        asking, asked = make(self.rng), []
        while question := asking.question:
            self.wait(seconds=30)
            asked.append(question)
            if knows(question.topic):
                assert asking.submit(question.form.write(question.answer()))
            else:
                asking.give_up()
        return asked, asking.card().text if asked else ""


@pytest.fixture
def learner(tmp_path, monkeypatch, capsys):
    learner = Learner(tmp_path, capsys)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    monkeypatch.setattr(noting, "_opened", [])
    monkeypatch.setattr(clock, "now", lambda: learner.now)
    monkeypatch.setattr("IPython.get_ipython", lambda: learner.shell)
    monkeypatch.setattr("IPython.display.display", learner.see)
    return learner
