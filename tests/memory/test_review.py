"""Reviews and warm-ups, for simulated learners over weeks."""

from datetime import date, timedelta, timezone
from itertools import pairwise
from random import Random

import pytest

from tutorlib.exercises import progress
from tutorlib.exercises.check_mode import MODE_VARIABLE
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.exercises.memory import noting, remember, views
from tutorlib.exercises.memory.schedule import recalls
from tutorlib.exercises.memory.sitting import MOST, Sitting, review_topics
from tutorlib.exercises.progress import Fact, History, Progress, Standing

COURSE = Course.builtin()
SHORT = [lesson.number for lesson in COURSE.routes["short"]]
SESSIONS = {"graph", "running", "feeding", "state", "scopes"}


def topics_of(questions):
    return [question.topic for question in questions]


def test_with_nothing_to_review_it_says_what_to_do(learner):
    learner.open("01")
    shown = learner.run("review()")
    assert "nothing to review yet" in shown
    assert "Begin lesson 00" in shown
    learner.finish("00", "01")
    shown = learner.run("review()")
    assert "Nothing is due" in shown
    assert "Come back tomorrow**, 2027-03-02" in shown
    assert "Begin lesson 02" in shown


def test_the_next_morning_is_the_next_day(learner):
    learner.finish("01")
    assert not learner.sit()[0]
    learner.wait(hours=11)
    assert set(topics_of(learner.sit()[0])) == {"rank"}
    assert not learner.sit()[0]


def test_two_right_in_a_row_master_only_the_exercises_on_that_topic(learner):
    learner.open("01")
    for _ in range(3):
        remember("rank", "right")  # before the exercise, so they prove nothing about it
    learner.finish("01", after=[Fact.ANSWER])
    for result in ("right", "wrong", "right", "shown", "right"):
        remember("rank", result)
        assert learner.history("rainfall_rank").standing is Standing.SHAKY
    remember("rank", "right")
    for name in learner.lesson.exercise_names:
        expected = Standing.MASTERED if name in TOPICS["rank"].exercises else Standing.SHAKY
        assert learner.history(name).standing is expected


def test_a_miss_comes_back_and_the_end_says_what_was_gained(learner):
    learner.finish("01", "02", "03", only=None)
    learner.finish("05", only=["branches_shape"], after=[Fact.HINT])
    learner.wait(days=1)
    misses = ["shape"]
    asked, ending = learner.sit(lambda topic: topic not in misses or misses.remove(topic))
    assert asked[0].topic == "broadcasting"
    assert len(asked) == 9
    assert "Missed, and then put right: Shapes" in ending
    assert "now mastered: 5." in ending
    assert "Come back tomorrow" in ending


@pytest.mark.parametrize("topic", TOPICS)
def test_a_miss_comes_back_in_another_form(topic):
    sitting = Sitting([TOPICS[topic]], Random(0))
    asked = []
    for question in sitting:
        asked.append((question.wording, question.shown))
        sitting.missed(TOPICS[topic])
    assert len(set(asked)) == len(asked) == 5


def test_someone_who_misses_everything_is_let_go(learner):
    learner.finish(*SHORT)
    learner.wait(days=1)
    asked, ending = learner.sit(lambda topic: False)
    assert len(asked) == MOST
    assert "needs more practice. Lesson 01 explains it." in ending


def test_a_missed_drill_comes_back_only_if_its_lesson_was_met(learner):
    learner.open("06")
    remember("axis", "wrong")
    remember("feeding", "wrong")  # from a drill on every topic
    assert set(topics_of(learner.sit()[0])) == {"axis"}


def test_over_weeks_the_known_comes_ever_less_often_and_the_hard_keeps_coming(learner):
    lessons, days_asked = ["01", "02", "03", "05", "06"], {}
    for day in range(40):
        learner.finish(*lessons[day : day + 1])
        met = {topic.name for topic in TOPICS.values() if topic.lesson in lessons[: day + 1]}
        asked, _ = learner.sit(lambda topic: topic != "axis" or learner.rng.random() < 0.4)
        assert set(topics_of(asked)) <= met
        for topic in set(topics_of(asked)):
            days_asked.setdefault(topic, []).append(day)
        learner.now = learner.now.replace(hour=learner.rng.randrange(7, 22)) + timedelta(days=1)
    hard = days_asked.pop("axis")
    assert len(days_asked) == 4
    for days in days_asked.values():
        gaps = [later - earlier for earlier, later in pairwise(days)]
        assert gaps == sorted(set(gaps))
        assert 3 <= len(days) < len(hard) / 3


def test_a_year_of_daily_use_makes_a_small_file(learner):
    rng, now = Random(0), learner.now
    history = History().noting(now, Fact.WRONG).noting(now, Fact.HINT).noting(now, Fact.SOLVED)
    lessons = COURSE.lessons.items()
    record = Progress({name: dict.fromkeys(each.exercise_names, history) for name, each in lessons})
    for day in range(365):
        for topic in rng.sample(list(TOPICS), 6) * 3:
            record = record.answering(topic, rng.random() < 0.8, now + timedelta(days=day))
    assert len(progress.encode(record)) < 100_000


@pytest.mark.parametrize("days", [-57 * 365, -3, 3, 20 * 365])
def test_a_day_under_a_wrong_clock_does_not_stop_reviews(learner, days):
    learner.finish("01")
    learner.wait(days=days)
    learner.finish("02", after=[Fact.HINT])
    learner.sit(lambda topic: False)
    learner.wait(days=-days + 1)
    assert "shape" in topics_of(learner.sit()[0])
    assert learner.record.history("02_shape", "snacks_shape").standing is Standing.MASTERED
    for each in recalls(learner.record, learner.now):
        assert learner.now.date() < each.due < date(2027, 9, 1)


def test_after_flying_west_the_last_answer_is_still_the_last(learner):
    learner.now = learner.now.astimezone(timezone(timedelta(hours=13)))
    learner.finish("01")
    remember("rank", "right")
    learner.now = learner.now.astimezone(timezone(timedelta(hours=-10)))
    remember("rank", "wrong")
    assert TOPICS["rank"] in review_topics(learner.record, learner.now)


def test_work_from_version_1_is_due_at_once_and_can_be_mastered(learner):
    (learner.folder / progress.FILE_NAME).write_text(
        '{"version": 1, "lessons": {"01_rank": {"rainfall_rank": "solved"}}}', encoding="utf-8"
    )
    assert "now mastered: 1.1" in learner.sit()[1]


def warm_up(learner, lesson):
    noting.enter(COURSE.lesson(lesson).name)
    return topics_of(learner.sit(lambda topic: False, views.warm_up_round)[0])


def test_a_warm_up_prefers_what_is_weak_and_never_looks_ahead(learner):
    learner.finish("01", "02", "05", "06")
    learner.finish("03", "14", after=[Fact.HINT])
    asked = warm_up(learner, "07")
    assert asked[0] == "dtype"
    assert TOPICS[asked[1]].lesson < "07"


def test_a_warm_up_begins_with_the_weak_topics_that_the_lesson_builds_on(learner):
    learner.finish("01", "02", "03", "05", "06", "07", after=[Fact.HINT])
    assert warm_up(learner, "14") == ["product", "axis"]


@pytest.mark.parametrize("lesson", [each for each in COURSE.lessons if each > "02"])
def test_a_warm_up_asks_two_earlier_questions_and_none_on_skipped_sessions(learner, lesson):
    asked = warm_up(learner, lesson)
    assert len(asked) == 2
    assert all(TOPICS[topic].lesson < lesson and topic not in SESSIONS for topic in asked)
    assert not learner.sit()[0]  # and its misses bring no unmet lesson into a review


def test_sessions_are_asked_of_someone_who_took_them(learner):
    learner.finish("09")
    assert "graph" in warm_up(learner, "10")


def test_stills_are_the_same_for_everyone_and_the_grader_sees_nothing(learner, monkeypatch):
    def stills():
        learner.run("look_back()\nreview()")
        return [view.still for view in learner.seen[-2:]]

    learner.finish("01", "02", after=[Fact.HINT])
    learner.open("03")
    mine, before = stills(), learner.record
    monkeypatch.setenv(MODE_VARIABLE, "unrecorded")
    assert stills() == mine
    monkeypatch.setenv(MODE_VARIABLE, "off")
    assert learner.run("look_back()\nreview()") == ""
    assert remember("rank", "wrong") is None
    assert learner.record == before
