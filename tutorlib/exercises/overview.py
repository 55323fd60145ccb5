"""The course map: every lesson, and how far the learner has come."""

from urllib.parse import quote

from markupsafe import Markup

from tutorlib.exercises.cards import GREEN, GREY, Card
from tutorlib.exercises.course import Course, Lesson
from tutorlib.exercises.progress import SOLVED, TRIED, Progress

_MARKS = {SOLVED: "●", TRIED: "◐"}
_KEY = "● solved   ◐ tried   ○ still to do"


def _marks(lesson: Lesson, progress: Progress) -> str:
    states = progress.get(lesson.name, {})
    return "".join(_MARKS.get(str(states.get(name)), "○") for name in lesson.exercise_names)


def _title(lesson: Lesson) -> str:
    return lesson.title.replace("`", "")


def _tile(lesson: Lesson, marks: str, is_next: bool) -> Markup:
    is_done = set(marks) == {"●"}
    colour = GREEN if is_done else GREY
    return Markup(
        '<div style="display:inline-block;vertical-align:top;width:172px;min-height:62px;'
        "margin:0 6px 6px 0;padding:6px 10px;border-radius:6px;line-height:1.4;"
        'border:1px solid rgba({colour},0.45);background-color:rgba({colour},0.08)">'
        '<div style="font-size:85%;opacity:0.8">{number} · {solved} of {total}{note}</div>'
        '<a href="{link}.ipynb"><b>{title}</b></a>'
        '<div style="color:rgb({green});letter-spacing:1px">{marks}</div></div>'
    ).format(
        colour=colour,
        green=GREEN,
        number=lesson.number,
        solved=marks.count("●"),
        total=len(marks),
        note=" ✓" if is_done else " · next ➜" * is_next,
        link=quote(lesson.name),
        title=_title(lesson),
        marks=marks,
    )


def course_map(course: Course, progress: Progress) -> Card:
    marks = {lesson: _marks(lesson, progress) for lesson in course.lessons.values()}
    upcoming = next((lesson for lesson, row in marks.items() if row.strip("●")), None)
    everything = "".join(marks.values())
    summary = f"{everything.count('●')} of {len(everything)} exercises solved"
    html = Markup('<div><b>{}</b> <span style="opacity:0.8;margin-left:16px">{}</span></div>')
    html = html.format(summary, _KEY)
    lines = [f"{summary}   ({_KEY})"]
    width = max(len(_title(lesson)) for lesson in marks)
    for part, lessons in course.parts().items():
        tiles = Markup("").join(_tile(each, marks[each], each is upcoming) for each in lessons)
        html += Markup('<div style="margin:8px 0 4px">{}</div><div>{}</div>').format(part, tiles)
        lines += ["", part]
        for lesson in lessons:
            count = f"{marks[lesson].count('●'):>2}/{len(marks[lesson]):<2}"
            lines.append(f"  {lesson.number}  {_title(lesson):<{width}}  {count}  {marks[lesson]}")
    # Progress in an instructor's lessons shares the file, but their titles are not known here.
    for name in sorted(progress.keys() - course.lessons.keys()):
        lines.append(f"\n{name}: {list(progress[name].values()).count(SOLVED)} solved")
    return Card(Markup('<div style="max-width:1010px">{}</div>').format(html), "\n".join(lines))
