"""A round of questions: what is being asked, the score, and the reply to the last answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING, Any

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, words
from tutorlib.exercises.drills import replies
from tutorlib.exercises.drills.question import Question
from tutorlib.exercises.drills.topics import Topic
from tutorlib.language import tr
from tutorlib.views.parse import InputError
from tutorlib.views.shell.live import HOW_TO_WAKE

if TYPE_CHECKING:
    from tutorlib.exercises.drills.panel import Panel


class Result(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    SHOWN = "shown"


class Round:
    """Asks `questions` in turn, and tells `report` the topic and result of each.

    A question is drawn only after the last was reported, so a generator can adapt to the answers.
    `report` may return a card to add to the reply. `closing` gives the card for the end.
    """

    def __init__(
        self,
        title: str,
        questions: Iterable[Question],
        report: Callable[[str, Result], Card | None] = lambda topic, result: None,
        *,
        total: int | None = None,
        closing: Callable[[], Card | None] = lambda: None,
    ) -> None:
        self.title, self.total = title, total
        self._questions, self._report, self._closing = iter(questions), report, closing
        self.results: list[tuple[str, Result]] = []
        self.reply: Card | None = None
        self.question = next(self._questions, None)

    @property
    def right(self) -> int:
        return sum(result is Result.RIGHT for _, result in self.results)

    def submit(self, typed: str) -> bool:
        """Mark an answer and move on. After a typo the question stays, and this is False."""
        if not self.question or (self.reply and not typed.strip()):  # such as a second Enter
            return False
        try:
            given = self.question.form.read(typed)
        except InputError as error:
            self.reply = box(cards.GREY, tr("That could not be read"), words(str(error)))
            return False
        self._settle(self.question, given)
        return True

    def give_up(self) -> None:
        if self.question:
            self._settle(self.question, None)

    def _settle(self, question: Question, given: Any) -> None:
        answer = question.answer()
        if given is None:
            result = Result.SHOWN
        else:
            result = Result.RIGHT if question.form.agree(given, answer) else Result.WRONG
        self.results.append((question.topic, result))
        news = self._report(question.topic, result)
        self.reply = cards.together([replies.marked(question, given, answer), news])
        self.question = next(self._questions, None)

    def card(self) -> Card:
        """The question that is being asked, or else the end."""
        answered = len(self.results)
        heading = [self.title]
        if self.question and self.total:
            heading.append(
                tr("question {number} of {total}", number=answered + 1, total=self.total)
            )
        if answered:
            heading.append(tr("{right} of {answered} right", right=self.right, answered=answered))
        if not self.question:
            return box(cards.BLUE, " · ".join(heading), self._closing())
        misses = [at for at, (_, result) in enumerate(self.results, 1) if result != Result.RIGHT]
        if (streak := answered - max(misses, default=0)) > 1 and not self.total:
            heading.append(tr("{streak} in a row", streak=streak))
        asked = replies.asked(self.question.wording, self.question.shown, self.question.form)
        return box(cards.BLUE, " · ".join(heading), asked)

    def panel(self) -> "Panel":
        from tutorlib.exercises.drills.panel import Panel

        return Panel(self)

    def view(self, *still: Card | None) -> cards.Live:
        """The live round. `still` is stored with a lesson, so it must be the same on every run."""
        invitation = words(
            tr("To get the questions, {how_to_wake}", how_to_wake=tr(HOW_TO_WAKE)), quiet=True
        )
        card = box(cards.BLUE, self.title, *still, invitation)
        return cards.Live(self.panel().root, Card(card.html, f"<{self.title}>"))


def endless(topics: Sequence[Topic], rng: Random) -> Iterator[Question]:
    """Questions on these topics for ever, and never the same one twice running."""
    last = None
    while True:
        if (question := rng.choice(topics).question(rng)) != last:
            yield (last := question)
