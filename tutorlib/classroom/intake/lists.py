"""The class as the instructor's lists give it: a roster, a Moodle worksheet, or both."""

from pathlib import Path

from tutorlib.classroom.intake.roster import read_roster
from tutorlib.classroom.intake.worksheet import Worksheet
from tutorlib.classroom.options import ClassOptions


class ClassLists:
    def __init__(self, roster: Path | None, moodle: Path | None, options: ClassOptions) -> None:
        self.options = options
        self.worksheet = Worksheet(moodle) if moodle else None
        listed = self.worksheet.people() if self.worksheet else []
        self.people = read_roster(roster) if roster else listed
