"""The course map, drawn from a `Plan`. With only links and inline styles, it needs no trust."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from tutorlib.exercises import cards
from tutorlib.exercises.cards import AMBER, BLUE, GREEN, GREY, Card, words
from tutorlib.exercises.memory.plan import Action, ExerciseRow, LessonRow, Plan, RouteRow, Step
from tutorlib.exercises.progress import How, Standing
from tutorlib.language import phrase, sentences, tr
from tutorlib.language.wrapping import columns

_MARKS = {
    Standing.MASTERED: ("●", GREEN, phrase("mastered: {count}")),
    Standing.SOLVED: ("✓", GREEN, phrase("solved: {count}")),
    Standing.SHAKY: ("◐", AMBER, phrase("shaky: {count}")),
    Standing.TRIED: ("◎", BLUE, phrase("tried: {count}")),
    Standing.NEW: ("○", GREY, phrase("to do: {count}")),
}
_SKIPPED = "·"
_WHY_SHAKY = {
    How.RETRIED: phrase("(right at the second try)"),
    How.HINTED: phrase("(solved with a hint)"),
    How.GUESSED: phrase("(found by trying answers)"),
    How.REVEALED: phrase("(solved after the answer was seen)"),
}
_ROUTES = {
    "short": phrase("The short route, to a trained classifier"),
    "full": phrase("The full route"),
}
_BY_REVIEW = phrase(
    "Two right answers in a row on *{topic}*, in `review()`, will make it mastered."
)
_BY_REDOING = phrase(
    "To master it, come back on another day. Replace your answer with `{name} = ...`, run that "
    "cell and the check, and then solve it again with no help."
)
_SHAKY_SHOWN = 5


def _link(text: str, address: str) -> Card:
    html = Markup('<a href="{}" style="display:inline-block;padding:4px 0"><u>{}</u></a>')
    return Card(html.format(address, text), text)


def _line(*parts: Card | str) -> Card:
    pieces = [
        Card(cards.inline(p), p.replace("*", "")) if isinstance(p, str) else p for p in parts if p
    ]
    html, text = Markup(""), ""
    for piece in pieces:
        gap = " " * (len(sentences(text, piece.text)) - len(text + piece.text))
        html, text = html + gap + piece.html, text + gap + piece.text
    return Card(Markup("<div>{}</div>").format(html), text)


def _duration(minutes: int) -> str:
    if minutes < 100:
        return tr("{minutes} minutes", minutes=minutes)
    return tr("{hours} hours", hours=round(minutes / 60))


def _minutes(lesson: LessonRow) -> str:
    return tr("{minutes} min", minutes=lesson.minutes) if lesson.minutes else ""


def step_line(step: Step, plan: Plan, lead: str = "") -> Card:
    return _line(lead, *_step_parts(step, plan))


def _step_parts(step: Step, plan: Plan) -> tuple[Card | str, ...]:
    lesson, exercise = step.lesson, step.exercise
    if step.action is Action.REVIEW:
        review = _link(tr("Take a five-minute review."), plan.review_link)
        return review, tr("Run `review()` in any lesson. Due now: {topics}", topics=_some(plan.due))
    all_solved = tr("You have solved every exercise.")
    if not lesson:
        return (all_solved,)
    where = tr("lesson {number} ({title})", number=lesson.number, title=lesson.title)
    if step.action is Action.REST:
        return all_solved, _link(tr("End with {lesson}.", lesson=where), lesson.link)
    if not exercise:
        time = tr("It takes about {minutes} minutes.", minutes=lesson.minutes)
        return _link(
            tr("Begin {lesson}.", lesson=where), lesson.link
        ), time if lesson.minutes else ""
    if step.action is Action.REDO:
        shaky = tr("Exercise {label} is shaky.", label=exercise.label)
        return _link(shaky, exercise.link), tr(_BY_REDOING, name=exercise.name)
    go_on = tr("Go on with exercise {label} in {lesson}.", label=exercise.label, lesson=where)
    return (_link(go_on, exercise.link),)


def _some(titles: list[str]) -> str:
    return " · ".join([*titles[:4], "…"] if len(titles) > 5 else titles)


def _next(plan: Plan) -> Card:
    after = None
    if plan.next_step.action is Action.REVIEW:
        after = step_line(plan.onward, plan, lead=tr("After that:"))
    elif plan.next_review and not plan.due:
        after = words(tr("Your next review is due on {date}.", date=plan.next_review), quiet=True)
    return cards.box(BLUE, tr("➜ Next"), step_line(plan.next_step, plan), after)


def _route(route: RouteRow, plan: Plan) -> Card:
    size = tr(
        "{route}: {lessons} lessons, about {time}.",
        route=tr(_ROUTES[route.name]) if route.name in _ROUTES else route.name,
        lessons=route.lessons,
        time=_duration(route.minutes),
    )
    if route.name != plan.route:
        return _line(
            "○", size, tr('In a cell, `course_map("{route}")` takes it.', route=route.name)
        )
    if not route.minutes_left and route.minutes:
        return _line(f"◉ **{size}**", tr("You have finished it."))
    left = tr("You are on it, with about {time} to go.", time=_duration(route.minutes_left))
    return _line(f"◉ **{size}**", left)


def _shaky_line(exercise: ExerciseRow) -> Card:
    assert exercise.how
    name = _link(f"{exercise.label} {exercise.name}", exercise.link)
    remedy = tr("➜ review *{topic}*", topic=exercise.topic) if exercise.topic else tr("➜ redo")
    return _line("◐", name, tr(_WHY_SHAKY[exercise.how]), remedy)


def _shaky(plan: Plan) -> Card | None:
    shaky = [
        exercise
        for lesson in plan.lessons
        for exercise in lesson.exercises
        if exercise.standing is Standing.SHAKY
    ]
    if not shaky:
        return None
    lines = [_shaky_line(exercise) for exercise in shaky]
    if rest := lines[_SHAKY_SHOWN:]:
        more = cards.folded(tr("{count} more", context="shaky exercises", count=len(rest)), *rest)
        lines[_SHAKY_SHOWN:] = [Card(more.html, cards.together(rest).text)]
    review = tr("**Review:** two right answers in a row on its topic, in `review()`, master it.")
    redo = tr("**Redo:** {how}", how=tr(_BY_REDOING, name=tr("its_name")))
    return cards.box(
        AMBER,
        tr("Shaky: solved, but not yet on your own"),
        *lines,
        words(review if any(each.topic for each in shaky) else None, quiet=True),
        words(None if all(each.topic for each in shaky) else redo, quiet=True),
    )


def _mark(symbol: str, colour: str) -> Card:
    return Card(Markup('<span style="color:rgb({})">{}</span>').format(colour, symbol), symbol)


def _marks(lesson: LessonRow) -> Card:
    marks = [
        _mark(_SKIPPED, GREY)
        if each.standing is Standing.NEW and each not in lesson.counted
        else _mark(*_MARKS[each.standing][:2])
        for each in lesson.exercises
    ]
    return Card(Markup("").join(mark.html for mark in marks), "".join(mark.text for mark in marks))


def _solved(lesson: LessonRow) -> int:
    return len(lesson.counted) - len(lesson.to_do)


def _note(lesson: LessonRow, plan: Plan) -> str:
    if lesson is plan.onward.lesson:
        return tr("➜ next")
    if lesson.counted and not lesson.to_do:
        return tr("done", context="a lesson on the map")
    if lesson.is_on_route:
        return ""
    is_later = all(each.number < lesson.number for each in plan.lessons if each.is_on_route)
    return tr("after your route") if is_later else tr("not on your route")


def _tile(lesson: LessonRow, plan: Plan) -> Markup:
    is_next, is_done = lesson is plan.onward.lesson, lesson.counted and not lesson.to_do
    count = tr("{solved} of {exercises}", solved=_solved(lesson), exercises=len(lesson.counted))
    facts = [lesson.number, lesson.counted and count, _minutes(lesson)]
    # The whole tile is the link, so that a finger cannot miss it.
    return Markup(
        '<a href="{link}" style="display:inline-block;vertical-align:top;width:172px;'
        "min-height:76px;margin:0 6px 6px 0;padding:6px 10px;border-radius:6px;line-height:1.4;"
        "color:inherit;text-decoration:none;border:1px {border} rgba({colour},0.7);"
        'background-color:rgba({colour},{fill})"><div style="font-size:85%;opacity:0.8">{facts}'
        '</div><div><b>{title}</b></div><div><span style="word-break:break-all">{marks}</span> '
        '<span style="font-size:85%;white-space:nowrap">{note}</span></div></a>'
    ).format(
        link=lesson.link,
        border="solid" if lesson.is_on_route else "dashed",
        colour=BLUE if is_next else GREEN if is_done else GREY,
        fill=0.08 if lesson.is_on_route else 0,
        facts=" · ".join(map(str, filter(None, facts))),
        title=lesson.title,
        marks=_marks(lesson).html,
        note=_note(lesson, plan),
    )


def _padding(text: str, column: Iterable[str]) -> str:
    return " " * (max(map(columns, column)) - columns(text))


def _text_row(lesson: LessonRow, plan: Plan) -> str:
    title = lesson.title + _padding(lesson.title, (each.title for each in plan.lessons))
    time = _padding(_minutes(lesson), map(_minutes, plan.lessons)) + _minutes(lesson)
    count = f"{_solved(lesson):>2}/{len(lesson.counted):<2}" if lesson.counted else ""
    cells = [lesson.number, title, time, count.ljust(5)]
    return "  ".join(["", *cells, _marks(lesson).text, _note(lesson, plan)]).rstrip()


def _part(title: str, lessons: list[LessonRow], plan: Plan) -> Card:
    tiles = Markup("").join(_tile(lesson, plan) for lesson in lessons)
    html = Markup('<div style="margin:8px 0 4px">{}</div><div>{}</div>').format(title, tiles)
    return Card(html, "\n".join(["", title, *(_text_row(lesson, plan) for lesson in lessons)]))


def _summary(plan: Plan) -> Card:
    exercises = [each for lesson in plan.lessons for each in lesson.exercises]
    counts = Counter(each.standing for each in exercises)
    solved = tr(
        "{solved} of {exercises} exercises solved",
        solved=sum(bool(each.how) for each in exercises),
        exercises=len(exercises),
    )
    key: list[Card | str] = [Card(Markup("<b>{}</b>").format(solved), solved)]
    for standing, (symbol, colour, label) in _MARKS.items():
        if counts[standing] or standing is not Standing.SOLVED:
            count = tr(label, count=counts[standing])
            html = Markup('<span style="margin-left:12px;white-space:nowrap">{} {}</span>')
            key.append(Card(html.format(_mark(symbol, colour).html, count), f"  {symbol} {count}"))
    return _line(*key)


def heading(plan: Plan) -> Card:
    """The totals, the next step and the routes."""
    routes = [_route(route, plan) for route in plan.routes]
    return cards.together([_summary(plan), _next(plan), *routes])


def details(plan: Plan) -> Card:
    """What is shaky, and every lesson."""
    parts = groupby(plan.lessons, key=lambda lesson: lesson.part)
    body = cards.together([_shaky(plan), *(_part(t, list(rows), plan) for t, rows in parts)])
    # An instructor's lessons share the file, but their titles are not known here.
    others = "".join(
        "\n\n" + tr("{lesson}: {count} solved", lesson=name, count=count)
        for name, count in plan.elsewhere.items()
    )
    html = Markup('<div style="max-width:1010px">{}</div>').format(body.html)
    return Card(html, body.text + others)


def course_map(plan: Plan) -> Card:
    return cards.together([heading(plan), details(plan)])


def how_to_master(name: str, topic: str | None) -> Card | None:
    """For the card that says that a shaky exercise is correct."""
    how = tr(_BY_REVIEW, topic=topic) if topic else tr(_BY_REDOING, name=name)
    why = tr("◐ The map shows this as shaky, since it took help or another try.")
    return words(sentences(why, how), quiet=True)
