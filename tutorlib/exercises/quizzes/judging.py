"""Read a quiz's answer cell, judge it, and show the student their own paper."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, code, words
from tutorlib.exercises.drills import replies
from tutorlib.exercises.drills.answers import EXAMPLES, Form, Kind
from tutorlib.exercises.quizzes.bank import Bank, Item, translated
from tutorlib.exercises.quizzes.papers import paper, paper_code, plain_id
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import Data, to_python
from tutorlib.exercises.verdict import Outcome, Trial, Verdict
from tutorlib.language import tr
from tutorlib.views.parse import InputError

LONGEST = 300  # characters of an ID or an answer that are read
QUOTES = "\"'“”‘’"
ENTRY = re.compile(rf"^[ \t{QUOTES}]*(id|paper|\d+)[ {QUOTES}]*:([^#\n]*)", re.MULTILINE)


@dataclass(frozen=True)
class Sheet:
    """What the student wrote."""

    student: str
    code: str
    answers: list[str]

    @classmethod
    def of(cls, question: Question, result: Result) -> "Sheet | None":
        if result.get("value", {}).get("kind") != "dict":
            return None
        return cls._filled(question, result["value"]["items"], _as_typed)

    @classmethod
    def in_text(cls, question: Question, cell: str) -> "Sheet":
        """What a cell that does not run seems to say, read line by line."""
        entries = dict(ENTRY.findall(unicodedata.normalize("NFKC", cell)))
        return cls._filled(question, entries, lambda text: text.strip(f" ,}}{QUOTES}")[:LONGEST])

    @classmethod
    def _filled(
        cls, question: Question, entries: dict[str, Any], as_text: Callable[[Any], str]
    ) -> "Sheet":
        keys = ["id", "paper", *map(str, range(1, len(question["bank"]) + 1))]
        student, code, *answers = (as_text(entries[key]) if key in entries else "" for key in keys)
        return cls(student, plain_id(code).upper(), answers)

    def right(self, bank: Bank, code: str) -> int:
        """How many answers are right, on the paper that has this code."""
        return sum(map(_is_right, paper(bank, code), self.answers))

    def settled_code(self, bank: Bank) -> str:
        """The code of the paper that was answered, or "" if that is in doubt.

        Full marks on the ID's own paper, and on that alone, make up for a spoilt code.
        """
        due = paper_code(bank, self.student)
        is_proved = self.right(bank, due) == len(self.answers) > self.right(bank, self.code)
        return due if plain_id(self.student) and (self.code == due or is_proved) else ""

    def items(self, bank: Bank) -> list[Item]:
        """The questions that were most probably answered."""
        return paper(bank, self.settled_code(bank) or self.code or paper_code(bank, self.student))

    def unread(self, bank: Bank) -> list[str]:
        """The answers that were typed and cannot be read."""
        pairs = zip(self.items(bank), self.answers, strict=True)
        return [typed for item, typed in pairs if typed and _read(item, typed)[1]]


def _as_typed(data: Data) -> str:
    """An answer counts with or without its quotes."""
    return "" if data["kind"] == "other" else str(to_python(data)).strip()[:LONGEST]


def form_of(item: Item) -> Form:
    return Form(**item["form"] | {"kind": Kind(item["form"]["kind"])})


def _read(item: Item, typed: str) -> tuple[Any, str]:
    """The answer, or else None and why it cannot be read."""
    try:
        return form_of(item).read(typed), ""
    except InputError as error:
        return None, str(error)


def _is_right(item: Item, typed: str) -> bool:
    given, _ = _read(item, typed)
    return given is not None and form_of(item).agree(given, item["answer"])


def judge_quiz(question: Question, trial: Trial, result: Result) -> Verdict:
    if not (sheet := Sheet.of(question, result)):
        reason = tr(
            '`{name}` should be a dict with an `"id"`, as it is in the starter.',
            name=question["name"],
        )
        return Verdict(Outcome.WRONG, reason)
    return judge_sheet(question, trial, result, sheet)


def judge_sheet(question: Question, trial: Trial, result: Result, sheet: Sheet) -> Verdict:
    if not any(sheet.answers):
        return Verdict(
            Outcome.NOT_ATTEMPTED, tr("No question is answered yet."), None, trial, result
        )
    if question.get("secret"):
        return Verdict(Outcome.RECEIVED, "", None, trial, result)
    bank, total = trial["expected"]["bank"], len(sheet.answers)
    right = sheet.right(bank, paper_code(bank, sheet.student))
    if not sheet.settled_code(bank):
        reason = tr(
            "The quiz's paper code does not go with its ID, so it is not certain which questions "
            "were answered: one of the two was changed, or the quiz was drawn again. By the code, "
            "{by_code} of {total} answers are right. By the ID, {by_id} of {total} are.",
            by_code=sheet.right(bank, sheet.code),
            total=total,
            by_id=right,
        )
        return Verdict(Outcome.RECEIVED, reason, None, trial, result)
    outcome = Outcome.CORRECT if right == total else Outcome.WRONG
    reason = tr("{right} of {total} answers are right.", right=right, total=total)
    return Verdict(outcome, reason, None, trial, result, partial=right / total % 1)


def quiz_card(question: Question, verdict: Verdict, sheet: Sheet) -> Card:
    if question.get("secret"):
        return _to_answer(question, sheet)
    items = sheet.items(verdict.trial["expected"]["bank"])
    marked = map(_marked, range(1, len(items) + 1), items, sheet.answers)
    return box(cards.GREY, question["title"], words(verdict.reason), *marked)


def _asked(item: Item) -> Card:
    shown = translated(item)
    return replies.asked(shown["wording"], shown["code"], form_of(item))


def _marked(number: int, item: Item, typed: str) -> Card:
    title, yours = (
        tr("Question {number}", number=number),
        (tr("Yours", context="an answer in a quiz"), code(typed or " ")),
    )
    if _is_right(item, typed):
        return box(cards.GREEN, f"✓ {title}", _asked(item), cards.columns([yours]))
    both = cards.columns(
        [
            yours,
            (
                tr("Expected", context="an answer in a quiz"),
                code(form_of(item).write(item["answer"])),
            ),
        ]
    )
    trouble = words(typed and _read(item, typed)[1], quiet=True)
    why = words(translated(item)["why"])
    return box(cards.AMBER, f"✗ {title}", _asked(item), both, trouble, why)


def _to_answer(question: Question, sheet: Sheet) -> Card:
    """The next thing to do. It says nothing of whether an answer is right."""
    title, again = question["title"], words(tr("Then run that cell, and this one again."))
    if not plain_id(sheet.student):
        first = words(
            tr('In the cell above, type your student ID between the quotes after `"id"`.')
        )
        return box(cards.GREY, tr("○ Step 1 of 3: {title}", title=title), first, again)
    if sheet.code != (due := paper_code(question["bank"], sheet.student)):
        changed = tr(
            "**Your paper code does not go with this ID.** Each ID has its own questions. To keep "
            "the answers that you have, put the ID and the code back as they were: a small slip in "
            "an ID costs no marks. If you take the new code, answer every question again."
        )
        return box(
            cards.AMBER if any(sheet.answers) else cards.GREY,
            tr("○ Step 2 of 3: {title}", title=title),
            words(changed) if any(sheet.answers) else None,
            cards.columns([(tr("Make sure that this is your ID"), code(sheet.student))]),
            words(tr('Copy this code into the cell above, between the quotes after `"paper"`.')),
            code(due),
            again,
        )
    items = paper(question["bank"], due)
    asked = map(_unmarked, range(1, len(items) + 1), items, sheet.answers)
    is_ready = all(not _read(*pair)[1] for pair in zip(items, sheet.answers, strict=True))
    if is_ready:
        heading = tr("✎ Ready to hand in: {title}", title=title)
        advice = tr("Every answer can be read. They are marked after you hand them in.")
    else:
        heading = tr("○ Step 3 of 3: {title}", title=title)
        advice = tr(
            "Type each answer after its number in the cell above. Run that cell, and this one "
            "again."
        )
    return cards.together(
        [box(cards.BLUE if is_ready else cards.GREY, heading, words(advice)), *asked]
    )


def _unmarked(number: int, item: Item, typed: str) -> Card:
    form, (_, trouble) = form_of(item), _read(item, typed)
    if not typed and not form.options:
        trouble = tr("Write it in the style of `{example}`.", example=EXAMPLES[form.kind])
    colour = cards.GREY if not typed else cards.AMBER if trouble else cards.BLUE
    yours = (
        cards.columns([(tr("Yours", context="an answer in a quiz"), code(typed))])
        if typed
        else None
    )
    return box(
        colour,
        tr("Question {number}", number=number),
        _asked(item),
        yours,
        words(trouble, quiet=not typed),
    )
