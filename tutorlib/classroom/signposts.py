"""The Markdown that the build adds to a lesson, to say where the learner is and where to go."""

from collections.abc import Sequence
from urllib.parse import quote

from tutorlib.exercises.cards import GREY, inline
from tutorlib.exercises.course import SECTION, Course, Lesson
from tutorlib.exercises.script import Note, Piece
from tutorlib.language import listed, phrase, sentences, tr
from tutorlib.language.anchors import KEPT_ANCHOR, anchor

_NOTE_TITLES = {"symbols": phrase("∑ In symbols"), "python": "Python", "note": phrase("✎ Note")}
_PAGE_TITLES = phrase("Articles"), phrase("Cheat sheet"), phrase("Glossary")  # our own course's
_ROUTES = phrase("full"), phrase("short")
_NEXT_ON_ROUTE = phrase("Next on the {route} route: {title}")
_AFTER_ROUTE = phrase("After the {route} route: {title}")


def stop() -> str:
    return "> " + tr(
        "**A good place to stop.** Save first. When you come back, click the next code cell and "
        "choose *Run ▸ Run All Above Selected Cell*."
    )


def folded(note: Note) -> str:
    title = f"<b>{tr(_NOTE_TITLES[note.kind])}</b>" + f" · {inline(note.title)}" * bool(note.title)
    style = f"border-left:4px solid rgba({GREY},0.5);padding:2px 12px"
    summary = f'<summary style="cursor:pointer">{title}</summary>'
    return f'<details style="{style}">{summary}\n\n{note.text}\n\n</details>'


def _link(label: str, lesson: Lesson) -> str:
    return f"[{label}]({quote(lesson.name)}.ipynb)"


def _onward(label: str, lesson: Lesson) -> str:
    return f"**{_link(f'{label} →', lesson)}**"


def _listed(numbers: Sequence[str], course: Course) -> str:
    lessons = [course.lesson(number) for number in numbers]
    return listed(_link(f"{lesson.number} {lesson.title}", lesson) for lesson in lessons)


def outlook(lesson: Lesson, course: Course) -> str:
    """How long the lesson takes, and what it builds on."""
    parts = []
    if lesson.minutes:
        parts.append(tr("About {minutes} minutes", minutes=lesson.minutes))
    if lesson.needs:
        parts.append(tr("Builds on {lessons}", lessons=_listed(lesson.needs, course)))
    return " · ".join(parts)


def detour(needs: Sequence[str], rest: Sequence[Piece], course: Course) -> str:
    """For a section that not everyone is ready for: what it needs, and the way past it."""
    text = "> ↪ " + tr("This section builds on {lessons}.", lessons=_listed(needs, course))
    prose = "".join(piece for piece in rest if isinstance(piece, str))
    if not (section := SECTION.search(prose)):
        return sentences(text, tr("If you are on the short route, this lesson is done."))
    target = quote(anchor(section[1]), safe="!$&'+,/:;=?@")  # JupyterLab does not decode it
    link = f"[{KEPT_ANCHOR.sub('', section[1]).strip()}](#{target})"
    return sentences(text, tr("If you are on the short route, go on to {section}.", section=link))


def links(lesson: Lesson, course: Course) -> str:
    """The foot of a lesson."""
    lessons = list(course.lessons.values())
    at = list(course.lessons).index(lesson.name)
    found = [_link(f"← {before.title}", before) for before in lessons[max(at - 1, 0) : at]]
    if course.is_builtin and at > 0:
        section = f"{lessons[0].name}.ipynb#cell-id=section"
        found.append(f"[{tr('Course map')}]({section}-The-course-map)")
        found.append(f"[{tr('Save your work')}]({section}-Keep-your-work)")
    for page in course.reference_pages:
        title = tr(page.replace("_", " ").capitalize())
        found.append(f"[{title}](reference/{quote(page)}.ipynb)")
    following = lessons[at + 1 : at + 2]
    found += [_onward(tr("Next: {title}", title=after.title), after) for after in following]
    for name, route in course.routes.items():
        numbers = {each.number for each in route}
        if lesson.number not in numbers:
            continue
        on_it = [each for each in lessons[at + 1 :] if each.number in numbers]
        onward = on_it or [each for each in lessons[at + 1 :] if numbers >= set(each.needs)]
        if onward and onward[:1] != following:
            label = _NEXT_ON_ROUTE if on_it else _AFTER_ROUTE
            found.append(_onward(tr(label, route=tr(name), title=onward[0].title), onward[0]))
    return "---\n\n" + " · ".join(found) if found else ""
