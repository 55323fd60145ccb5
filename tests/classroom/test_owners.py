"""Nobody gets another's mark."""

import sys
from collections import Counter

import pytest

from tests.classroom.classes import (
    LAYOUTS,
    TYPED,
    collect,
    make_class,
    notebook,
    outcome,
    spelling,
    table,
)

SEEDS = range(3 * len(LAYOUTS))
HARD_SEEDS = [5086, 7023, 9264, 11138, 11269, 13421, 15141]  # classes with rare lookalikes
ROSTER = """\
name,id,username,section,team
Ada Sample,2027001,ada,A,Red
Bo Test,2027002,bo,A,Red
Ann Lee,2027003,alee,A,Blue
Ann Lee Best,2027004,abest,B,Blue
Li Wei,2027005,lw1,A,Blue
Li Wei,2027006,lw2,B,Green
张伟,2027007,zw,B,Green
张伟明,2027008,zwm,B,Green
Jürgen Müller,2027009,j_m,B,Green
"""
# A path, and the last digit of each owner's number. After "?" come those who are only offered.
PATHS = {
    "HW_1_2027001_Ada Sample.ipynb": "1",
    "hw_1_2027001_final.ipynb": "1",
    "week 1/sample, ada/x.ipynb": "1",
    "AdaSampleHW1.ipynb": "1",
    "hw1-bo.ipynb": "2",
    "Ada Sample ada hw1.ipynb": "1",
    "Juergen_Mueller_v2.ipynb": "9",
    "jurgen muller.ipynb": "9",
    "Ann Lee Best final.ipynb": "4",
    "Ann Lee final.ipynb": "3",
    "第一次作业张伟.ipynb": "7",
    "张伟明作业一.ipynb": "8",
    "２０２７００７.ipynb": "7",
    "Li Wei 2027006.ipynb": "6",
    "Section B/Li Wei.ipynb": "6",
    "Team Red/01_shop.ipynb": "12",
    "Ada Sample and Bo Test.ipynb": "12",
    "Team Red/Bo Test.ipynb": "?12",
    "red_101_9001_a.ipynb": "12",
    "Red_7_assignsubmission_file/a.ipynb": "12",
    "Bo Test_7_assignsubmission_file/Ada Sample.ipynb": "2",
    "Lab_2_j_m_Versuch_2027-03-01-09-30-00_a.ipynb": "9",
    "55-700 - Bo Test - Mar 1, 2027 905 AM - a.ipynb": "2",
    "alee@example.org/a.ipynb": "3",
    "张伟明线性代数.ipynb": "8",
    "zhangwei_501_9001_2027007.ipynb": "7",
    "Bo Test_hw_final_2027-03-01-09-30-00_a.ipynb": "2",
    "Lab 2_zhang_bo_attempt_2027-03-01-09-30-00_a.ipynb": "?2",
    "Red/a.ipynb": "12",
    "Red-Bo Test_7_assignsubmission_file/a.ipynb": "12",
    "Green-Bo Test_7_assignsubmission_file/a.ipynb": "?2",
    "red_version.ipynb": "?12",
    "Zed Stranger/red.ipynb": "?12",
    "Section B/Team Red/a.ipynb": "?12",
    "Lab_2_x_ada_attempt_2027-03-01-09-30-00_a.ipynb": "?1",
    "Li Wei.ipynb": "?56",
    "Ada Sample 2027002.ipynb": "?12",
    "Ada Sample 2027999.ipynb": "?1",
    "2027001 Bo Tset.ipynb": "?1",
    "Ada Sample/Ann Lee.ipynb": "?13",
    "Mary Ann Lee.ipynb": "?34",
    "张伟一.ipynb": "?78",
    "Bo Ann-Lee.ipynb": "?23",
    "Ada Smaple.ipynb": "?1",
    "ada2.ipynb": "?1",
    "J M.ipynb": "?9",
    "x_ada/a.ipynb": "?1",
    "a_best/a.ipynb": "?4",
    "abest_v2.ipynb": "4",
    "01_shop (2).ipynb": "?",
}


def owners(intake):
    found = {
        file.path: "?" + "".join(sorted(key[-1] for key in file.likely)) for file in intake.held
    }
    for member in sorted(intake.members, key=lambda member: member.key):
        for book in member.hand_in.notebooks if member.person else ():
            found[book.path] = found.get(book.path, "") + member.key[-1]
    return found


def owners_of(folder, paths, roster=ROSTER, **options):
    files = {path: notebook(serial) for serial, path in enumerate(paths)}
    return owners(collect(folder, files, roster, **options))


@pytest.mark.parametrize("path", PATHS)
def test_what_a_path_says(tmp_path, path):
    assert owners_of(tmp_path, [path]) == {path: PATHS[path]}


@pytest.mark.parametrize(
    "expected",
    [
        {"Bo Test/a.ipynb": "2", "Test Bo/a.ipynb": "?2"},
        {"testbo_101_1_a.ipynb": "?2", "testbo_102_2_a.ipynb": "?2"},
        {"testbo_101_1_a.ipynb": "2", "late/Bo Test.ipynb": "2"},
        {
            "Bo Test_7_assignsubmission_file/a.ipynb": "?2",
            "Bo Test_8_assignsubmission_file/a.ipynb": "?2",
        },
        {"Section A/Bo Test.ipynb": "2", "Section B/Bo Test.ipynb": "?2"},
        {"red_hw1.ipynb": "12", "Green final.ipynb": "6789", "Blue.ipynb": "?345"},
        {"Class 1/Team Red/a.ipynb": "?12", "Class 2/Team Red/a.ipynb": "?12"},
        {"Group Red/a.ipynb": "?12", "Group Red/Bo Test.ipynb": "?12"},
        {"Group Red/Ada Sample.ipynb": "1", "Group Red/Bo Test.ipynb": "2"},
        {"Bo Test Stats.ipynb": "2", "Ada Sample Stats.ipynb": "1", "Ann Lee Stats.ipynb": "3"},
    ],
)
def test_the_rest_of_the_class_confirms_or_doubts_a_claim(tmp_path, expected):
    assert owners_of(tmp_path, expected) == expected


@pytest.mark.parametrize(
    "expected",
    [
        {"to mark/Untitled.ipynb": "?1"},
        {"to mark/Al Roe.ipynb": "3", "to mark/Mark Hill.ipynb": "1"},
        {"hw1 may 3.ipynb": "?2", "for aroe/a.ipynb": "?3"},
        {"mark/a.ipynb": "1", "may@example.org.ipynb": "2", "aroe_hw1.ipynb": "3"},
        {"mark/a.ipynb": "?1", "mark/Al Roe.ipynb": "?13"},
        {"Al Roe/a.ipynb": "3", "Al Roe/Mark Hill.ipynb": "?13"},
        {"Al Roe/a.ipynb": "?3", "Al Roe/Mark Hill.ipynb": "?13", "Al Roe/May.ipynb": "?23"},
        {"lukasz-wojcik-final-FINAL (2).ipynb": "4"},
    ],
)
def test_a_word_is_not_taken_for_a_person(tmp_path, expected):
    roster = (
        "name,id,username\nMark Hill,701,mark\nMay,702,\nAl Roe,703,aroe\n"
        "Łukasz Wójcik,704,lw\nWill Final,705,final\n"
    )
    assert owners_of(tmp_path, expected, roster) == expected


@pytest.mark.parametrize("team", ["6", "06", "Group 6", "第6组"])
def test_a_teams_number_may_be_written_in_any_way(tmp_path, team):
    roster = f"name,id,group\nIda Roe,701,{team}\nJon Roe,702,{team}\nKay Lam,703,60\n"
    names = ["Group 06", "Team 6 - HW 3", "G6", "第06组", "Ida Roe & Jon Roe", "Ida Roe_Jon Roe"]
    expected = dict.fromkeys(names, "12") | {"G6_hw1": "?12", "hw 06": "?", "G6_0": "?12"}
    for at, (name, owner) in enumerate(expected.items()):
        path = f"{name}.ipynb"
        assert owners_of(tmp_path / str(at), [path], roster) == {path: owner}


def test_two_teams_with_one_number_stay_apart(tmp_path):
    roster = "name,id,group\nIda Roe,701,Team 6\nKay Lam,702,Group 6\n"
    expected = {"Team 6.ipynb": "1", "Group 6.ipynb": "2", "G6.ipynb": "?"}
    assert owners_of(tmp_path, expected, roster) == expected


def test_usernames_that_all_start_alike_are_not_cut_short(tmp_path):
    roster = "id,username\n701,li_wei\n702,wei\n703,li_na\n"
    paths = [f"Lab_li_{name}_attempt_2027-03-01-09-30-00_a.ipynb" for name in ("wei", "na")]
    assert owners_of(tmp_path, paths, roster) == {paths[0]: "?12", paths[1]: "3"}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("1班/第1组/作业.ipynb", "12"),
        ("2班第1组.ipynb", "34"),
        ("2班/王五 赵六.ipynb", "34"),
        ("第1组_903_9001_a.ipynb", "?1234"),
        ("第1组/作业.ipynb", "?1234"),
    ],
)
def test_each_section_may_have_its_own_first_team(tmp_path, path, expected):
    roster = "学号,姓名,班级,小组\n701,张三,1班,1\n702,李四,1班,1\n703,王五,2班,1\n704,赵六,2班,1\n"
    assert owners_of(tmp_path, [path], roster) == {path: expected}


@pytest.mark.parametrize("heading", ["username", "Nombre de usuario", "Kennung"])
def test_a_username_is_matched_whole_under_any_heading(tmp_path, heading):
    roster = f"id,{heading}\n701,i_pena\n702,pena\n703,ana\n704,best_ana\n"
    expected = {"i_pena": "1", "pena": "2", "best_ana": "4", "my_ana": "?"}
    paths = {name: f"Tarea_1_{name}_intento_2027-03-01-09-30-00_a.ipynb" for name in expected}
    found = owners_of(tmp_path, paths.values(), roster)
    assert {name: found[path][0] for name, path in paths.items()} == expected


def test_an_unknown_column_is_named_and_never_gives_work_to_a_partner(tmp_path):
    roster = "name,id,Kennung,Partner\nAda Sample,701,xq7,Bo\nBo Test,702,zk9,Ada\n"
    files = {
        "xq7_hw1.ipynb": notebook(0),
        "Bo.ipynb": notebook(1),
        "xq7/Bo Tset.ipynb": notebook(2),
    }
    intake = collect(tmp_path, files, roster)
    assert owners(intake) == {"xq7_hw1.ipynb": "1", "Bo.ipynb": "?2", "xq7/Bo Tset.ipynb": "?12"}
    tried, passed = intake.lists.notices
    assert "exact matches: Kennung." in tried and "passed over: Partner." in passed


@pytest.mark.parametrize("name", ["Ase Sondergaard final", "Aase Soendergaard"])
def test_a_plain_word_is_no_name_because_a_classmate_bears_it(tmp_path, name):
    roster = "name,id\nÅse Søndergaard,701\nMark Final,702\n"
    assert owners_of(tmp_path, [f"{name}.ipynb"], roster) == {f"{name}.ipynb": "1"}


def test_a_folder_of_emailed_work_is_nobodys_name(tmp_path):
    files = {"emailed/Ivvy Stranger.ipynb": notebook(0), "testbo_101_1_a.ipynb": notebook(1)}
    assert [file.listed_as for file in collect(tmp_path, files, ROSTER).held] == ["Ivvy Stranger"]


def test_a_decision_holds_while_the_file_is_the_same(tmp_path):
    files = {"Li Wei.ipynb": notebook(0), "Bo Test.ipynb": notebook(1)}
    first = collect(tmp_path, files, ROSTER)
    [held], [bos] = first.held, first.notebooks
    decided = {(held.path, held.digest): ["2027006", "2027001"], (bos.path, bos.file_digest): []}
    assert owners(collect(tmp_path, files, ROSTER, owners=decided)) == {"Li Wei.ipynb": "16"}

    changed = collect(tmp_path, files | {"Li Wei.ipynb": notebook(2)}, ROSTER, owners=decided)
    assert owners(changed) == {"Li Wei.ipynb": "?56"}

    by_hand = {("Li Wei.ipynb", ""): ["Li Wei (2027005)"], ("Bo Test.ipynb", ""): ["Ann Lee"]}
    found = owners(collect(tmp_path, files, ROSTER, owners=by_hand))
    assert found == {"Li Wei.ipynb": "5", "Bo Test.ipynb": "3"}

    dropped = collect(tmp_path, files, ROSTER.replace("2027006", "2027000"), owners=decided)
    assert owners(dropped) == {"Li Wei.ipynb": "?05"}


def test_no_mark_in_a_generated_class_goes_to_a_wrong_person(tmp_path):
    counts = Counter()
    for seed in (*SEEDS, *HARD_SEEDS):
        made = make_class(seed)
        intake = collect(tmp_path / str(seed), made.files, **made.lists)
        for serial, members in outcome(made, intake).items():
            true, keys = made.authors[serial], {member.key for member in members if member.person}
            assert keys in (set(), {each.number for each in true}), (seed, list(made.files)[serial])
            author = next(iter(true))
            namesakes = sum(spelling(each) == spelling(author) for each in made.students)
            is_open = made.layout == "section teams" and list(made.files)[serial].startswith("Team")
            if author in made.listed and namesakes == 1 and seed in SEEDS and not is_open:
                counts["given" if keys else "held needlessly"] += 1
        for member in intake.members if made.layout == "late words" else ():
            for book in member.hand_in.notebooks:
                assert bool(book.timing.is_late) == (book.path in made.late), (seed, book.path)
        placed = {book.path for book in intake.notebooks} | {file.path for file in intake.held}
        assert len(placed) == len(made.files)
    assert counts["held needlessly"] < 0.02 * counts.total(), counts


def test_with_no_roster_no_two_people_become_one(tmp_path):
    for seed in SEEDS:
        made, authors = make_class(seed), {}
        if made.layout == "section teams":
            continue  # only a roster shows that Team 1 is several teams
        # Outside an LMS's own numbering, nothing tells namesakes apart.
        by_name = made.layout in (*TYPED, "moodle twice", "late words")
        for serial, [member] in outcome(made, collect(tmp_path / str(seed), made.files)).items():
            who = sorted(spelling(s) if by_name else s.number for s in made.authors[serial])
            assert authors.setdefault(member.key, who) == who, (seed, member.key)


@pytest.mark.parametrize(
    "form", ["{name} hw1", "{name}x", "{number}/a", "Section A/Same Name {at}"]
)
def test_matching_takes_a_number_of_steps_in_line_with_the_size_of_the_class(tmp_path, form):
    def calls(size):
        names = [
            f"Ann{''.join(chr(97 + int(d)) * 2 for d in f'{at:03}')} Lee" for at in range(size)
        ]
        rows = [[name, 2027000 + at] for at, name in enumerate(names)]
        files = {
            form.format(name=name, number=number, at=number % 1000) + ".ipynb": notebook(number)
            for name, number in rows
        }
        events = Counter()
        sys.setprofile(lambda frame, event, _: events.update([event]))
        try:
            collect(tmp_path / str(size), files, table([["name", "id"], *rows]))
        finally:
            sys.setprofile(None)
        return events.total()

    assert calls(400) < 5 * calls(100)
