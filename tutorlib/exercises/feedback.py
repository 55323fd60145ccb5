"""What a learner reads after asking for a check, a hint or a solution."""

from collections.abc import Collection, Mapping

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, code, columns, folded, words
from tutorlib.exercises.describe import describe
from tutorlib.exercises.judge import Outcome, Verdict
from tutorlib.exercises.progress import Fact
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import Data, literal, to_python

_EVIDENCE = "Your results match a common mistake. "  # the code behind them may be another
HOW_TO_ASK = words("To get help with this exercise, run this cell.", quiet=True)
_LOOKS = {
    Outcome.CORRECT: (cards.GREEN, "✓ Correct"),
    Outcome.WRONG: (cards.AMBER, "✗ Not yet"),
    Outcome.CRASHED: (cards.RED, "⚠ Crashed"),
    Outcome.RECEIVED: (cards.BLUE, "✎ Ready to hand in"),
    Outcome.NOT_ATTEMPTED: (cards.GREY, "○ Not attempted"),
}


def verdict_card(
    question: Question,
    verdict: Verdict,
    why: str = "",
    interactive: bool = True,
    held_back: Collection[Fact] = (),
) -> Card:
    """`why` is shown with a correct answer. An `interactive` card has hints and pictures.

    Of `help_on_offer`, what is `held_back` is left out.
    """
    if question["kind"] == "quiz" and verdict.result:
        from tutorlib.exercises.quizzes.judging import Sheet, quiz_card

        if sheet := Sheet.of(question, verdict.result):  # there is none if its cell failed
            return quiz_card(question, verdict, sheet)
    colour, label = _LOOKS[verdict.outcome]
    if verdict.is_shortcut:
        label = "◐ Right result, now for the method"
    title = f"{label}: {question['title']}"
    if verdict.outcome is Outcome.RECEIVED:
        return box(colour, title, words(verdict.reason))
    if verdict.outcome is Outcome.CORRECT:
        # It is about our code, which may be quite unlike the learner's.
        why = f"*From our solution:* {why}" if why and "parameters" in question else why
        return box(colour, title, words(verdict.reason, quiet=True), words(why))
    # Once a wrong prediction or choice is explained, saying that it is wrong adds nothing.
    is_explained = verdict.mistake and "parameters" not in question
    lead = "" if is_explained else _EVIDENCE
    return box(
        colour,
        title,
        words(verdict.mistake and lead + verdict.mistake),
        None if is_explained else words(verdict.reason, quiet=bool(verdict.mistake)),
        *(words(line) for clue in verdict.clues for line in clue.split("\n")),
        words(
            f"As it is, it earns {verdict.partial:.0%} of the points." if verdict.partial else ""
        ),
        *(_evidence(question, verdict, interactive, held_back) if verdict.result else ()),
        _hints(question) if interactive and Fact.HINT not in held_back else None,
    )


def help_on_offer(question: Question, verdict: Verdict) -> dict[Fact, Card]:
    """The help that goes with a verdict, as it is shown to a learner who asks for it."""
    offers = {}
    if not verdict.is_accepted and question["hints"]:
        first = words(question["hints"][0])
        offers[Fact.HINT] = box(cards.BLUE, "Hint 1", first, _hints(question, start=2))
    is_predicted = question["kind"] == "predict" and "value" in verdict.result
    if is_predicted and (answer := _answer(question, verdict.trial["expected"]["value"])):
        offers[Fact.ANSWER] = box(cards.BLUE, "The answer", answer)
    return offers


def _answer(question: Question, expected: Data) -> Card | None:
    if expected["kind"] == "sealed":
        return None
    return code(literal(to_python(expected), question["decimals"] + 2))


def _evidence(
    question: Question, verdict: Verdict, with_pictures: bool, held_back: Collection[Fact]
) -> list[Card | None]:
    result, expected = verdict.result, verdict.trial.get("expected", {})
    if "parameters" not in question and "value" in result:
        answer = None if Fact.ANSWER in held_back else expected["value"]
        return [_stated(question, answer, result["value"], with_pictures)]

    def shown(data: Data, against: Data | None = None) -> Card:
        if not with_pictures:
            return code(describe(data))
        from tutorlib.exercises.pictures import drawn

        return drawn(question, data, against)

    parts: list[Card | None] = []
    if inputs := verdict.trial and verdict.trial["given"]["inputs"]:
        parts.append(columns([(f"Given {name}", shown(data)) for name, data in inputs.items()]))
    if error := result.get("error"):
        if error["line"]:
            parts.append(columns([("At the line", code(error["line"]))]))
        # An error's general advice would lead away from a stray variable that has been named.
        headline, _, advice = error["message"].partition("\n  ")
        is_explained = verdict.has_strays and advice
        message = headline if is_explained else error["message"]
        parts.append(cards.error_text(f"{error['type']}: {message}"))
        if is_explained:
            parts.append(folded("Other causes of this error", cards.error_text(f"  {advice}")))
    elif "value" in result:
        for label, want, got in _pairs(expected, result):
            pair = [(f"Expected{label}", shown(want)), (f"Yours{label}", shown(got, want))]
            parts.append(columns(pair))
    if printed := result.get("printed"):
        parts.append(columns([("Your code printed", code(str(printed)))]))
    return parts


def _pairs(expected: Result, result: Result) -> list[tuple[str, Data, Data]]:
    pairs = [
        (f" ({name} afterwards)", held, result["after"][name])
        for name, held in expected.get("after", {}).items()
    ]
    if not pairs or expected["value"]["kind"] != "none":
        # Beside a returned value, a Variable that holds what it should is only clutter.
        differing = [(label, want, got) for label, want, got in pairs if want != got]
        return [("", expected["value"], result["value"]), *differing]
    return pairs


def _stated(question: Question, expected: Data | None, yours: Data, can_retry: bool) -> Card | None:
    """A prediction's answer stays folded while the learner can have another go."""
    if question["kind"] == "choice":
        return None
    cells = [("Yours", code(describe(yours)))]
    if expected and (answer := _answer(question, expected)):
        if can_retry:
            answer = folded("Try again first, or click to see it", answer)
        cells.append(("Expected", answer))
    return columns([(label, Card(part.html, part.text or "    (hidden)")) for label, part in cells])


def _hints(question: Question, start: int = 1) -> Card | None:
    """Each hint folded inside the one before, so that they come one at a time."""
    nested = words(
        f'That was the last hint. To see an answer, run `solution("{question["name"]}")`.'
    )
    if question.get("withheld"):
        nested = None
    for number, hint in reversed(list(enumerate(question["hints"][start - 1 :], start))):
        nested = folded(f"Hint {number}", words(hint), nested)
    return nested if question["hints"] else None


def hint_card(question: Question, asked: int) -> Card:
    """The hint for a learner who has now asked `asked` times, below those already given."""
    hints = question["hints"]
    if not hints:
        return box(cards.BLUE, f"{question['title']} has no hints")
    given = [words(f"**{n}.** {hint}") for n, hint in enumerate(hints[:asked], start=1)]
    after = None
    if asked < len(hints):
        after = "Run this cell again for another."
    elif not question.get("withheld"):
        after = f'Still stuck? Run `solution("{question["name"]}")`.'
    title = f"Hint {len(given)} of {len(hints)}: {question['title']}"
    return box(cards.BLUE, title, *given, words(after, quiet=True))


def rubric_card(question: Question, rubric: Mapping[str, float]) -> Card:
    """For a written answer outside an assignment, where the learner may be its only reader."""
    return box(
        cards.BLUE,
        f"✎ Now mark it yourself: {question['title']}",
        words(
            "No program can judge your words. Find each of these in them, and add what is missing."
        ),
        *(words(f"☐ {what} (points: {points:g})") for what, points in rubric.items()),
        words(f'Then run `solution("{question["name"]}")` to compare it with ours.', quiet=True),
    )


def solution_card(question: Question, solution: str, why: str) -> Card:
    return box(cards.BLUE, f"A solution: {question['title']}", code(solution), words(why))
