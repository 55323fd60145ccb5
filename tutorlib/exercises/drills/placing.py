"""The check-up: a little Python, and then up through the course until a topic is not known."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from random import Random

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, words
from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.asking import Result, Round
from tutorlib.exercises.drills.python_questions import SKILLS, TUTORIAL
from tutorlib.exercises.drills.question import Question
from tutorlib.exercises.drills.replies import lesson_link
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.language import tr

# The short route. Only the last topic of a stage is asked about, unless it is missed.
STAGES = [
    ["rank", "shape"],
    ["dtype", "broadcasting"],
    ["axis"],
    ["product"],
    ["slope", "chain"],
    ["descent"],
    ["softmax", "batches"],
    ["parameters"],
]
SLIPS = 2  # wrong answers that earn a second question on their topic
AFTER_THE_STAGES = "23"


class CheckUp:
    def __init__(self, rng: Random) -> None:
        self.rng, self.slips = rng, SLIPS
        self.start: str | None = None  # the first topic that is not known
        self.round = Round(tr("Check-up"), self._questions(), closing=self._advice)

    def _questions(self) -> Iterator[Question]:
        for name, skill in SKILLS.items():
            yield replace(skill.question(self.rng), topic=name)
        for *earlier, last in STAGES:
            if not (yield from self._knows(last)):
                self.start = last
                for name in earlier:
                    if not (yield from self._knows(name)):
                        self.start = name
                return

    def _knows(self, name: str) -> Generator[Question, None, bool]:
        yield self._hard_to_guess(name)
        if self.round.results[-1][1] is Result.WRONG and self.slips:
            self.slips -= 1
            yield self._hard_to_guess(name)
        return self.round.results[-1][1] is Result.RIGHT

    def _hard_to_guess(self, name: str) -> Question:
        while (question := TOPICS[name].question(self.rng)).form.options:
            pass
        return question

    def _advice(self) -> Card:
        course = Course.builtin()
        number = TOPICS[self.start].lesson if self.start else AFTER_THE_STAGES
        parts = [words(tr("**Start here:**")), lesson_link(course.lesson(number))]
        if number != TOPICS[STAGES[0][0]].lesson:
            advice = tr(
                "A few questions cannot cover everything, and none was about graphs or sessions. "
                "Read the recap of each lesson that you skip, and do that lesson if it looks new."
            )
            parts.append(words(advice, quiet=True))
        results = self.round.results
        missed = [SKILLS[name] for name, result in results if name in SKILLS and result != "right"]
        if not missed:
            return cards.together(
                [*parts, words(tr("You answered every Python question correctly."))]
            )
        parts.append(words(tr("**Python to practise first,** in Python's own tutorial:")))
        return cards.together(
            [*parts, *(cards.link(tr(it.title), tr(TUTORIAL) + it.page) for it in missed)]
        )


def check_up_view() -> cards.Live:
    about = tr(
        "About five minutes of questions, to find where you should start. Nothing is recorded."
    )
    return CheckUp(Random()).round.view(words(about))
