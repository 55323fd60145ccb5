"""What happened at one exercise, and what that says about how it was solved.

Each fact is kept once, with the time when it first became true. So doing the same again changes
nothing, and two histories merge by keeping the earlier time.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import zip_longest

Go = dict[str, int]  # the facts of one go at an exercise, each with its time in Unix seconds


class Fact(StrEnum):
    TRIED = "tried"  # it was checked, but a slip of the keyboard hid the idea
    WRONG = "wrong"  # wrong code. A wrong choice or prediction is "wrong " and a digest of it.
    HINT = "hint"
    ANSWER = "answer"  # it was shown, or code worked it out
    SOLVED = "solved"
    WRITTEN = "written"  # it is in words, which no check can judge
    UNRECORDED = "unrecorded"  # there was work on it under version 1, which kept no details
    RECALLED = "recalled"  # once it was shaky, a question on its topic was answered rightly
    PROVED = "proved"  # and then two in a row were


class How(StrEnum):
    FIRST_TRY = "first try"
    RETRIED = "after wrong tries"
    HINTED = "hinted"
    GUESSED = "guessed"
    REVEALED = "revealed"
    UNKNOWN = "unknown"


class Standing(StrEnum):
    NEW = "new"
    TRIED = "tried"
    SHAKY = "shaky"
    SOLVED = "solved"  # and nothing is known of how well
    MASTERED = "mastered"


def wrong_pick(digest: str) -> str:
    return f"{Fact.WRONG} {digest}"


def _picks(facts: "Go | set[str]") -> int:
    return sum(fact.startswith(wrong_pick("")) for fact in facts)


def _judged(go: Go) -> tuple[How | None, Standing]:
    if Fact.SOLVED not in go:
        return None, Standing.TRIED if go else Standing.NEW
    before = {fact for fact, second in go.items() if second <= go[Fact.SOLVED]}
    if Fact.WRITTEN in before:
        return How.UNKNOWN, Standing.SOLVED
    if Fact.ANSWER in before:
        return How.REVEALED, Standing.SHAKY
    if _picks(before) > 1:
        return How.GUESSED, Standing.SHAKY
    if Fact.HINT in before:
        return How.HINTED, Standing.SHAKY
    if _picks(before):  # the reply to a wrong choice or prediction can give the right one away
        return How.RETRIED, Standing.SHAKY
    if Fact.UNRECORDED in before:
        return How.UNKNOWN, Standing.SOLVED
    return How.RETRIED if Fact.WRONG in before else How.FIRST_TRY, Standing.MASTERED


@dataclass(frozen=True)
class History:
    """One go at an exercise, and more if it was shaky and the learner began it again."""

    goes: tuple[Go, ...] = ({},)

    def __or__(self, other: "History") -> "History":
        pairs = zip_longest(self.goes, other.goes, fillvalue=Go())
        return History(
            tuple(
                {fact: min(go[fact] for go in pair if fact in go) for fact in pair[0] | pair[1]}
                for pair in pairs
            )
        )

    @property
    def how(self) -> How | None:
        """How it was first solved, if it was."""
        return _judged(self.goes[0])[0]

    @property
    def standing(self) -> Standing:
        standings = [_judged(go)[1] for go in self.goes]
        is_proved = self.how and Fact.PROVED in self.goes[0]
        return Standing.MASTERED if is_proved or Standing.MASTERED in standings else standings[0]

    @property
    def is_open(self) -> bool:
        """Whether what the learner does now counts. After solving, nothing does."""
        return Fact.SOLVED not in self.goes[-1]

    @property
    def solved_at(self) -> int:
        """The time when it was last solved, or 0 if that is not known."""
        return max(go.get(Fact.SOLVED, 0) for go in self.goes)

    @property
    def worked_at(self) -> int:
        """The time of the last step towards solving it at first, or 0 if that is not known."""
        first = self.goes[0]
        return first.get(Fact.SOLVED, max(first.values(), default=0))

    def would_count(self, help: Fact) -> bool:
        """Whether taking this help would tell the record anything new."""
        return self.is_open and not {help, Fact.ANSWER} & self.goes[-1].keys()

    def noting(self, now: datetime, *facts: str) -> "History":
        """With these facts about the open go. They follow all others, whatever the clock says."""
        *earlier, go = self.goes
        if not self.is_open:
            return self
        second = max(int(now.timestamp()), max(go.values(), default=0) + 1)
        new = [fact for fact in facts if not (_picks({fact}) and _picks(go) > 1)]  # two say it all
        return History((*earlier, dict.fromkeys(new, second) | go))

    def recalling(self, now: datetime, follows_a_right_answer: bool) -> "History":
        """After a right answer to a fresh question on its topic."""
        first, *later = self.goes
        if self.standing not in (Standing.SHAKY, Standing.SOLVED):
            return self
        fact = Fact.PROVED if follows_a_right_answer and Fact.RECALLED in first else Fact.RECALLED
        return History(({fact: max(int(now.timestamp()), 1)} | first, *later))

    def begun_again(self) -> "History":
        return History((*self.goes, {}))
