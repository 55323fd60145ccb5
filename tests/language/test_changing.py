"""A learner changes the language of their folder, or moves work between two that differ."""

import pytest

from tests.keeping.notebooks import FIRST, answer, answer_in, by_id, cell, dump, load, texts
from tutorlib.cli import main
from tutorlib.exercises.course import CourseError, shipped_lessons
from tutorlib.exercises.keeping.editions import language_at
from tutorlib.workspace.folder import prepare

BILL = "def bill(prices, amounts):\n    return 7  # 我的答案"
WAYS = pytest.mark.parametrize(("before", "after"), [("en", "zh"), ("zh", "en")])


def languages_in(folder):
    return {language_at(path) or "en" for path in folder.glob("[0-9r]*/*.ipynb")} | {
        language_at(path) for path in folder.glob("*.ipynb")
    }


def as_colab_saves(path):
    notebook = load(path) | {"metadata": {}}
    for number, each in enumerate(notebook["cells"]):
        each["id"] = f"colab{number}"
    dump(notebook, path)


@WAYS
@pytest.mark.parametrize("editor", [lambda path: None, as_colab_saves])
def test_every_answer_and_note_is_kept_and_nothing_else(tmp_path, before, after, editor):
    prepare(tmp_path, before)
    for path in tmp_path.glob("0[0-5]*.ipynb"):
        notebook = load(path)
        for key, each in by_id(notebook).items():
            each["source"] += "\n# mine" * key.startswith("answer-")
        notebook["cells"].insert(5, cell("我的笔记", "markdown"))
        dump(notebook, path)
        editor(path)
    typed = {path: texts(path) for path in tmp_path.glob("0[0-5]*.ipynb")}
    prepare(tmp_path, after)
    assert languages_in(tmp_path) == {after}
    for path, old in typed.items():
        wanted = texts(shipped_lessons(after) / path.name)
        wanted.insert(5, "我的笔记")
        mine = [it if it.endswith("# mine") else new for it, new in zip(old, wanted, strict=True)]
        assert texts(path) == mine
    prepare(tmp_path, before)
    assert {path: texts(path) for path in typed} == typed


@WAYS
def test_an_edited_first_cell_does_not_keep_the_old_language(tmp_path, before, after):
    prepare(tmp_path, before)
    notebook = load(tmp_path / FIRST)
    first = next(each for each in notebook["cells"] if "open_lesson(" in each["source"])
    first["source"] += "\nimport math"
    dump(notebook, tmp_path / FIRST)
    prepare(tmp_path, after)
    assert language_at(tmp_path / FIRST) == after
    assert first["source"] in texts(tmp_path / FIRST)


def test_a_folder_stays_in_its_language_and_a_lost_lesson_returns_in_it(tmp_path):
    prepare(tmp_path, "zh")
    (tmp_path / "05_element_by_element.ipynb").unlink()
    (line,) = prepare(tmp_path)
    assert languages_in(tmp_path) == {"zh"} and "你的" in line


@pytest.mark.parametrize(("there", "wanted"), [(None, "zh"), ("en", "en"), ("zh", "zh")])
def test_a_chinese_bundle_is_restored_in_the_folders_language(tmp_path, there, wanted):
    home, away, bundle = tmp_path / "home", tmp_path / "away", str(tmp_path / "work.zip")
    prepare(home, "zh")
    answer(home / FIRST, bill=BILL)
    if there:
        prepare(away, there)
        answer(away / FIRST, doubled_prices="doubled_prices = 3")
    assert main(["bundle", str(home), "--out", bundle]) == 0
    assert main(["restore", bundle, str(away)]) == 0
    assert languages_in(away) == {wanted}
    assert answer_in(away / FIRST, "bill") == BILL
    assert ("doubled_prices = 3" in texts(away / FIRST)) == bool(there)
    assert len(texts(away / FIRST)) == len(texts(home / FIRST))


def test_an_unknown_language_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(CourseError, match="no language 'cn'; there are en, "):
        prepare(tmp_path, "cn")
    assert list(tmp_path.iterdir()) == []
