"""Made-up classes whose true owners are known, to try the matching of files to people on."""

import csv
import io
import json
import random
import re
import unicodedata
from dataclasses import dataclass, field

from tests.classroom.helpers import COURSE, write, zipped
from tutorlib.classroom.intake.collect import Intake
from tutorlib.classroom.intake.lists import ClassLists
from tutorlib.classroom.options import ClassOptions

# Given names, family names, and how a culture writes them together. The pools are small so that
# namesakes, turned names and names inside names are common.
CULTURES = [
    (
        "Ann|Anna|Mary Ann|Jo|Joan|Will|Mark|May|Lee|Jean-Luc",
        "Lee|Leeson|Mark|Best|O'Neil|Lee-Best",
        "{0} {1}",
    ),
    (
        "José|Jose|Ana|Ana María|Zoë|Jürgen|Søren",
        "García|Garcia|García López|de la Cruz|Müller",
        "{0} {1}",
    ),
    ("Wei|Li|Yang|Xiao Li|Jun|An", "Li|Wei|Wang|Yang|Zhang", "{0} {1}"),
    ("伟|伟明|芳|小芳|三|一|建国|明", "张|王|李|周|欧阳", "{1}{0}"),
    ("민준|서연|민|지우", "김|이|박", "{1}{0}"),
    ("さくら|翔|翔太", "山田|田中|中田", "{1} {0}"),
    ("Иван|Анна|Пётр", "Иванов|Иванова|Петров", "{0} {1}"),
    ("محمد|علي|فاطمة", "حسن|علي|عبد الله", "{0} {1}"),
    ("राम|रमा|सीता", "शर्मा|वर्मा", "{0} {1}"),
    ("Văn An|Văn Ân|Thị Mai", "Nguyễn|Trần", "{1} {0}"),
]
EXTRAS = ["hw1", "HW 1", "homework final", "01_shop", "作业1", "第一次作业", "v2", "2027-03-01"]
EXTRAS += ["CS101", "Assignment 1 resubmission", "tensors", "(1)", "lab3", "Oops"]
ORIGINALS = ["01_shop.ipynb", "work.ipynb", "hw_1_2_final.ipynb", "Copy of 01_shop (1).ipynb"]
TYPED = ["folders", "flat", "numbered", "sections", "batches", "zips", "logins", "team folders"]
DOWNLOADS = ["canvas", "canvas teams", "moodle", "moodle teams", "moodle twice", "blackboard"]
ODD = ["section teams", "named teams", "late words", "unknown headings", "moodle team members"]
LAYOUTS = [*TYPED, *DOWNLOADS, "brightspace", *ODD]
COLOURS = ["Red", "Blue", "Green", "Gold", "Pink", "Grey", "Teal", "Lime", "Plum", "Rust", "Jade"]
# How a path may say that work is late, and how it may only seem to.
LATE = [
    "{}_LATE",
    "{}_late",
    "hw1_late/{}",
    "{}/late/hw",
    "{}（补交）",
    "{} (late)",
    "Late work/{}",
]
ON_TIME = ["{}", "not late/{}", "{}/template", "{} latest", "{}/translate", "未迟交/{}"]


@dataclass(eq=False)
class Student:
    given: str
    family: str
    name: str
    number: str
    login: str
    account: int
    section: str
    team: str


@dataclass
class Class:
    layout: str
    students: list
    listed: list
    files: dict = field(default_factory=dict)  # path: content
    authors: dict = field(default_factory=dict)  # a notebook's serial number: its true owners
    late: set = field(default_factory=set)  # the paths of late work
    lists: dict = field(default_factory=dict)  # option: the file's content


def notebook(serial, lesson="01_shop"):
    cells = [{"cell_type": "code", "source": f"open_lesson('{lesson}')  # {serial}"}]
    return json.dumps({"cells": cells}).encode()


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def collect(folder, files, roster=None, moodle=None, course=COURSE, **options):
    """The intake of these files. `roster` and `moodle` are the lists' contents."""
    paths = [
        content and write(folder, {name: content}) / name
        for name, content in (("roster.csv", roster), ("worksheet.csv", moodle))
    ]
    (folder / "spool").mkdir(parents=True, exist_ok=True)
    intake = Intake(course, folder / "spool", ClassLists(*paths, ClassOptions(**options)))
    data = files if isinstance(files, bytes) else zipped(files)
    intake.collect(write(folder, {"class.zip": data}) / "class.zip")
    return intake


def _students(rng, size, cultures):
    first, form = rng.choice([(2027001, "{}"), (20270290, "{}"), (101, "{}"), (4400, "s00{}")])
    logins, students = set(), []
    for at in range(size):
        givens, families, order = rng.choice(cultures)
        given, family = rng.choice(givens.split("|")), rng.choice(families.split("|"))
        login = (
            rng.choice(
                [given, f"{given}_{family}", given[0] + family, f"{given[0]}_{family}", family]
            )
            .lower()
            .replace(" ", "")
        )
        login = login if login.isascii() and "'" not in login else "u"
        while login in logins or len(login) < 2:
            login += str(rng.randrange(10))
        logins.add(login)
        details = (form.format(first + at), login, 500 + 3 * at, rng.choice("ABC"))
        name = order.format(given, family)
        students.append(Student(given, family, name, *details, f"Team {at // 3 + 1}"))
    return students


def _regroup(rng, layout, students):
    """Teams that are numbered afresh in each section, or that have names."""
    for at, student in enumerate(students):
        if layout == "section teams":
            student.section, student.team = "ABC"[at // 3 % 3], f"Team {at // 9 + 1}"
        elif layout == "named teams":
            student.section, student.team = "A", COLOURS[at // 3 % len(COLOURS)]
        elif layout == "unknown headings":
            student.login += str(rng.randrange(10, 99)) + "abcdefghij"[at % 10] * (at // 10 + 1)


def _teammates(layout, student, students):
    same = [each for each in students if each.team == student.team]
    return {each for each in same if layout != "section teams" or each.section == student.section}


def _typed(rng, student):
    """A name as its owner might type it, slips included."""
    name, style = student.name, rng.random()
    if style < 0.1 and " " in name:
        return f"{student.family}, {student.given}"
    if style < 0.15:
        return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    if style < 0.18 and name.isascii():
        return name + name[-1]
    name = name.replace(" ", rng.choice([" ", " ", "_", "-", ""]))
    return name.lower() if rng.random() < 0.2 else name


def _path(rng, layout, student, lesson):
    original, extra, joint = rng.choice(ORIGINALS), rng.choice(EXTRAS), rng.choice("_- ")
    name, account, upload = student.name, student.account, rng.randrange(9000, 99000)
    among = joint.join(rng.sample([_typed(rng, student), extra], 2))
    team_number = 500 + 3 * int(
        re.sub(r"\D", "", student.team) or 0
    )  # which is somebody's account too
    squeezed = re.sub("[ '-]", "", student.family + student.given).lower()
    word = rng.choice(["attempt", "尝试", "Versuch"])
    minute = f"{upload % 60:02}"
    renumbered = account + 3 * (lesson == "02_stock")
    section = rng.choice(["Section {}/", "{}班/", "Section {} ", "{}/", ""]).format(student.section)
    return {
        "section teams": f"{section}{student.team}/{original}",
        "named teams": rng.choice([f"{student.team}/{original}", f"{student.team}_hw1.ipynb"]),
        "late words": rng.choice(LATE + ON_TIME).format(name) + ".ipynb",
        "unknown headings": rng.choice(
            [f"{student.login}/{original}", f"T_{student.login}_{word}_2027-03-01-09-00-00_a.ipynb"]
        ),
        "moodle team members": f"{student.team}-{name}_{account}_assignsubmission_file/{original}",
        "folders": f"{name}/{original}",
        "flat": f"{among}.ipynb",
        "numbered": joint.join(rng.sample([student.number, name, extra], 3)) + ".ipynb",
        "sections": f"Section {student.section}/{rng.choice([name, among])}.ipynb",
        "batches": f"{rng.choice(['on time', 'on time', 'late'])}/{name}/{original}",
        "zips": f"{among}.zip",
        "logins": rng.choice([f"{student.login}/{original}", f"{student.login}_{extra}.ipynb"]),
        "team folders": f"{student.team}/{original}",
        "canvas": f"{squeezed}{rng.choice(['', '_LATE'])}_{account}_{upload}_{original}",
        "canvas teams": f"{student.team.lower().replace(' ', '')}_{account}_{upload}_{original}",
        "moodle": f"{name}_{account}_assignsubmission_file/{original}",
        "moodle teams": f"{student.team}_{team_number}_assignsubmission_file/{original}",
        "moodle twice": f"{lesson}/{name}_{renumbered}_assignsubmission_file_/{original}",
        "blackboard": f"HW_1_{student.login}_{word}_2027-03-01-09-{minute}-00_{original}",
        "brightspace": f"{account}-777 - {name} - Mar 1, 2027 9{minute} AM/{original}",
    }[layout]


def _lists(rng, layout, listed):
    rows = rng.sample(listed, len(listed))
    teams = "team" in layout
    if layout.startswith("moodle"):
        head = ["Identifier", "Full name", "ID number", "Status", *["Group"] * teams]
        body = [
            [f"Participant {s.account}", s.name, s.number, "Submitted", *[s.team] * teams, "", "10"]
            for s in rows
        ]
        return {"moodle": table([[*head, "Grade", "Maximum Grade"], *body])}
    if layout.startswith("canvas") and rng.random() < 0.7:
        head = ["Student", "ID", "SIS User ID", "Section", *["Team"] * teams]
        body = [
            [f"{s.family}, {s.given}", s.account, s.number, s.section, *[s.team] * teams]
            for s in rows
        ]
        return {"roster": table([head, *body])}
    login = "Kennung" if layout == "unknown headings" else "username"
    head = ["name", "id", login, "section", *["team"] * teams]
    body = [[s.name, s.number, s.login, s.section, *[s.team] * teams] for s in rows]
    return {"roster": table([head, *body])}


def make_class(seed, size=40, layout=None, cultures=None):
    rng = random.Random(seed)
    layout = layout or LAYOUTS[seed % len(LAYOUTS)]
    students = _students(rng, size, cultures or rng.sample(CULTURES, rng.choice([2, 4, 10])))
    _regroup(rng, layout, students)
    # A few joined after the roster was made. Nothing could tell one from a listed namesake.
    spellings = [spelling(student) for student in students]
    late = [s for s in students[:3] if spellings.count(spelling(s)) == 1 and "team" not in layout]
    made = Class(layout, students, [s for s in students if s not in late])
    made.lists = _lists(rng, layout, made.listed)
    taken = {}
    for student in students[::3] if "team" in layout else students:
        owners = _teammates(layout, student, students) if "team" in layout else {student}
        lessons = ["01_shop", "02_stock"] if layout == "moodle twice" else ["01_shop"]
        for lesson in lessons * rng.choice([0, 1, 1, 1, 1, 1, 1, 2]):
            path, serial = _path(rng, layout, student, lesson), len(made.authors)
            own = path.rpartition("/")[0] if layout in ("folders", "batches") else path
            if path in made.files or taken.setdefault(own, owners) != owners:
                continue  # no disk holds two people's files under one name
            content = notebook(serial, lesson)
            made.files[path] = zipped({"a.ipynb": content}) if layout == "zips" else content
            made.authors[serial] = owners
            if path in (form.format(student.name) + ".ipynb" for form in LATE):
                made.late.add(path)
    if layout == "named teams":  # a stranger's file, with a word that is also a team's name
        serial, word = len(made.authors), rng.choice(COLOURS).lower()
        made.files[f"extra/{word}_version.ipynb"] = notebook(serial)
        made.authors[serial] = set(_students(rng, 1, CULTURES))
    return made


def spelling(student):
    """The same for namesakes, whatever their accents or the order of their names."""
    bare = unicodedata.normalize("NFD", student.name.lower())
    return sorted(filter(str.isalnum, bare))


def outcome(made, intake):
    """The members that each notebook went to, by its serial number."""
    given = {serial: [] for serial in made.authors}
    for member in intake.members:
        for book in member.hand_in.notebooks:
            given[int(intake.cells(book)[0][1].rpartition(" ")[2])].append(member)
    return given
