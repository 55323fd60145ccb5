"""What a learner reads after asking for a check, a hint or a solution."""

from collections.abc import Collection, Mapping

from tutorlib.exercises import cards
from tutorlib.exercises.cards import Card, box, code, columns, folded, words
from tutorlib.exercises.describe import describe
from tutorlib.exercises.judge import Outcome, Verdict
from tutorlib.exercises.progress import Fact
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import Data, literal, to_python
from tutorlib.language import phrase, sentences, tr

_LOOKS = {
    Outcome.CORRECT: (cards.GREEN, phrase("✓ Correct: {title}")),
    Outcome.WRONG: (cards.AMBER, phrase("✗ Not yet: {title}")),
    Outcome.CRASHED: (cards.RED, phrase("⚠ Crashed: {title}")),
    Outcome.RECEIVED: (cards.BLUE, phrase("✎ Ready to hand in: {title}")),
    Outcome.NOT_ATTEMPTED: (cards.GREY, phrase("○ Not attempted: {title}")),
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
        label = phrase("◐ Right result, now for the method: {title}")
    title = tr(label, title=question["title"])
    if verdict.outcome is Outcome.RECEIVED:
        return box(colour, title, words(verdict.reason))
    if verdict.outcome is Outcome.CORRECT:
        # It is about our code, which may be quite unlike the learner's.
        if why and "parameters" in question:
            why = tr("*From our solution:* {why}", why=why)
        return box(colour, title, words(verdict.reason, quiet=True), words(why))
    # Once a wrong prediction or choice is explained, saying that it is wrong adds nothing.
    is_explained = verdict.mistake and "parameters" not in question
    # Only the results are known to match: the code behind them may be another.
    lead = "" if is_explained else tr("Your results match a common mistake.")
    earns = tr("As it is, it earns {share:.0%} of the points.", share=verdict.partial)
    return box(
        colour,
        title,
        words(verdict.mistake and sentences(lead, verdict.mistake)),
        None if is_explained else words(verdict.reason, quiet=bool(verdict.mistake)),
        *(words(line) for clue in verdict.clues for line in clue.split("\n")),
        words(earns if verdict.partial else ""),
        *(_evidence(question, verdict, interactive, held_back) if verdict.result else ()),
        _hints(question) if interactive and Fact.HINT not in held_back else None,
    )


def how_to_ask() -> Card | None:
    return words(tr("To get help with this exercise, run this cell."), quiet=True)


def help_on_offer(question: Question, verdict: Verdict) -> dict[Fact, Card]:
    """The help that goes with a verdict, as it is shown to a learner who asks for it."""
    offers = {}
    if not verdict.is_accepted and question["hints"]:
        first = words(question["hints"][0])
        title = tr("Hint {number}", number=1)
        offers[Fact.HINT] = box(cards.BLUE, title, first, _hints(question, start=2))
    is_predicted = question["kind"] == "predict" and "value" in verdict.result
    if is_predicted and (answer := _answer(question, verdict.trial["expected"]["value"])):
        offers[Fact.ANSWER] = box(cards.BLUE, tr("The answer"), answer)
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
        given = [(tr("Given {name}", name=name), shown(data)) for name, data in inputs.items()]
        parts.append(columns(given))
    if error := result.get("error"):
        if error["line"]:
            parts.append(columns([(tr("At the line"), code(error["line"]))]))
        # An error's general advice would lead away from a stray variable that has been named.
        headline, _, advice = error["message"].partition("\n  ")
        is_explained = verdict.has_strays and advice
        message = headline if is_explained else error["message"]
        parts.append(cards.error_text(f"{error['type']}: {message}"))
        if is_explained:
            parts.append(folded(tr("Other causes of this error"), cards.error_text(f"  {advice}")))
    elif "value" in result:
        for variable, want, got in _pairs(expected, result):
            right, yours = _labels(variable)
            parts.append(columns([(right, shown(want)), (yours, shown(got, want))]))
    if printed := result.get("printed"):
        parts.append(columns([(tr("Your code printed"), code(str(printed)))]))
    return parts


def _labels(variable: str = "") -> tuple[str, str]:
    if not variable:
        return tr("Expected"), tr("Yours")
    return (
        tr("Expected ({name} afterwards)", name=variable),
        tr("Yours ({name} afterwards)", name=variable),
    )


def _pairs(expected: Result, result: Result) -> list[tuple[str, Data, Data]]:
    """Each right result beside the answer's, after the name of its Variable if it has one."""
    pairs = [
        (name, held, result["after"][name]) for name, held in expected.get("after", {}).items()
    ]
    if not pairs or expected["value"]["kind"] != "none":
        # Beside a returned value, a Variable that holds what it should is only clutter.
        differing = [(name, want, got) for name, want, got in pairs if want != got]
        return [("", expected["value"], result["value"]), *differing]
    return pairs


def _stated(question: Question, expected: Data | None, yours: Data, can_retry: bool) -> Card | None:
    """A prediction's answer stays folded while the learner can have another go."""
    if question["kind"] == "choice":
        return None
    cells = [(tr("Yours"), code(describe(yours)))]
    if expected and (answer := _answer(question, expected)):
        if can_retry:
            answer = folded(tr("Try again first, or click to see it"), answer)
        cells.append((tr("Expected"), answer))
    hidden = "    " + tr("(hidden)")
    return columns([(label, Card(part.html, part.text or hidden)) for label, part in cells])


def _hints(question: Question, start: int = 1) -> Card | None:
    """Each hint folded inside the one before, so that they come one at a time."""
    nested = words(
        tr(
            'That was the last hint. To see an answer, run `solution("{name}")`.',
            name=question["name"],
        )
    )
    if question.get("withheld"):
        nested = None
    for number, hint in reversed(list(enumerate(question["hints"][start - 1 :], start))):
        nested = folded(tr("Hint {number}", number=number), words(hint), nested)
    return nested if question["hints"] else None


def hint_card(question: Question, asked: int) -> Card:
    """The hint for a learner who has now asked `asked` times, below those already given."""
    hints = question["hints"]
    if not hints:
        return box(cards.BLUE, tr("{title} has no hints", title=question["title"]))
    given = [words(f"**{n}.** {hint}") for n, hint in enumerate(hints[:asked], start=1)]
    after = None
    if asked < len(hints):
        after = tr("Run this cell again for another.")
    elif not question.get("withheld"):
        after = tr('Still stuck? Run `solution("{name}")`.', name=question["name"])
    title = tr(
        "Hint {number} of {total}: {title}",
        number=len(given),
        total=len(hints),
        title=question["title"],
    )
    return box(cards.BLUE, title, *given, words(after, quiet=True))


def rubric_card(question: Question, rubric: Mapping[str, float]) -> Card:
    """For a written answer outside an assignment, where the learner may be its only reader."""
    return box(
        cards.BLUE,
        tr("✎ Now mark it yourself: {title}", title=question["title"]),
        words(
            tr(
                "No program can judge your words. Find each of these in them, and add what is "
                "missing."
            )
        ),
        *(
            words(tr("☐ {what} (points: {points:g})", what=what, points=points))
            for what, points in rubric.items()
        ),
        words(
            tr('Then run `solution("{name}")` to compare it with ours.', name=question["name"]),
            quiet=True,
        ),
    )


def solution_card(question: Question, solution: str, why: str) -> Card:
    title = tr("A solution: {title}", title=question["title"])
    return box(cards.BLUE, title, code(solution), words(why))
