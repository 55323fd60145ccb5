"""Lateness as each LMS reports it, and the files that go back."""

from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.classroom import importers
from tests.classroom.classes import collect, notebook, table
from tests.classroom.helpers import BLANK, MISTAKEN, Work, by_student, grade, rows, write
from tutorlib.classroom.gradebook import Grades
from tutorlib.classroom.lms.lateness import LatePolicy, Penalty, Timing, parse_due
from tutorlib.classroom.options import ClassOptions

SIX = Work(row_totals=MISTAKEN["row_totals"])
DUE = dict([parse_due("2027-03-01 17:00")])
DAILY, ONCE = Penalty.parse("10%/day"), Penalty.parse("25%")
LOST = "The shop: 6 of 8. Look again at: Row totals."
OWN_WORDS = ' - raised;=after "regrade"\r\nZoe\u0308 '


def graded(folder, files, roster=None, moodle=None, **options):
    given = {"roster": roster, "moodle": moodle}
    lists = {name: write(folder, {name: text}) / name for name, text in given.items() if text}
    return grade(folder, files, assignment="Week 1", options=ClassOptions(**options), **lists)


def scores(out):
    return {name: row["score"] for name, row in by_student(out / "grades.csv").items()}


@pytest.mark.parametrize(
    ("timing", "policy", "share"),
    [
        (Timing("2027-03-01 17:00:59"), {}, 0),
        (Timing("2027-03-01 17:01:00"), {}, 0.1),
        (Timing("2027-03-01 17:10:00"), {"grace": timedelta(minutes=15)}, 0),
        (Timing("Mittwoch, 3. März 2027, 16:00"), {}, 0.2),
        (Timing("2027年03月3日 星期三 18:00"), {}, 0.3),
        (Timing("2027-06-01 09:00:00"), {}, 1),
        (Timing("02/03/2027 09:00"), {}, None),
        (Timing("2027-03-05 09:00:00"), {"due": DUE | dict([parse_due("01=2027-03-05")])}, 0),
        (
            Timing("2027-03-05 09:00:00"),
            {"extensions": {("ada", ""): datetime(2027, 3, 4, 12)}},
            0.1,
        ),
        (Timing("2027-03-05 09:00:00"), {"extensions": {("ada", "01_shop"): None}}, 0),
        (Timing("2027-03-02 09:00:00"), {"extensions": {("bo", ""): None}}, 0.1),
        (Timing("2027-03-05 09:00:00", is_late=False), {}, 0),
        (Timing("2027-03-05 09:00:00", True, timedelta(hours=2)), {}, 0.1),
        (Timing(is_late=True), {}, None),
        (Timing(is_late=True), {"penalty": ONCE}, 0.25),
        (Timing(is_late=True), {"penalty": None}, 0),
        (Timing(), {}, 0),
    ],
)
def test_what_lateness_costs(timing, policy, share):
    policy = LatePolicy(**{"due": DUE, "penalty": DAILY} | policy)
    assert policy.judge(timing, "ada", "01_shop").share == pytest.approx(share)


@pytest.mark.parametrize(
    ("parse", "text"), [(parse_due, "1/3/2027"), (Penalty.parse, "10"), (Penalty.parse, "101%")]
)
def test_a_policy_that_is_unclear_is_refused(parse, text):
    with pytest.raises(ValueError, match="such as"):
        parse(text)


def test_the_best_attempt_is_chosen_after_the_penalty(tmp_path):
    files = {
        "HW_ada_attempt_2027-03-01-09-00-00_a.ipynb": SIX,
        "HW_ada_attempt_2027-03-05-09-00-00_a.ipynb": Work(),
        "5-70 - Bo Test - Mar 1, 2027 501 PM - a.ipynb": Work(),
        "late/Cy Fake.ipynb": Work(),
    }
    out = graded(tmp_path, files, late=LatePolicy(DUE, DAILY))
    assert scores(out) == {"ada": "6", "Bo Test": "7.2", "Cy Fake": ""}
    comment = by_student(out / "totals.csv")["Bo Test"]["comment"]
    assert comment == "The shop: 7.2 of 8. It is 1 minute late. That costs 0.8."


@pytest.mark.parametrize(
    ("path", "share"),
    [
        ("Eva Diaz_LATE", 0.25),
        ("hw1_late/Eva Diaz", 0.25),
        ("Eva Diaz/late/hw", 0.25),
        ("李四（补交）", 0.25),
        ("Lara Late late", 0.25),
        ("late/Lara Late", 0.25),
        ("Zed Stranger_LATE", 0.25),
        ("Lara Late", 0),
        ("Late, Lara/hw", 0),
        ("not late/Eva Diaz", 0),
        ("Eva Diaz/latest template", 0),
        ("Lara Late_7_assignsubmission_file/a", 0),
        ("diazeva_101_9001_late", 0),
        ("Eva Diaz/late fusion", None),
        ("Zed Late", None),
        *((f"李四_{word}", 0.25) for word in ("晚交", "逾期", "延迟提交", "超时提交")),
        *((f"{word}/Eva Diaz", 0.25) for word in ("overdue", "tardy", "en retard")),
        *((f"{word}/Eva Diaz", None) for word in ("tarde", "retard", "过期", "超时")),
        *((f"{word}/Eva Diaz", 0) for word in ("pas en retard", "未超时提交")),
    ],
)
def test_a_path_may_say_that_work_is_late(tmp_path, path, share):
    files = {f"{path}.ipynb": notebook(0)}
    [book] = collect(tmp_path, files, "Eva Diaz\nLara Late\n李四\n").notebooks
    assert LatePolicy(penalty=ONCE).judge(book.timing, "", book.lesson).share == share


def test_nobody_is_plainly_missing_while_work_has_no_owner(tmp_path):
    out = graded(tmp_path, {"huangrong.ipynb": Work(), "李四.ipynb": SIX}, roster="黄蓉\n李四\n")
    found = by_student(out / "grades.csv")
    assert "no known owner: huangrong.ipynb" in found["黄蓉"]["reason"]
    assert "no known owner" not in found["李四"]["reason"]
    assert "no known owner: huangrong.ipynb" in (out / "report.html").read_text(encoding="utf-8")


def test_what_moodles_status_says_of_each_download(tmp_path):
    late = "Submitted for grading - 2 days 1 hour late"
    statuses = {"Ada": late, "Bo": late, "Cy": "Draft (not submitted)", "Di": "Submitted"}
    header = ["Identifier", "Full name", "Status", "Grade", "Maximum Grade"]
    sheet = [[*header, "Last modified (submission)"]]
    files = {}
    for number, (name, status) in enumerate(statuses.items(), 5):
        sheet.append([f"Participant {number}", name, status, "", "8", "-"])
        path = f"{name}_{number}_assignsubmission_file/a.ipynb"
        files |= {f"one/{path}": SIX if name in ("Bo", "Di") else Work(), f"two/{path}": Work()}
    out = graded(tmp_path, files, moodle=table(sheet), late=LatePolicy(penalty=DAILY))
    assert scores(out) == {"Ada": "5.6", "Bo": "", "Cy": "8", "Di": "8"}
    found = by_student(out / "grades.csv")
    assert "different versions" in found["Bo"]["reason"]
    assert "Draft (not submitted)" in found["Cy"]["reason"]


@pytest.mark.parametrize(("when", "score"), [("1 March 2027 9:00", "6"), ("-", "")])
def test_a_groups_folder_under_one_members_name(tmp_path, when, score):
    sheet = (
        "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission)\n"
        f"Participant 43,王五,第2组,,8,1 March 2027 9:00\nParticipant 44,赵六,第2组,,8,{when}\n"
    )
    out = graded(tmp_path, {"第2组-王五_43_assignsubmission_file/a.ipynb": SIX}, moodle=sheet)
    assert scores(out) == {"王五": "6", "赵六": score}


def test_a_held_file_leaves_its_likely_owners_without_a_score(tmp_path):
    files = {"Li Wei.ipynb": Work(), "702.ipynb": Work(**BLANK), "Bo Test.ipynb": SIX}
    out = graded(tmp_path, files, "name,id\nLi Wei,701\nLi Wei,702\nBo Test,703\n")
    found = [(row["student"], row["score"], row["status"]) for row in rows(out / "grades.csv")]
    assert found[1:] == [("Li Wei (701)", "", "held"), ("Li Wei (702)", "", "held")]
    assert [row["Student"] for row in rows(out / "canvas.csv")] == ["Points Possible", "Bo Test"]


GRADEBOOK = [
    ["Student", "ID", "SIS User ID", "Section", "Week 1 (77)"],
    ["", "", "", "", "Manual Posting"],
    ["    Points Possible", "", "", "", "20.00"],
    ["Sample, Ada", "101", "s1", "A", ""],
    ["Test, Bo", "102", "s2", "A", "17.00"],
    ["Fake, Cy", "103", "s3", "A", "EX"],
    ["Idle, Di", "104", "s4", "A", ""],
    ["7", "105", "s5", "A", ""],
]


@pytest.mark.parametrize("replace", [False, True])
def test_canvas_takes_back_grades_and_feedback(tmp_path, replace):
    files = {
        "sampleada_LATE_101_901_a_1_2.ipynb": Work(),
        "testbo_102_902_a.ipynb": SIX,
        "fakecy_103_903_a.ipynb": SIX,
        "7_105_905_a.ipynb": SIX,
        "Idle, Dii.ipynb": Work(),
    }
    late = LatePolicy(penalty=Penalty.parse("50%"))
    out = graded(tmp_path, files, table(GRADEBOOK), late=late, replace_grades=replace)
    students = {row[1]: row[0] for row in GRADEBOOK[3:]}
    expected = {"101": 10, "105": 15} | ({"102": 15, "103": 15} if replace else {})
    assert importers.canvas_grades(out / "canvas.csv", students) == ("Week 1 (77)", 20, expected)
    attachments = {f"90{n}": f"10{n}" for n in (1, 2, 3, 5)}
    pages = importers.canvas_feedback(out / "canvas-feedback.zip", attachments)
    assert pages.keys() == expected.keys()
    assert all(f"{students[user]}</h1>" in page for user, page in pages.items())
    assert (
        "17.00 that is already in Canvas" in (out / "report.html").read_text("utf-8")
    ) != replace


SITES = {
    "English": (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Online text,Last modified (grade),Feedback comments",
        "Participant ",
        ["Submitted for grading", "1 day 2 hours late", "Extension granted until: {}"],
        "Tuesday, 2 March 2027, 7:00 PM",
        ".",
    ),
    "German": (
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung änderbar,"
        "Zuletzt geändert (Abgabe),Texteingabe,Zuletzt geändert (Bewertung),Kommentar",
        "Teilnehmer/in",
        ["Abgegeben", "1 Tag 2 Stunden später", "Verlängert bis: {}"],
        "Dienstag, 2. März 2027, 19:00",
        ",",
    ),
    "Chinese": (
        "标识,全名,状态,小组,成绩,最高分,可以更改,最后修改（作业）,在线文本,最后修改（评分）,评语",
        "参与者",
        ["已提交", "1 天 2 小时之后", "延期至：{}"],
        "2027年03月2日 星期二 19:00",
        ".",
    ),
}


@pytest.mark.parametrize("site", SITES)
def test_moodle_takes_back_a_teams_grades_comments_and_feedback(tmp_path, site):
    header, prefix, (sent, late, extended), when, point = SITES[site]
    header = header.split(",")
    people = [
        (5, "Ada_Sample", sent, "Red", "", when, ""),
        (6, "Bo Test", sent, "Red", f"8{point}50", when, OWN_WORDS),
        (7, "Cy Idle", "-", "Green", "", "-", ""),
        (8, "Di Slow", f"{sent} - {late}", "Blue", "", when, OWN_WORDS),
        (9, "Ed Excused", f"{sent} - {extended.format(when)}", "Blue", "", when, ""),
    ]
    body = [
        [f"{prefix}{number}", *first, f"10{point}00", "Y", date, "=1+1", "-", comment]
        for number, *first, date, comment in people
    ]
    files = {
        "Red_7_assignsubmission_file/a.ipynb": SIX,
        "Blue_5_assignsubmission_file/a.ipynb": Work(),
    }
    out = graded(tmp_path, files, moodle=table([header, *body]), late=LatePolicy(DUE, DAILY))
    stored = dict.fromkeys("579", (None, "")) | {"6": (8.5, OWN_WORDS), "8": (None, OWN_WORDS)}
    words = (header[0], prefix, header[4], header[9], header[10])
    assert importers.moodle_changes(out / "moodle.csv", stored, words, 10) == {
        "5": (7.5, LOST),
        "8": (8, OWN_WORDS),
        "9": (10, "The shop: 8 of 8."),
    }
    assert {row[header[8]] for row in rows(out / "moodle.csv")} == {"'=1+1"}
    pages = importers.moodle_feedback(out / "moodle-feedback.zip", stored)
    assert pages.keys() == {"5", "8", "9"}
    assert all(f"{people[int(n) - 5][1]}</h1>" in page for n, page in pages.items())


def test_blind_marking_in_moodle(tmp_path):
    sheet = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,Sent,,8\nParticipant 8,Sent,,8\n"
    files = {"Participant_8_assignsubmission_file/a.ipynb": SIX}
    assert scores(graded(tmp_path, files, moodle=sheet)) == {
        "Participant 7": "",
        "Participant 8": "6",
    }


def test_with_no_list_a_moodle_number_may_be_a_groups_so_no_feedback_is_addressed(tmp_path):
    out = graded(tmp_path, {"Red_7_assignsubmission_file/a.ipynb": SIX})
    assert scores(out) == {"Red": "6"} and not list(out.glob("*.zip"))


def test_brightspace_gets_its_own_keys_back(tmp_path):
    item, end = "Week 1 Points Grade", "End-of-Line Indicator"
    export = [
        [
            "OrgDefinedId",
            "Username",
            "Last Name",
            "First Name",
            f"{item} <Numeric MaxPoints:4>",
            end,
        ],
        ["#007", "#ada", "Sample", "Ada", "", "#"],
        ["#008", "#bo", "Test", "Bo", "1", "#"],
    ]
    names = ["5-70 - Ada Sample", "6-70 - bo Bo Test"]
    files = {f"{name} - Mar 1, 2027 501 PM/a.ipynb": SIX for name in names}
    out = graded(tmp_path, files, table(export))
    assert scores(out) == {"Ada Sample": "6", "Bo Test": "6"}
    expected = {"OrgDefinedId": "#007", "Username": "#ada", item: "3", end: "#"}
    assert rows(out / "brightspace.csv") == [expected]


@pytest.mark.parametrize(("title", "end"), [("What flows?", "What flows?"), ("Sums", "Sums.")])
def test_a_comment_ends_with_one_mark(title, end):
    key = SimpleNamespace(title="Start", max_score=1)
    marks = [SimpleNamespace(title=title, score=0, points=1, comment="")]
    lesson = SimpleNamespace(key=key, marks=marks, score=0, is_set=False, comment="", late="")
    assert Grades(None, [lesson], 0, []).comment == f"Start: 0 of 1. Look again at: {end}"
