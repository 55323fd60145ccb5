"""Notebooks as plain JSON, and the first release's files.

first_release/ was made by tutorlib 0.1.0: its lessons without their outputs, its solutions, and a
bundle in which lesson 00 was partly answered and run.
"""

import json
import zipfile
from pathlib import Path

FIRST_RELEASE = Path(__file__).parent / "first_release"
OLD_ANSWERS = json.loads((FIRST_RELEASE / "answers.json").read_bytes())
OLD_BUNDLE = FIRST_RELEASE / "tutorlib-work.zip"
FIRST = "00_start_here.ipynb"


def old_lessons():
    with zipfile.ZipFile(FIRST_RELEASE / "lessons.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def cell(text, kind="code", id="added"):
    run = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": id, "metadata": {}, "source": text} | run


def loads(content):
    notebook = json.loads(content)
    for each in notebook["cells"]:
        each["source"] = "".join(each["source"])
    return notebook


def load(path):
    return loads(path.read_bytes())


def dump(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")


def texts(path):
    return [each["source"] for each in load(path)["cells"]]


def by_id(notebook):
    return {each["id"]: each for each in notebook["cells"]}


def answer_in(path, name):
    return by_id(load(path))[f"answer-{name}"]["source"]


def answer(path, **answers):
    notebook = load(path)
    for name, text in answers.items():
        by_id(notebook)[f"answer-{name}"]["source"] = text
    dump(notebook, path)


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def as_jupyter(notebook):
    notebook["metadata"]["language_info"] = {"name": "python", "version": "3.12.1"}
    for count, each in enumerate(notebook["cells"]):
        if each["cell_type"] == "code":
            each["execution_count"] = count
            each["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "ran\n"}]
    return json.dumps(notebook, indent=1).encode()


def as_colab(notebook):
    for number, each in enumerate(notebook["cells"]):
        del each["id"]
        each["metadata"] = {"id": f"Zq{number}"}
    return json.dumps(notebook | {"metadata": {"colab": {}}, "nbformat_minor": 0}).encode()


def as_windows(notebook):
    for number, each in enumerate(notebook["cells"]):
        each["id"] = f"{number:08x}"
        each["source"] = each["source"].replace("\n", "\r\n").splitlines(keepends=True)
    text = json.dumps(notebook, indent=1, ensure_ascii=False)
    return text.replace("\n", "\r\n").encode("utf-8-sig")


EDITORS = [as_jupyter, as_colab, as_windows]
