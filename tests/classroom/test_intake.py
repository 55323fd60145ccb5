"""Finding each student's notebooks in what an LMS, or a person, hands over."""

import io
import zipfile

import pytest

from tests.classroom.helpers import COURSE, Work, write, zipped
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake import files
from tutorlib.classroom.intake.collect import Intake
from tutorlib.classroom.intake.owners import Student, find_owners
from tutorlib.exercises import bundle

WORK = bytes(Work())
EXTRAS = dict.fromkeys(["reference/glossary.ipynb", "Untitled.ipynb"], b'{"cells": []}')
BUNDLE = zipped({"tutorlib-bundle.json": b"{}", "01.ipynb": WORK, "02.ipynb": Work("02")} | EXTRAS)
WHEN = "attempt_2026-03-01-09-30-00"

# The names in a download, and how many notebooks each student is then found to have.
LAYOUTS = {
    "a folder each": (["ada/01_shop.ipynb", "bob/week 1/x (1).ipynb"], {"ada": 1, "bob": 1}),
    "one student": (["ada/lesson.ipynb", "ada/lesson (1).ipynb"], {"ada": 2}),
    "flat": (["ada.ipynb", "ada (1).ipynb", "bob_01_shop.ipynb"], {"ada": 2, "bob": 1}),
    "renamed": (["ada.ipynb.txt", "bob.json", "cy.IPYNB"], {"ada": 1, "bob": 1, "cy": 1}),
    "nameless": (["01_shop.ipynb", "01_shop (1).ipynb"], {"01_shop": 1, "01_shop (1)": 1}),
    "nameless from Colab": (
        ["Copy_of_01_shop.ipynb", "Copy of 01_shop (1).ipynb"],
        {"Copy_of_01_shop": 1, "Copy of 01_shop (1)": 1},
    ),
    "numbers of their own": (
        ["ada/hw_1_1_a.ipynb", "ada/hw_2_1_a.ipynb", "bob/a.ipynb"],
        {"ada": 2, "bob": 1},
    ),
    "a download for each week": (
        [f"week {n}/{name}_{n}_a.ipynb" for n in (1, 2) for name in ("ada_101", "bob_102")],
        {"ada 101": 2, "bob 102": 2},
    ),
    "wrapped": (["week/ada/a.ipynb", "week/bob/b.ipynb"], {"ada": 1, "bob": 1}),
    "wrapped flat": (["class/ada.ipynb", "class/bob.ipynb"], {"ada": 1, "bob": 1}),
    "bundles": (["ada.zip", "bob/tutorlib-work.zip"], {"ada": 2, "bob": 2}),
    "a learner's own folder": (["01_shop.ipynb"], {"class": 1}),
    "the handout left in": (["01_shop.ipynb", "ada/01_shop.ipynb"], {"01_shop": 1, "ada": 1}),
    "litter": (
        ["ada/a.ipynb", "ada/.ipynb_checkpoints/a.ipynb", "__MACOSX/ada/._a.ipynb", ".DS_Store"],
        {"ada": 1},
    ),
    "accents": (["Zoe\u0308/a.ipynb", "张伟/a.ipynb"], {"Zo\u00eb": 1, "张伟": 1}),
    "Canvas": (
        [
            "lovelaceada_101_9001_01_shop.ipynb",
            "lovelaceada_LATE_101_9005_01_shop-1.ipynb",
            "de_morgan_102_9002_tutorlib-work.zip",
            "anon_Ab3xZ_9003_a.ipynb",
            "LATE_anon_77777_9004_a.ipynb",
        ],
        {"lovelaceada 101": 2, "de_morgan 102": 2, "anon_Ab3xZ Ab3xZ": 1, "anon_77777 77777": 1},
    ),
    "Moodle": (
        [
            "Li Wei_7_assignsubmission_file_/a.ipynb",
            "Li Wei_7_assignsubmission_onlinetext_/onlinetext.html",
            "Li Wei_8_assignsubmission_file/a.ipynb",
            "O'Neil, Pat_9_assignsubmission_file_01_2_a.ipynb",
        ],
        {"Li Wei 7": 1, "Li Wei 8": 1, "O'Neil, Pat 9": 1},
    ),
    "Moodle, one student": (["Li Wei_7_assignsubmission_file/a.ipynb"], {"Li Wei 7": 1}),
    "Blackboard": (
        [f"HW_1_ada_l_{WHEN}_a.ipynb", f"HW_1_ada_l_{WHEN}.txt", f"HW_1_bob_{WHEN}_a.ipynb"],
        {"ada_l HW_1_ada_l": 1, "bob HW_1_bob": 1},
    ),
}


def content(name):
    if name.endswith(f"{WHEN}.txt"):
        return b"Name: Ada Sample (ada_l)\nAssignment: HW_1\n"
    return BUNDLE if name.endswith(".zip") else WORK


def collect(source):
    spool = source.parent / "spool"
    spool.mkdir()
    intake = Intake(COURSE, spool)
    intake.collect(source)
    return intake


def collect_zip(tmp_path, data):
    return collect(write(tmp_path, {"class.zip": data}) / "class.zip")


def problems(intake):
    return {student.name: each.problems for student, each in intake.hand_ins.items()}


@pytest.mark.parametrize("as_zip", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout, as_zip):
    names, expected = LAYOUTS[layout]
    given = {name: content(name) for name in names}
    if as_zip:
        intake = collect_zip(tmp_path, zipped(given))
    else:
        intake = collect(write(tmp_path / "class", given))
    found = {
        f"{student.name} {student.id}".strip(): len(hand_in.notebooks)
        for student, hand_in in intake.hand_ins.items()
    }
    assert found == expected
    assert not intake.strays and not any(problems(intake).values())


def test_a_real_bundle_is_one_students_work(tmp_path):
    packed, _ = bundle.pack(write(tmp_path / "home", {"week 1/mine.ipynb": WORK} | EXTRAS))
    [(student, hand_in)] = collect_zip(tmp_path, packed).hand_ins.items()
    assert (student.name, len(hand_in.notebooks), hand_in.problems) == ("class", 1, [])


def test_names_from_a_mac_zip_and_from_windows(tmp_path):
    data = zipped({"XXXXXX/a.ipynb": WORK, "bob\\a.ipynb": WORK})
    intake = collect_zip(tmp_path, data.replace(b"XXXXXX", "张伟".encode()))
    assert problems(intake) == {"bob": [], "张伟": []}


def test_names_in_an_old_code_page_lose_no_work_and_are_doubted(tmp_path):
    data = zipped({"XXXX/a.ipynb": WORK, "JosY/a.ipynb": WORK, "bob/JosY.ipynb": WORK})
    data = data.replace(b"XXXX", "张伟".encode("gbk")).replace(b"JosY", "José".encode("cp437"))
    intake = collect_zip(tmp_path, data)
    assert [len(each.notebooks) for each in intake.hand_ins.values()] == [1, 1, 1]
    doubted = {student.name: each.misspelt for student, each in intake.hand_ins.items()}
    assert (doubted.pop("bob"), doubted.pop("José"), *doubted.values()) == (False, True, True)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["ada_101_1_a.ipynb", "bob_102_2_a.zip"], ["ada", "bob"]),
        (["ada/a.ipynb", "bob/a.ipynb", "cy/a.ipynb"], ["ada", "bob", "cy"]),
        (["draft.ipynb", "final.ipynb"], ["inner"]),
    ],
)
def test_a_download_zipped_once_more_is_still_a_class(tmp_path, names, students):
    inner = zipped({name: content(name) for name in names})
    intake = collect_zip(tmp_path, zipped({"inner.zip": inner}))
    assert problems(intake) == {name: [] for name in students}


def test_a_lessons_number_is_not_taken_for_one_of_canvas():
    file = files.File(("ada_2027001_10_sessions.ipynb",), 0, io.BytesIO)
    [owned] = find_owners([file], "class", ["10_sessions"], zipped=False)
    assert owned.student == Student("ada_2027001")


def test_entries_that_point_outside_are_reported_and_never_written(tmp_path):
    outside = ["../a.ipynb", "ada/../../b.ipynb", f"{tmp_path}/c.ipynb", "C:\\d.ipynb", "..\\e"]
    intake = collect_zip(tmp_path / "in", zipped(dict.fromkeys([*outside, "ada/a.ipynb"], WORK)))
    assert len(intake.strays) == len(outside)
    assert all("points outside the folder" in text for text in intake.strays)
    assert [len(each.notebooks) for each in intake.hand_ins.values()] == [1]
    assert not list(tmp_path.rglob("*.ipynb"))


def test_what_expands_too_far_costs_only_its_owner(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FILE_LIMIT", 2 * files.MB)
    monkeypatch.setattr(files, "STUDENT_ZIP", files.ZipLimit(entries=9, expanded=3 * files.MB))
    given = {
        "ada.ipynb": WORK,
        "big.ipynb": b" " * 3 * files.MB,
        "bulky.zip": zipped({f"{n}.ipynb": b" " * files.MB for n in range(4)}),
        "many.zip": zipped({f"{n}.ipynb": b"" for n in range(10)}),
        "deep.zip": zipped({"a.zip": zipped({"b.zip": BUNDLE})}),
    }
    assert problems(collect_zip(tmp_path, zipped(given))) == {
        "ada": [],
        "big": ["big.ipynb: it holds 3 MB, past the limit of 2 MB a file"],
        "bulky": ["bulky.zip: the zip expands to 4 MB, past the limit of 3 MB"],
        "many": ["many.zip: the zip has 10 entries, past the limit of 9"],
        "deep": ["deep.zip/a.zip/b.zip: zips inside zips are opened only 2 deep"],
    }


def test_a_download_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "CLASS_ZIP", files.ZipLimit(entries=9, expanded=files.MB))
    with pytest.raises(GradingError, match="past the limit of 1 MB"):
        collect_zip(tmp_path, zipped({"ada.ipynb": b" " * 2 * files.MB}))


def test_an_entry_that_lies_about_its_size_is_not_expanded(tmp_path):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ada.ipynb", b" " * 10 * files.MB)
        archive.getinfo("ada.ipynb").file_size = 100
    assert "cannot be read" in problems(collect_zip(tmp_path, data.getvalue()))["ada"][0]


def test_links_are_not_followed(tmp_path):
    write(tmp_path, {"solved.ipynb": WORK, "class/bob.ipynb": WORK})
    (tmp_path / "class" / "ada.ipynb").symlink_to(tmp_path / "solved.ipynb")
    assert "links are not followed" in problems(collect(tmp_path / "class"))["ada"][0]


def test_a_stray_file_is_not_a_student(tmp_path):
    intake = collect(write(tmp_path / "class", {"ada.ipynb": WORK, "notes.txt": "hello"}))
    assert list(problems(intake)) == ["ada"]
    assert intake.strays == ["notes.txt: it is not a notebook, and was passed over"]


@pytest.mark.parametrize(
    "data",
    [b"[]", b"null", b'{"cells": 3}', b"[" * 10**5, b"\xff\x00\xfe", b"9" * 5000]
    + [b'{"cells": [{"cell_type": "code", "source": %s}]}' % text for text in (b"7", b"[7]")],
    ids=lambda data: repr(data[-12:]),
)
def test_nonsense_is_reported_by_name(tmp_path, data):
    [problem] = problems(collect(write(tmp_path / "class", {"ada.ipynb": data})))["ada"]
    assert problem.startswith("ada.ipynb: ")
