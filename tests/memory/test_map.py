"""The map's one next step, its routes and its words."""

import re

import pytest

from tests.memory.records import version_1
from tutorlib.cli import main
from tutorlib.exercises import overview, progress
from tutorlib.exercises.course import Course
from tutorlib.exercises.memory.plan import Action
from tutorlib.exercises.progress import Fact

COURSE = Course.builtin()
SHORT = [lesson.number for lesson in COURSE.routes["short"]]


def choose(learner, route):
    progress.save(learner.folder, learner.record.choosing(route, learner.now))


def follow_the_map(learner):
    """Do all that the map says to do, and return the lessons in the order taken."""
    taken = []
    while (step := learner.plan.onward).action is not Action.REST:
        names = [each.name for each in step.lesson.to_do or [step.exercise]]
        learner.finish(step.lesson.number, only=names)
        taken.append(step.lesson.number)
    return taken


def test_the_full_route_takes_every_lesson_in_order(learner):
    numbers = [each.number for each in COURSE.lessons.values() if each.exercise_names]
    assert follow_the_map(learner) == numbers


@pytest.mark.parametrize("route", ["short", "full"])
def test_all_of_a_route_lies_ahead_at_first_and_none_of_it_at_last(learner, route):
    def row():
        return next(each for each in learner.plan.routes if each.name == route)

    choose(learner, route)
    assert row().minutes_left == row().minutes > 0
    learner.finish(*(lesson.number for lesson in COURSE.routes[route]))
    assert row().minutes_left == 0


def test_the_short_route_leads_on_to_real_work_and_in_the_end_to_everything(learner):
    choose(learner, "short")
    taken = follow_the_map(learner)
    assert taken[: len(SHORT)] == SHORT
    assert taken.index("23") < taken.index("09")
    assert all(each.how for lesson in learner.plan.lessons for each in lesson.exercises)


def test_a_skipped_section_holds_no_lesson_back(learner, monkeypatch):
    lesson = COURSE.lesson("15")
    *others, last = lesson.exercise_names
    monkeypatch.setattr(lesson, "needs_of", lambda name: ["10"] * (name == last))
    learner.finish("15", only=others)
    choose(learner, "short")
    assert learner.plan.next_step.lesson.number == "16"
    choose(learner, "full")
    assert learner.plan.next_step.exercise.name == last


@pytest.mark.parametrize(
    ("done", "route", "then"),
    [
        ("00 01 02 03", "full", "04"),
        ("00 01 02 03 05 06 07", "short", "14"),
        ("00 01 02 03 04 05 06 07", "full", "08"),
        ("00 01 02 03 04 05 06 07 14 15 16 17 18", "short", "20"),
        ("14", "short", "15"),
        ("06 01", "short", "02"),
    ],
)
def test_next_follows_the_learner(learner, done, route, then):
    learner.finish(*done.split())
    assert (learner.plan.route, learner.plan.next_step.lesson.number) == (route, then)


def test_a_review_comes_first_when_it_is_due_and_a_backlog_does_not_block_the_way(learner):
    learner.finish(*SHORT, after=[Fact.HINT])
    assert learner.plan.next_step.action is Action.LESSON
    learner.wait(days=1)
    assert learner.plan.next_step.action is Action.REVIEW
    assert "More topics are due" in learner.sit()[1]
    assert learner.plan.next_step.action is Action.LESSON


def test_the_review_link_leads_to_a_review():
    first = next(iter(COURSE.lessons.values()))
    assert re.search(r"^## Review\n(?:(?!^## ).)*^review\(\)", first.text, re.M | re.S)


def test_the_map_says_everything_in_words_and_needs_no_trust(learner):
    progress.save(learner.folder, version_1({"00_start_here": {"bill": "solved"}, "<b>": {}}))
    learner.finish("01", only=["rainfall_rank"], after=[Fact.HINT])
    learner.finish("01", only=["kind_of"], after=[Fact.ANSWER])
    card = overview.course_map(learner.plan)
    for said in ("✓ solved: 1", "◐ shaky: 2", "mastered: 0", "with a hint", "on another day"):
        assert said in card.text
        assert said.partition(" ")[2] in card.html
    assert f"{COURSE.lesson('01').minutes} min" in card.text
    assert 'href="01_rank.ipynb#cell-id=task-kind_of"' in card.html
    tags = set(re.findall(r"<(\w+)", card.html))
    assert tags <= {"div", "span", "a", "b", "u", "em", "strong", "code"}


def test_a_route_is_chosen_in_a_terminal_too(learner, capsys):
    (learner.folder / "00_start_here.ipynb").touch()
    assert main(["progress", "--route", "short"]) == 0
    assert "◉ The short route" in capsys.readouterr().out
    assert learner.plan.route == "short"
    assert main(["progress", "--route", "scenic"]) != 0
    assert "there are full, short" in capsys.readouterr().err
