"""How late a hand-in is, and what that costs."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache

from tutorlib.classroom.sayable import sayable
from tutorlib.language import phrase, tr, trn

PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}
PENALTY = re.compile(r"(\d+(?:\.\d+)?) *%(?: *(?:/|a|an|per) *(day|hour))?")
NO_TIME = timedelta()


@dataclass(frozen=True, slots=True)
class Timing:
    """What the LMS says about a hand-in. None is where it does not say."""

    written: str = ""  # the date and time, in the site's own words
    is_late: bool | None = None
    late_by: timedelta | None = None
    doubt: str = ""  # why this may not be true of it

    @property
    def at(self) -> datetime | None:
        return read_time(self.written) if self.written else None


UNDATED = Timing()


@dataclass(frozen=True)
class Penalty:
    share: float  # of a lesson's points
    period: timedelta | None = None  # None: it is taken once

    @classmethod
    def parse(cls, text: str) -> "Penalty":
        found = PENALTY.fullmatch(text.strip())
        if not found or float(found[1]) > 100:
            raise ValueError(f"{text!r} is not a penalty such as 20%, 10%/day or 1%/hour")
        return cls(float(found[1]) / 100, PERIODS.get(found[2]))


@dataclass(frozen=True)
class Lateness:
    words: str = ""  # empty for work that is on time
    share: float | None = 0  # of the lesson's points, to take off; None if nobody can tell


@dataclass
class LatePolicy:
    """Times are on the LMS's own clock. The lesson "" stands for every lesson."""

    due: Mapping[str, datetime] = field(default_factory=dict)  # by lesson name or number
    penalty: Penalty | None = None
    grace: timedelta = NO_TIME
    # By member's key and lesson. None excuses any lateness.
    extensions: Mapping[tuple[str, str], datetime | None] = field(default_factory=dict)

    def judge(self, timing: Timing, key: str, lesson: str) -> Lateness:
        lateness = self._as_stated(timing, key, lesson)
        if timing.doubt and lateness.words:
            return Lateness(timing.doubt, None) if self.penalty else Lateness()
        return lateness

    def _as_stated(self, timing: Timing, key: str, lesson: str) -> Lateness:
        names = (lesson, lesson.partition("_")[0], "")
        due = next((self.due[name] for name in names if name in self.due), None)
        granted = [self.extensions[key, name] for name in names if (key, name) in self.extensions]
        if timing.is_late is False or (granted and granted[0] is None):
            return Lateness()
        deadline = granted[0] if granted else due
        measures = [] if timing.late_by is None else [timing.late_by]
        if deadline and (at := timing.at):
            measures.append(at - deadline)
        elif granted:  # nothing shows that the extension was missed
            return Lateness()
        if measures:
            return self._measured(min(measures))
        if timing.is_late and self.penalty and self.penalty.period:
            words = sayable(phrase("It is late, but the download does not say by how much."))
            return Lateness(words, None)
        if timing.is_late:
            words = sayable(phrase("It is late."))
            return Lateness(words, self.penalty.share if self.penalty else 0)
        if deadline and timing.written:
            unread = phrase("The time of handing in, {time}, cannot be read.")
            words = sayable(unread, time=timing.written)
            return Lateness(words, None if self.penalty else 0)
        return Lateness()

    def _measured(self, late_by: timedelta) -> Lateness:
        if late_by <= self.grace:
            return Lateness()
        share = self.penalty.share if self.penalty else 0
        if self.penalty and self.penalty.period:
            share *= math.ceil(late_by / self.penalty.period)
        words = sayable(lambda: tr("It is {span} late.", span=_in_words(late_by)))
        return Lateness(words, min(share, 1))


def parse_due(text: str) -> tuple[str, datetime]:
    """`2027-03-01 17:00`, or `02=2027-03-08` for one lesson. Its last second counts."""
    lesson, _, when = (piece.strip() for piece in text.rpartition("="))
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d)?", when):
        raise ValueError(f"{text!r} is not a time such as 2027-03-01 or '2027-03-01 17:00'")
    return lesson, datetime.fromisoformat(when + (":59" if ":" in when else " 23:59:59"))


@lru_cache(1024)
def read_time(text: str) -> datetime | None:
    """A date and time as a site in any language writes it."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    if re.search(r"(?<![\d:])\d\d?[/.-]\d\d?[/.-]\d\d", re.sub(r"\d{4}[/.-]\S+", "", text)):
        return None  # 01/02/2027 is one day in London and another in Boston
    import dateparser

    found = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    return found and found.replace(tzinfo=None)


def _in_words(span: timedelta) -> str:
    hours, minutes = divmod(math.ceil(span.total_seconds() / 60), 60)
    days, hours = divmod(hours, 24)
    parts = [
        days and trn("{count} day", "{count} days", days),
        hours and trn("{count} hour", "{count} hours", hours),
        minutes and trn("{count} minute", "{count} minutes", minutes),
    ]
    return " ".join(part for part in parts if part)
