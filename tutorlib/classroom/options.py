"""What the instructor says about a class: its encoding, its late policy, and who owns what."""

import argparse
import codecs
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from tutorlib.classroom.lms.lateness import LatePolicy, Penalty, parse_due


@dataclass
class ClassOptions:
    encoding: str = ""  # of lists and zips that are not in Unicode; detected if empty
    late: LatePolicy = field(default_factory=LatePolicy)
    replace_grades: bool = False
    # Members' keys or names, by a file's path and digest. The digest "" fits any content, and a
    # file with no owners is passed over.
    owners: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict)

    @staticmethod
    def declare(add: Callable[..., Any]) -> None:
        add(
            "--due",
            type=_explained(parse_due),
            action="append",
            default=[],
            metavar="[NN=]WHEN",
            help="such as '2027-03-01 17:00', on the LMS's clock; repeat it for each lesson",
        )
        add(
            "--late",
            type=_explained(Penalty.parse),
            metavar="COST",
            help="what late work loses: 20%%, 10%%/day or 1%%/hour",
        )
        add(
            "--grace",
            type=_explained(_minutes),
            default=timedelta(),
            metavar="MINUTES",
            help="lateness that costs nothing",
        )
        add(
            "--encoding",
            type=_explained(_encoding),
            default="",
            metavar="NAME",
            help="of lists and zips that are not in Unicode, such as gbk (default: detected)",
        )
        add("--replace-grades", action="store_true", help="replace grades in the LMS's own sheet")

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> "ClassOptions":
        late = LatePolicy(dict(args.due), args.late, args.grace)
        return cls(args.encoding, late, args.replace_grades)


def _minutes(text: str) -> timedelta:
    if not (text.isdecimal() and len(text) < 7):
        raise ValueError(f"{text!r} is not a number of minutes")
    return timedelta(minutes=int(text))


def _encoding(name: str) -> str:
    if name:
        "a".encode(name)  # refuses codecs such as hex, which are not for text
    return name and codecs.lookup(name).name


def _explained(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """argparse shows an error's own words only if it is of argparse's kind."""

    def parsed(text: str) -> Any:
        try:
            return parse(text)
        except (ValueError, LookupError) as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parsed
