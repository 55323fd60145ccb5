"""The learner's own date and time. Clocks can be wrong, so records may be dated in the future."""

from datetime import date, datetime, timedelta

_TIME_ZONES = timedelta(days=1)  # a record this far ahead may only have been made further east


def now() -> datetime:
    return datetime.now().astimezone()


def is_believable(day: date, today: date) -> bool:
    return day <= today + _TIME_ZONES


def day_of(second: int, now: datetime) -> date | None:
    """The date of a recorded time, unless it has none or cannot be believed."""
    day = (now + timedelta(seconds=second - now.timestamp())).date()
    return day if second and is_believable(day, now.date()) else None
