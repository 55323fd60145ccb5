"""What a built site holds. These fetch the real packages, with pip and npm."""

import io
import json
import re
import shutil
import tarfile

import pytest

from tests.classroom.helpers import COURSE
from tutorlib.cli import main
from tutorlib.exercises.course import Course
from tutorlib.site.runtime import FIRST, files_in

pytestmark = pytest.mark.packaging


def opened(files):
    """Every file, and every file inside a pack."""
    for name, content in files.items():
        yield name, content
        if name.endswith(".tgz"):
            with tarfile.open(fileobj=io.BytesIO(content)) as pack:
                yield from ((entry.name, pack.extractfile(entry).read()) for entry in pack)


def test_the_course_builds_the_same_twice_and_suits_any_host(tmp_path):
    assert main(["site", str(tmp_path)]) == 0
    files = files_in(tmp_path)
    assert main(["site", str(tmp_path)]) == 0
    assert files_in(tmp_path) == files
    assert {f"runtime/packs/{name}.tgz" for name in FIRST} <= files.keys()
    assert [name for name in files if re.search(r"(^|/)[._]", name)] == []  # hosts hide these
    assert [name for name, _ in opened(files) if "linux" in name and ".so" in name] == []
    ours = [name for name in files if name.startswith("tutorlib/") or name.endswith("index.html")]
    assert [name for name in ours if re.search(rb"https?://(?!www.w3.org)\w", files[name])] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_release_holds_no_solution_and_its_title_stays_text(tmp_path, language):
    source = shutil.copytree(COURSE.folder, tmp_path / "source")
    title = "Shops </script><b>& stock"
    (source / "course.toml").write_text(f"title = {json.dumps(title)}", encoding="utf-8")
    (source / "data/more").mkdir(parents=True)
    (source / "data/more/价格.csv").write_bytes(b"1,2")
    options = ["--course", str(source), "--language", language]
    assert main(["site", str(tmp_path / "site"), *options]) == 0
    files = files_in(tmp_path / "site")

    ours = Course.builtin().lesson("00").exercises()["bill"].solution_code()  # it can be borrowed
    secrets = [b"the private solution", b"tf.reduce_min(prices)", ours.splitlines()[-1].encode()]
    secrets += [
        hint.encode() for hint in Course.builtin(language).lesson("00").exercises()["bill"].hints
    ]
    assert [name for name, each in opened(files) if any(s in each for s in secrets)] == []
    assert {"files/01_shop.ipynb", "files/01_shop.practice.json"} <= files.keys()
    assert f'<html lang="{language}'.encode() in files["index.html"]
    listing = json.loads(files["api/contents/data/more/all.json"])["content"]
    assert [entry["path"] for entry in listing] == ["data/more/价格.csv"]
    assert b"<b>& stock" not in files["index.html"]
    assert b"&lt;b&gt;&amp; stock" in files["index.html"]
