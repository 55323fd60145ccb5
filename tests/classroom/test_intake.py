"""Finding each student's notebooks in what an LMS, or a person, hands over."""

import io
import json
import zipfile

import pytest

from tests.classroom import classes
from tests.classroom.classes import notebook
from tests.classroom.helpers import COURSE, Work, write, zipped
from tutorlib.classroom.errors import GradingError
from tutorlib.classroom.intake import files
from tutorlib.classroom.intake.collect import Intake
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.options import ClassOptions
from tutorlib.exercises import bundle
from tutorlib.exercises.course import Course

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
        {"canvas 101": 2, "canvas 102": 2},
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
        {
            "canvas 101": 2,
            "canvas 102": 2,
            "canvas anonymous Ab3xZ": 1,
            "canvas anonymous 77777": 1,
        },
    ),
    "Moodle": (
        [
            "Li Wei_7_assignsubmission_file_/a.ipynb",
            "Li Wei_7_assignsubmission_onlinetext_/onlinetext.html",
            "Li Wei_8_assignsubmission_file/a.ipynb",
            "O'Neil, Pat_9_assignsubmission_file_01_2_a.ipynb",
        ],
        {"moodle 7 Li Wei": 1, "moodle 8 Li Wei": 1, "moodle 9 O'Neil, Pat": 1},
    ),
    "Moodle, one student": (["Li Wei_7_assignsubmission_file/a.ipynb"], {"moodle 7 Li Wei": 1}),
    "Blackboard": (
        [f"HW_1_ada_l_{WHEN}_a.ipynb", f"HW_1_ada_l_{WHEN}.txt", f"HW_1_bob_{WHEN}_a.ipynb"],
        {"blackboard ada_l": 1, "blackboard bob": 1},
    ),
    "Brightspace": (
        [
            "11-700 - Li Wei - Mar 1, 2027 905 AM - a.ipynb",
            "11-701 - Li Wei - Mar 8, 2027 1159 PM/b.ipynb",
            "12-700 - Li Wei - 1 March 2027 9_05 AM - a - b.ipynb",
            "index.html",
        ],
        {"brightspace 11": 2, "brightspace 12": 1},
    ),
    "sections": (
        ["Section A/Li Wei.ipynb", "Section A/Bo Test.ipynb", "Section B/Li Wei.ipynb"],
        {"Section A/Li Wei": 1, "Bo Test": 1, "Section B/Li Wei": 1},
    ),
    "a late batch": (
        ["ada/a.ipynb", "bob/a.ipynb", "late/cy/a.ipynb"],
        {"ada": 1, "bob": 1, "cy": 1},
    ),
    "a folder that may be a tutor's": (
        ["Smith/ada.ipynb", "Smith/bob.ipynb", "cy/a.ipynb"],
        {"Smith/ada": 1, "Smith/bob": 1, "cy": 1},
    ),
    "numbers that are not Canvas's": (
        ["hw_1_2027001_ada.ipynb", "hw_1_2027002_bob.ipynb", "cs9_1_7_a.ipynb", "cs9_1_8_a.ipynb"],
        {"hw_1_2027001_ada": 1, "hw_1_2027002_bob": 1, "cs9_1_7_a": 1, "cs9_1_8_a": 1},
    ),
    "a course's number, then a student's": (
        ["stats_101_7001_a.ipynb", "stats_101_7002_a.ipynb"],
        {"stats_101_7001_a": 1, "stats_101_7002_a": 1},
    ),
    "usernames in a tutor's folder": (
        ["Smith/s101.ipynb", "Smith/s102.ipynb", "ada/ada1.ipynb", "ada/ada2.ipynb"],
        {"Smith/s101": 1, "Smith/s102": 1, "ada": 2},
    ),
    "one plain name, downloaded twice": (
        ["homework.ipynb", "homework (1).ipynb"],
        {"homework": 1, "homework (1)": 1},
    ),
}


def content(name):
    if name.endswith(f"{WHEN}.txt"):
        return b"Name: Ada Sample (ada_l)\nAssignment: HW_1\n"
    return BUNDLE if name.endswith(".zip") else WORK


def collect(source):
    spool = source.parent / "spool"
    spool.mkdir()
    intake = Intake(COURSE, spool, ClassLists(None, None, ClassOptions()))
    intake.collect(source)
    return intake


def collect_zip(tmp_path, data):
    return collect(write(tmp_path, {"class.zip": data}) / "class.zip")


def problems(intake):
    return {member.name: member.hand_in.problems for member in intake.members}


@pytest.mark.parametrize("as_zip", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout, as_zip):
    names, expected = LAYOUTS[layout]
    given = {name: content(name) for name in names}
    if as_zip:
        intake = collect_zip(tmp_path, zipped(given))
    else:
        intake = collect(write(tmp_path / "class", given))
    found = {member.key: len(member.hand_in.notebooks) for member in intake.members}
    assert found == expected
    assert not intake.strays and not any(problems(intake).values())


def test_a_real_bundle_is_one_students_work(tmp_path):
    packed, _ = bundle.pack(write(tmp_path / "home", {"week 1/mine.ipynb": WORK} | EXTRAS))
    [member] = collect_zip(tmp_path, packed).members
    assert (member.name, len(member.hand_in.notebooks), member.hand_in.problems) == ("class", 1, [])


def test_names_from_a_mac_zip_and_from_windows(tmp_path):
    data = zipped({"XXXXXX/a.ipynb": WORK, "bob\\a.ipynb": WORK})
    intake = collect_zip(tmp_path, data.replace(b"XXXXXX", "张伟".encode()))
    assert problems(intake) == {"bob": [], "张伟": []}


@pytest.mark.parametrize(
    ("encoding", "used", "names"),
    [
        ("gbk", "gb18030", ["张伟", "王小芳", "李建国", "赵秀英", "陈静"]),
        ("big5", "big5", ["許志豪", "陳雅婷", "張家豪", "黃淑芬", "劉俊傑"]),
        ("cp850", "cp850", ["José García", "Jürgen Müller", "Zoë Lefèvre"]),
    ],
)
def test_names_in_an_old_code_page(tmp_path, encoding, used, names):
    stand_ins = {name: chr(80 + at) * len(name.encode(encoding)) for at, name in enumerate(names)}
    data = zipped({f"{stand_in}/a.ipynb": WORK for stand_in in stand_ins.values()})
    for name, stand_in in stand_ins.items():
        data = data.replace(f"{stand_in}/".encode(), f"{name}/".encode(encoding))
    intake = collect_zip(tmp_path, data)
    assert problems(intake) == {name: [] for name in names}
    assert intake.encodings["class.zip"].startswith(used)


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


def test_a_lessons_number_is_not_taken_for_one_of_canvas(tmp_path):
    files = {"ada_2027001_10_sessions.ipynb": notebook(0, "10_sessions")}
    [member] = classes.collect(tmp_path, files, course=Course.builtin()).members
    assert (member.name, member.canvas_id) == ("ada_2027001", "")


def test_entries_that_point_outside_are_reported_and_never_written(tmp_path):
    outside = ["../a.ipynb", "ada/../../b.ipynb", f"{tmp_path}/c.ipynb", "C:\\d.ipynb", "..\\e"]
    intake = collect_zip(tmp_path / "in", zipped(dict.fromkeys([*outside, "ada/a.ipynb"], WORK)))
    assert len(intake.strays) == len(outside)
    assert all("points outside the folder" in text for text in intake.strays)
    assert [book.path for book in intake.notebooks] == ["ada/a.ipynb"]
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


def test_a_notebook_is_the_lesson_it_opens_and_other_lessons_are_passed_over(tmp_path):
    lender = bytes(Work()).replace(b"01_shop", b"17_lender")  # it has the same exercises
    scratch = b'{"cells": [{"cell_type": "code", "source": "1 + 1"}]}'
    inside = {"tutorlib-bundle.json": b"{}", "17.ipynb": lender, "Untitled.ipynb": scratch}
    given = {"ada.zip": zipped(inside | {"01.ipynb": WORK}), "bob.ipynb": lender}
    intake = classes.collect(tmp_path, given)
    assert [book.path for book in intake.notebooks] == ["ada.zip/01.ipynb"]
    assert problems(intake) == {
        "ada": [],
        "bob": ["bob.ipynb: it is not a lesson of this course (it opens 17_lender)"],
    }


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("ada/{}", "bob/{}"),
        ("sampleada_101_9001_{}", "testbob_102_9002_{}"),
        ("Ada_7_assignsubmission_file/{}", "Bob_8_assignsubmission_file/{}"),
        ("Ada_7_assignsubmission_file_{}", "Bob_8_assignsubmission_file_{}"),
        (f"HW_ada_{WHEN}_{{}}", f"HW_bob_{WHEN}_{{}}"),
    ],
)
def test_a_students_own_files_come_with_their_notebook_alone(tmp_path, mine, theirs):
    work = Work().insert("import helpers")
    own = {"a.ipynb": work, "helpers.py": b"k = 2", "prices.csv": b"1,2"}
    given = {mine.format(name): data for name, data in own.items()}
    intake = classes.collect(tmp_path, given | {theirs.format("a.ipynb"): work})
    ada, bob = intake.notebooks
    found = {name: path.read_bytes() for name, path in intake.files(ada).items()}
    assert (found, intake.files(bob)) == ({"helpers.py": b"k = 2", "prices.csv": b"1,2"}, {})
    assert ada.digest != bob.digest and not intake.problems
    assert intake.as_handed_in(ada).read_bytes() == bytes(work)


@pytest.mark.parametrize(
    ("code", "paths", "expected"),
    [
        (
            "import k",
            [
                "ada_101_93_a-1.ipynb",
                "ada_101_91_k-1.py",
                "ada_101_92_k-2.py",
                "ada_101_94_d-1.csv",
            ],
            {"k-1.py": 1, "k-2.py": 2, "k.py": 2, "d-1.csv": 3},
        ),
        ("open('d.csv')", ["ada_101_93_a.ipynb", "ada_101_94_d-1.csv"], {"d-1.csv": 1, "d.csv": 1}),
        ("sys.path.append('..'); import k", ["ada/nb/a.ipynb", "ada/k.py"], {"k.py": 1}),
        (
            "sys.path.append('../src'); import k",
            ["ada/nb/a.ipynb", "ada/src/k.py"],
            {"k.py": 1, "src/k.py": 1},
        ),
        ("sys.path.append('../bob'); import k", ["ada/a.ipynb", "bob/k.py"], {}),
        ("%run k.ipynb", ["ada/a.ipynb", "ada/k.ipynb"], {"k.ipynb": 1}),
    ],
)
def test_own_files_are_found_where_the_notebook_looks_for_them(tmp_path, code, paths, expected):
    helper = json.dumps({"cells": [{"cell_type": "code", "source": "k = 2"}]})
    texts = [helper if path.endswith(".ipynb") else path for path in paths[1:]]
    contents = [Work().insert(code), *map(str.encode, texts)]
    intake = classes.collect(tmp_path, dict(zip(paths, contents, strict=True)))
    found = {name: path.read_bytes() for name, path in intake.files(intake.notebooks[0]).items()}
    assert found == {name: contents[at] for name, at in expected.items()}
    assert bool(intake.problems) == (not expected)


def test_a_script_that_no_notebook_uses_may_be_the_work(tmp_path):
    intake = classes.collect(tmp_path, {"ada/a.ipynb": WORK, "ada/answers.py": b"bill = 3"})
    assert intake.problems == ["ada/answers.py: it is a Python script, not a notebook"]


def test_the_last_stored_verdict_on_each_exercise_is_read(tmp_path):
    def cell(code, *cards):
        outputs = [{"data": {"text/plain": [f"{card}\n", "More."]}} for card in cards]
        return {"cell_type": "code", "source": code, "outputs": [{"text": "hello"}, *outputs]}

    cells = [
        cell('open_lesson("01_shop")'),
        cell('check("bill")', "✓ Correct: Bill"),
        cell('check("doubled")\ncheck("bill")', "✓ Correct: Doubled", "✗ Not yet: Bill"),
        cell('check("cheapest")'),
    ]
    intake = classes.collect(tmp_path, {"ada.ipynb": json.dumps({"cells": cells}).encode()})
    assert intake.shown_correct(*intake.notebooks) == {"doubled"}
