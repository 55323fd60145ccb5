"""decisions.toml, as people edit it and as the marking page changes it."""

import os
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutorlib.classroom.decisions.file import NOBODY, Change, Conflict, DecisionsFile, People
from tutorlib.classroom.decisions.records import Given
from tutorlib.classroom.errors import GradingError

MARK = '[[mark]]\nstudent = "ada"\n'
ADA = Given(student="ada", score=1)


def file_of(folder, text):
    (folder / "decisions.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return DecisionsFile(folder)


def standing(file, keys=NOBODY):
    return list(file.read(keys).all.values())


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (f"{MARK}scor = 1", 5, 'Did you mean "score"?'),
        (f'{MARK}score = "1"', 5, "a number with no quotes"),
        (f"{MARK}score = nan", 5, "a number"),
        (f"{MARK}score = -1", 5, "below 0"),
        (f"{MARK}comment = Well done", 5, "text in quotes"),
        (f"{MARK}comment = “Well done”", 5, "text in quotes"),
        (f'{MARK}comment = "Well done', 5, "Unterminated"),
        (MARK, 3, "needs a score, a rubric or a comment"),
        (f'{MARK}score = 1\nexercise = "bill"', 6, "needs its lesson"),
        (f"{MARK}score = 1\n\n{MARK}score = 2", 7, "line 3 decides the same thing"),
        (f'{MARK}comment = """\n[[mark]]\n"""\nscore = true', 8, "a number"),
        ("[[mark]]\nstudent = 101\nscore = 1", 4, "goes in quotes"),
        ("[[marks]]", 3, 'Did you mean "mark"?'),
        ('[mark]\nstudent = "ada"', 3, "double brackets"),
        ('student = "ada"', 3, "needs a heading"),
        ('[[owner]]\nfile = "a.ipynb"\nstudents = "ada"', 5, "is a list"),
        ('[[owner]]\nfile = "a.ipynb"', 3, "needs a line for students"),
        ('[[extension]]\nstudent = "ada"\nuntil = "Friday"', 5, "2027-03-01"),
        ('[[extension]]\nstudent = "ada"\nuntil = "2027-02-30"', 5, " range"),
    ],
)
def test_a_slip_is_reported_with_its_line(tmp_path, text, line, words):
    file = file_of(tmp_path, f"version = 1\n\n{text}")
    before = file.path.read_bytes()
    for use in (file.read, lambda: file.change([Change(None, replace(ADA, student="bo"))], NOBODY)):
        with pytest.raises(GradingError) as error:
            use()
        assert f"decisions.toml, line {line}: " in str(error.value) and words in str(error.value)
    assert file.path.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# new\nversion = 2\n", "line 2: .*Upgrade"),
        (f"{MARK}score = 1", "line 1: .*version = 1"),
        ("version = 1\n# 张".encode("gbk"), "line 2: .*UTF-8"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused(tmp_path, text, words):
    with pytest.raises(GradingError, match=words):
        file_of(tmp_path, text).read()


def test_a_change_keeps_a_persons_notes_and_other_entries(tmp_path):
    other = "[[ extension ]]\nstudent='bo'   # ill\nuntil=2027-03-08T17:00:00\n"
    text = (
        f'version = 1\n[[mark]]\nstudent = "Ada S"\nscore = 1  # agreed on Monday\n\n# Bo:\n{other}'
    )
    file = file_of(tmp_path, ("\ufeff" + text).replace("\n", "\r\n"))  # as Notepad saves it
    keys, two = People([("ada", "Ada S", "")]), replace(ADA, score=2)
    file.change([Change(ADA, two)], keys)
    mark, extension = standing(file, keys)
    assert mark == two and extension.until == "2027-03-08 17:00"
    file.change([Change(two, None)], keys)
    after = file.path.read_text(encoding="utf-8")
    assert standing(file) == [extension] and other in after
    assert "# agreed on Monday" in after and "# Bo:" in after


AWKWARD = ['"', "'", '"""', "'''", "\\", "\n", "\r", "[[mark]]", "#", "\x00", "\u2028", "张", " "]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(AWKWARD), min_size=1).map("".join), min_size=1, unique=True)
)
def test_any_text_stays_text(tmp_path_factory, texts):
    file = DecisionsFile(tmp_path_factory.mktemp("results"))
    marks = [Given(student=f"key {text}", comment=text) for text in texts]
    file.change(
        [Change(None, mark) for mark in marks], People((f"key {it}", it, "") for it in texts)
    )
    assert standing(file) == marks
    assert len(tomllib.loads(file.path.read_text(encoding="utf-8"))["mark"]) == len(marks)


def test_a_page_that_is_behind_changes_the_mark_that_was_handed_down(tmp_path):
    file, people = file_of(tmp_path, f"version = 1\n{MARK}score = 1"), People([("bo", "Bo", "ada")])
    file.change([Change(ADA, replace(ADA, score=2))], people)
    assert standing(file, people) == [replace(ADA, student="bo", score=2)]


def test_a_change_that_missed_another_is_refused_whole(tmp_path):
    file = DecisionsFile(tmp_path)
    file.change([Change(None, ADA)], NOBODY)
    with pytest.raises(Conflict):
        file.change(
            [Change(None, replace(ADA, student="bo")), Change(None, replace(ADA, score=2))], NOBODY
        )
    assert standing(file) == [ADA]


def test_writers_at_once_lose_nothing(tmp_path):
    marks = [replace(ADA, student=str(number)) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda mark: DecisionsFile(tmp_path).change([Change(None, mark)], NOBODY), marks
            )
        )
    assert set(standing(DecisionsFile(tmp_path))) == set(marks)


def test_a_write_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    file = DecisionsFile(tmp_path)
    file.change([Change(None, ADA)], NOBODY)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        file.change([Change(ADA, None)], NOBODY)
    assert standing(file) == [ADA]
