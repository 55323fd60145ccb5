"""Our own pages and scripts, from web/."""

import hashlib
import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tutorlib import explore
from tutorlib.exercises.course import Course
from tutorlib.site import Files
from tutorlib.site.inside.front import Front
from tutorlib.site.jupyter import APPS

WEB = Path(__file__).with_name("web")


def _digests(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(files[name]).hexdigest()[:12] for name in sorted(files)}


def _digest(files: Files) -> str:
    return hashlib.sha256(json.dumps(_digests(files)).encode()).hexdigest()[:12]


def pages(course: Course, front: Front, lessons: Files, jupyter: dict[str, Any]) -> Files:
    templates = Environment(
        loader=FileSystemLoader(WEB / "templates"), autoescape=True, undefined=StrictUndefined
    )
    site = {
        "title": course.title,
        "titles": {
            f"{lesson.name}.ipynb": f"{lesson.number} {lesson.title}"
            for lesson in course.lessons.values()
        },
        "edition": _digest(lessons),
        "files": list(lessons),
        "work": [name for name in lessons if not name.startswith("data/")],
        "jupyter": jupyter,
    }

    def page(template: str, **values: Any) -> bytes:
        return templates.get_template(template).render(site=site, **values).encode()

    files = {f"tutorlib/{path.name}": path.read_bytes() for path in sorted(WEB.glob("*.*"))}
    files["tutorlib/picture.svg"] = explore.tape_steps(step=7).picture.svg().encode()
    files["index.html"] = page("front.html", root="./", front=front, ours=course.is_builtin)
    files |= {f"{app}/index.html": page("jupyter.html", root="../", app=app) for app in APPS}
    return files


def service_worker(files: Files) -> Files:
    """It lists every file with its digest, so it changes whenever any part of the site does."""
    script = (WEB / "templates/service-worker.js").read_text(encoding="utf-8")
    listing = f"const FILES = {json.dumps(_digests(files), indent=0)};\n\n"
    return {"service-worker.js": (listing + script).encode()}
