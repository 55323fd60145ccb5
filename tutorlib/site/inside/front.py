"""What the front page shows of a learner's folder."""

from pathlib import Path
from typing import TypedDict
from urllib.parse import quote

from markupsafe import Markup

from tutorlib.exercises import overview, progress
from tutorlib.exercises.keeping.assignment import assignments_in, newest_copy
from tutorlib.exercises.memory.plan import make_plan
from tutorlib.exercises.progress import clock
from tutorlib.language import tr
from tutorlib.workspace.folder import first_notebook


class Front(TypedDict):
    first: str  # the notebook that Start opens
    map: str  # HTML, whose links are the names of notebooks


def front_of(folder: Path) -> Front:
    record = progress.read(folder)
    if names := assignments_in(folder):
        row = Markup('<li><a href="{}">{}</a> <span>{}</span></li>')
        rows = [
            row.format(
                quote((copy := newest_copy(folder / name)).name),
                copy.stem.replace("_", " "),
                tr("{count} solved", count=len(record.solved(Path(name).stem))),
            )
            for name in names
        ]
        html = Markup('<ul class="assignments">{}</ul>').format(Markup("").join(rows))
    else:
        html = overview.course_map(make_plan(record, clock.now())).html
    return {"first": first_notebook(folder), "map": str(html)}
