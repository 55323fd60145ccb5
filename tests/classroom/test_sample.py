"""A made-up class has the cases that it promises."""

import pytest

from tests.classroom.essays import COURSE
from tests.classroom.helpers import grade, rows
from tutorlib.classroom.sample import sample_class


@pytest.mark.parametrize("is_messy", [False, True])
def test_the_last_hands_in_nothing_and_the_one_before_a_cut_off_file(tmp_path, is_messy):
    sample_class(tmp_path / "sample", COURSE, [], 3, is_messy)
    (tmp_path / "sample" / "submissions").rename(tmp_path / "in")
    out = grade(tmp_path, {}, course=COURSE, roster=tmp_path / "sample" / "roster.csv")
    statuses = [row["status"] for row in rows(out / "grades.csv")]
    assert statuses == ["graded", "unreadable", "missing"]
