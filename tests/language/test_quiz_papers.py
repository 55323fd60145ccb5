import json

import pytest

from tests.classroom.test_quiz import a_later_tutorlib, new_course, quiz_of
from tests.language.english import english_in
from tutorlib.exercises.quizzes import bank
from tutorlib.exercises.quizzes.judging import Sheet, judge_sheet, quiz_card
from tutorlib.exercises.quizzes.papers import paper_code
from tutorlib.language import speaking

QUIZ = 'quiz("product", "none", "descent", "scopes", "running", questions=10)'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("quiz"), QUIZ)
    quiz_of(course).keep()
    return course


def judged(quiz, sheet, secret=False):
    question = quiz.question() | {"secret": secret}
    verdict = judge_sheet(question, {"expected": {"bank": quiz.bank}}, {}, sheet)
    return verdict, quiz_card(question, verdict, sheet).text


def test_the_file_is_the_same_whichever_language_draws_it(course, tmp_path):
    with speaking("zh"):
        quiz = quiz_of(new_course(tmp_path, QUIZ))
        quiz.keep()
    assert quiz.file.read_bytes() == quiz_of(course).file.read_bytes()
    items = [item for items in json.loads(quiz.file.read_bytes())["bank"] for item in items]
    assert {tuple(item) for item in items} == {("wording", "code", "form", "answer", "why")}


def test_a_paper_answered_in_one_language_is_marked_in_the_other(course):
    quiz = quiz_of(course)
    for student in (f"学{number}" for number in range(20)):
        for answering, marking in [("zh", "en"), ("en", "zh")]:
            with speaking(answering):
                code = paper_code(quiz.question()["bank"], student)
                typed = ["987", *quiz.right_answers(student)[1:]]
            with speaking(marking):
                assert judged(quiz, Sheet(student, code, typed))[0].partial == 0.9


def test_every_card_of_a_quiz_that_was_kept_in_english_is_shown_in_chinese(course):
    with speaking("zh"):
        quiz = quiz_of(course)
        code, right = paper_code(quiz.bank, "s1"), quiz.right_answers("s1")
        sheets = [Sheet("", "", [""] * 10), Sheet("s2", code, right)]
        sheets += [Sheet("s1", code, typed) for typed in ([""] * 10, ["?"] * 10, right)]
        texts = [judged(quiz, sheet, secret=True)[1] for sheet in sheets]
        texts += [judged(quiz, sheet)[1] for sheet in sheets[1:2] + sheets[3:]]
        texts += [quiz.task(), quiz.starter_code()]
    for text in texts:
        prose = [line for line in text.splitlines() if not line.startswith("    ") or "#" in line]
        assert not english_in("\n".join(prose))


def test_a_release_holds_no_explanation_in_any_language(course):
    assert '"why"' not in json.dumps(quiz_of(course).question())


def test_a_kept_question_that_is_no_longer_drawn_stays_as_it_was(tmp_path, monkeypatch):
    course = new_course(tmp_path, 'quiz("axis", questions=1)')
    quiz_of(course).keep()
    a_later_tutorlib(monkeypatch)
    with speaking("zh"):
        for item in quiz_of(course).bank[0]:
            assert bank.translated(item) == item
