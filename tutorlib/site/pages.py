"""Our own pages and scripts, from web/."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from tutorlib import explore
from tutorlib.exercises.course import Course
from tutorlib.language import tr
from tutorlib.site import Files
from tutorlib.site.inside.front import Front
from tutorlib.site.jupyter import APPS
from tutorlib.site.languages import Language
from tutorlib.site.words import words

WEB = Path(__file__).with_name("web")


class Site(NamedTuple):
    """What is the same in every language."""

    languages: list[Language]
    for_new_visitors: str | None
    jupyter: dict[str, Any]


def _digests(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(files[name]).hexdigest()[:12] for name in sorted(files)}


def _digest(files: Files) -> str:
    return hashlib.sha256(json.dumps(_digests(files)).encode()).hexdigest()[:12]


def pages(course: Course, front: Front, lessons: Files, site: Site, language: Language) -> Files:
    """In the language that is being spoken."""
    templates = Environment(
        loader=FileSystemLoader(WEB / "templates"), autoescape=True, undefined=StrictUndefined
    )
    markdown = MarkdownIt("zero").enable(["emphasis", "link"])
    templates.filters["markdown"] = lambda text: Markup(markdown.renderInline(text))
    told = {
        "title": course.title,
        "titles": {
            f"{lesson.name}.ipynb": f"{lesson.number} {lesson.title}"
            for lesson in course.lessons.values()
        },
        "edition": _digest(lessons),
        "files": list(lessons),
        "work": [name for name in lessons if not name.startswith("data/")],
        "jupyter": site.jupyter,
        "words": words(),
        "language": language.code,
        "locale": language.locale,
        "folder": language.folder,
        "languages": [asdict(each) for each in site.languages],
        "forNewVisitors": site.for_new_visitors,
    }

    def page(template: str, **values: Any) -> bytes:
        values |= {"site": told, "tr": tr, "tag": language.tag}
        return templates.get_template(template).render(values).encode()

    files = {f"pages/{app}.html": page("jupyter.html", root="../", name=app) for app in APPS}
    picture = explore.tape_steps(step=7).picture.svg()
    files["pages/front.html"] = page(
        "front.html", root="./", name="front", front=front, picture=picture, ours=course.is_builtin
    )
    return files


def at_their_addresses(files: Files, site: Site) -> Files:
    """The pages that a host sends. web/site.js swaps in those of the visitor's language."""
    chosen = (each for each in site.languages if each.code == site.for_new_visitors)
    folder = next(chosen, site.languages[0]).folder
    addresses = {"front": "index.html"} | {app: f"{app}/index.html" for app in APPS}
    return {address: files[f"{folder}pages/{name}.html"] for name, address in addresses.items()}


def scripts() -> Files:
    return {f"tutorlib/{path.name}": path.read_bytes() for path in sorted(WEB.glob("*.*"))}


def service_worker(files: Files, language_of: dict[str, str]) -> Files:
    """It lists every file with its digest, so it changes whenever any part of the site does."""
    script = (WEB / "templates/service-worker.js").read_text(encoding="utf-8")
    lists = {"FILES": _digests(files), "LANGUAGE_OF": language_of}
    listing = "".join(f"const {n} = {json.dumps(each, indent=0)};\n\n" for n, each in lists.items())
    return {"service-worker.js": (listing + script).encode()}
