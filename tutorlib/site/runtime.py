"""Python for a browser: Pyodide, Graphviz, and every package as a *pack*, a gzipped tar file.

A pack is fetched when it is first imported or read (inside/packs.py). The folder stands by itself,
so Node can run it too: see web/runtime/python.js.
"""

import gzip
import io
import json
import re
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import polib

import tutorlib
from tutorlib.exercises.course import Course
from tutorlib.exercises.keeping.editions import shipped
from tutorlib.language import ENGLISH
from tutorlib.site import Files, distribution, packages
from tutorlib.site.languages import with_built_lessons

HERE = Path(__file__).parent

# What a lesson needs by its first check. These are fetched side by side, while Pyodide starts.
FIRST = """
    asttokens comm decorator executing ipykernel ipython ipython-pygments-lexers ipywidgets
    markdown-it-py markupsafe mdurl micropip numpy piplite prompt-toolkit pure-eval pygments
    pyodide-kernel stack-data traitlets tutorlib wcwidth
""".split()  # noqa: SIM905

# Large parts of those packages that can wait. Each pattern matches the path of a module.
_LATER = {
    "numpy": r"numpy/(f2py|fft|polynomial|testing)(?=/)",
    "pygments": r"pygments/lexers/(?!(__init__|_mapping|python|special|diff)\.)\w+(?=\.py)",
}
# Files that wait until they are read, each with its pack. A pack in a language's folder is only for
# those who use it. The library's catalogues are not: a drill takes answers in every language.
_TEXTS = {
    r"tutorlib/lessons/(reference/)?\w+\.ipynb": f"{ENGLISH}/lessons",
    r"tutorlib/lessons/(\w+)/.+\.ipynb": r"\1/lessons",
    r"tutorlib/course/locale/(\w+)/(\w+)\.po": r"\1/\2",
    r"tutorlib/language/locale/(\w+)/tutorlib\.po": r"catalogue-\1",
}
_NEVER_IMPORTED = re.compile(r"/tests/|\.(pyi|pxd|pyx|a|h|c)$")
_NOT_FOR_LEARNERS = re.compile(r"__pycache__|(^|/)\.|^(classroom|site/pins|site/web)/")
_PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]


def files_in(folder: Path) -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def runtime(
    *, with_course: bool = True, pyodide: Path | None = None, languages: Sequence[str] = ()
) -> Files:
    """`pyodide` is a full Pyodide distribution, to take matplotlib and h5py from."""
    modules = packages.node_modules()
    lock = json.loads((modules / "pyodide/pyodide-lock.json").read_bytes())
    contents = dict(_pinned()) | {
        "tutorlib": _tutorlib(with_course, languages or with_built_lessons())
    }
    if pyodide:
        contents |= distribution.extras(pyodide, lock["info"]["abi_version"])
    files = {name: (modules / "pyodide" / name).read_bytes() for name in _PYODIDE}
    files["pyodide-lock.json"] = json.dumps(lock | {"packages": {}}).encode()
    files["viz.js"] = (modules / "@viz-js/viz/dist/viz.js").read_bytes()
    files["package.json"] = b'{"type": "module"}'
    files["packs.py"] = (HERE / "inside/packs.py").read_bytes()
    return files | files_in(HERE / "web/runtime") | packs(contents)


def _pinned() -> Iterator[tuple[str, Files]]:
    for name, wheel in packages.wheels().items():
        if "manylinux" in wheel.name:
            yield name, {n: each for n, each in packages.unzipped(wheel).items() if ".so" not in n}
        elif not name.startswith("jupyter"):
            yield name, packages.unzipped(wheel)
        elif name == "jupyterlite-pyodide-kernel":  # it carries the kernel's own wheels
            for path, content in packages.unzipped(wheel).items():
                if path.endswith(".whl") and (inner := packages.name_of(Path(path).name)) in FIRST:
                    yield inner, packages.unzipped(io.BytesIO(content))


def _tutorlib(with_course: bool, languages: Sequence[str]) -> Files:
    """Without the course, our exercises stay out too: an instructor may have borrowed them."""
    files = files_in(Path(tutorlib.__file__).parent)
    files = {
        name: each for name, each in files.items() if not name.startswith(("course/", "lessons/"))
    }
    files |= {
        f"course/{name}": each
        for name, each in files_in(Course.builtin().folder).items()
        if with_course or not name.endswith("exercises.py")
        if not name.startswith("locale/") or name.split("/")[1] in languages
    }
    files["lessons/__init__.py"] = b""
    for language in languages if with_course else [ENGLISH]:
        folder = "lessons" if language == ENGLISH else f"lessons/{language}"
        files |= {f"{folder}/{name}": path.read_bytes() for name, path in shipped(language).items()}
    return {
        f"tutorlib/{name}": _lean(each, with_course) if name.endswith(".po") else each
        for name, each in files.items()
        if not _NOT_FOR_LEARNERS.search(name)
    }


def _lean(catalogue: bytes, with_exercises: bool) -> bytes:
    """Without its notes for translators, which a browser is slow to read."""
    file = polib.pofile(catalogue.decode("utf-8-sig"), encoding="utf-8", wrapwidth=0)
    file[:] = [
        entry
        for entry in file.translated_entries()
        if with_exercises or {place for place, _ in entry.occurrences} != {"exercises.py"}
    ]
    for entry in file:
        entry.occurrences, entry.comment, entry.tcomment = [], "", ""
    file.header = "\0"  # or polib asks the page whether the whole text is the name of a file
    return str(file).encode()


def _pack_for_text(path: str) -> str | None:
    for pattern, pack in _TEXTS.items():
        if found := re.fullmatch(pattern, path):
            return found.expand(pack)
    return None


def packs(contents: dict[str, Files]) -> Files:
    packs: dict[str, Files] = {}
    homes: dict[str, list[str]] = {}  # the packs that hold each module
    texts: dict[str, str] = {}  # and the pack that holds each file of text
    for name, files in contents.items():
        for path, content in files.items():
            if _NEVER_IMPORTED.search(path):
                continue
            if pack := _pack_for_text(path):
                texts[path] = pack
                packs.setdefault(pack, {})[path] = content
                content = b""
            later = re.match(_LATER[name], path) if name in _LATER else None
            pack = f"{name}-rest" if later else name
            module = later[0].replace("/", ".") if later else re.split(r"[/.]", path)[0]
            packs.setdefault(pack, {})[path] = content
            if "-" not in module and pack not in homes.setdefault(module, []):
                homes[module].append(pack)
    index = json.dumps({"first": FIRST, "modules": homes, "files": texts}, sort_keys=True).encode()
    return {"packs.json": index} | {f"packs/{n}.tgz": _tar(files) for n, files in packs.items()}


def _tar(files: Files) -> bytes:
    """The same files give the same bytes, so a redeployed site sends only what has changed."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path, each in sorted(files.items()):
            entry = tarfile.TarInfo(path)
            entry.size = len(each)
            archive.addfile(entry, io.BytesIO(each))
    return gzip.compress(content.getvalue(), compresslevel=7, mtime=0)
