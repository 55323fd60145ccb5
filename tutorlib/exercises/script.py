"""Read lesson.md: its front matter, and the pieces of its text that are not plain Markdown."""

import re
import shlex
import textwrap
import tomllib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

ASKS = ("value", "shape", "rank", "dtype")

_FRONT_MATTER = re.compile(r"\A\s*\+\+\+ *\n(.*?)^\+\+\+ *\n", re.MULTILINE | re.DOTALL)
_PIECE = re.compile(
    r"""^(?:
        (?P<fence>`{3,}) .*? ^(?P=fence) [ ]*                # what a fence holds is only shown
      | \{\{ [ ]* (?P<line>exercise|stop|needs) \b (?P<about>[^}\n]*) \}\} [ ]*
      | ::: [ ]* (?P<block>guess|symbols|python|note) \b (?P<head>[^\n]*) \n
        (?P<body>.*?) (?: ^::: (?P<end>[^\n]*) | \Z )
    )$""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
CODE_CELL = re.compile(r"^```python[^\n]*\n(.*?)\n?^``` *$", re.MULTILINE | re.DOTALL)
_OPTION = re.compile(r"^- \[([ xX])\] +(.*)((?:\n +\S.*)*)", re.MULTILINE)


class ScriptError(ValueError):
    """lesson.md is not written as docs/writing-a-lesson.md says."""


class Option(NamedTuple):
    text: str
    is_right: bool
    reply: str  # to someone who picks it


@dataclass(frozen=True)
class Guess:
    """A code cell whose result and explanation wait for the learner's guess."""

    name: str
    question: str
    options: list[Option]  # to tap, or none if the guess is typed
    asks: str  # which of ASKS is typed
    shows: str  # the output holds this, or else the explanation is about something else
    cell: str  # as a Markdown fence
    explanation: str

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Guess":
        """From a practice file."""
        return replace(cls(**stored), options=[Option(*option) for option in stored["options"]])

    @property
    def code(self) -> str:
        return CODE_CELL.findall(self.cell)[0]


class Note(NamedTuple):
    """An aside, which is folded away."""

    kind: str
    title: str
    text: str


class ExerciseSlot(NamedTuple):
    name: str


class Stop(NamedTuple):
    """A good place for a break."""


class Needs(NamedTuple):
    """The rest of this section builds on these lessons."""

    lessons: list[str]


Piece = str | Guess | Note | ExerciseSlot | Stop | Needs


class Script(NamedTuple):
    minutes: int | None
    needs: list[str]
    pieces: list[Piece]


def read_script(text: str) -> Script:
    front = _FRONT_MATTER.match(text)
    minutes, needs = _settings(front[1] if front else "")
    pieces: list[Piece] = []
    at = front.end() if front else 0
    for found in _PIECE.finditer(text, at):
        if not found["fence"]:
            pieces += [text[at : found.start()], _line(found) if found["line"] else _block(found)]
            at = found.end()
    pieces.append(text[at:])
    names = [piece.name for piece in pieces if isinstance(piece, Guess)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ScriptError(f"two guesses are called {repeated[0]}")
    return Script(minutes, needs, [p for p in pieces if not isinstance(p, str) or p.strip()])


def _settings(front_matter: str) -> tuple[int | None, list[str]]:
    try:
        settings: dict[str, Any] = tomllib.loads(front_matter)
    except tomllib.TOMLDecodeError as error:
        raise ScriptError(f"between the +++ lines: {error}") from None
    minutes, needs = settings.pop("minutes", None), settings.pop("needs", [])
    are_names = isinstance(needs, list) and all(isinstance(name, str) for name in needs)
    if settings or not are_names or not isinstance(minutes, int | None):
        raise ScriptError('between the +++ lines, write only minutes = 45 and needs = ["01", "02"]')
    return minutes, needs


def _line(found: re.Match[str]) -> Piece:
    match found["line"], found["about"].replace(",", " ").split():
        case "exercise", [name]:
            return ExerciseSlot(name)
        case "stop", []:
            return Stop()
        case "needs", [_, *_] as lessons:
            return Needs(lessons)
    raise ScriptError(
        f"{found[0]} should be {{{{exercise name}}}}, {{{{needs 10}}}} or {{{{stop}}}}"
    )


def _block(found: re.Match[str]) -> Piece:
    kind, head, body = found["block"], found["head"].strip(), found["body"].strip("\n")
    try:
        if found["end"] is None or found["end"].strip():
            raise ValueError("needs a line with only ::: to end it")
        if kind == "guess":
            return _guess(head, body)
        if CODE_CELL.search(body):
            raise ValueError("cannot hold a code cell: use a text fence")
        if not head and kind != "symbols":
            raise ValueError("needs a title")
    except ValueError as error:
        raise ScriptError(f"::: {kind} {head}: {error}") from None
    return Note(kind, head, body)


def _guess(head: str, body: str) -> Guess:
    name, *words = shlex.split(head) or [""]
    settings = {key: value for key, _, value in (word.partition("=") for word in words)}
    asks, shows = settings.pop("asks", ""), settings.pop("shows", "")
    if settings or not name.isidentifier() or not shows:
        raise ValueError('should begin like ::: guess total shows="text that the output holds"')
    cells = list(CODE_CELL.finditer(body))
    if len(cells) != 1:
        raise ValueError("needs exactly one python fence")
    before, explanation = body[: cells[0].start()], body[cells[0].end() :].strip()
    options = [
        Option(text.strip(), tick != " ", textwrap.dedent(reply).strip())
        for tick, text, reply in _OPTION.findall(before)
    ]
    is_tapped = len(options) > 1 and sum(option.is_right for option in options) == 1
    if not (is_tapped and not asks) and not (asks in ASKS and not options):
        raise ValueError(f"needs options with exactly one ticked, or else asks={'|'.join(ASKS)}")
    question = _OPTION.sub("", before).strip()
    if not question or not explanation:
        raise ValueError("needs a question before its code, and an explanation after it")
    return Guess(name, question, options, asks, shows, cells[0][0], explanation)
