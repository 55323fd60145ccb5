"""The marking page's server, and its grouping of answers."""

import http.client
import json
from urllib.parse import urlsplit

import pytest

from tests.classroom.essays import KEEPS, graded, serving, totals
from tests.classroom.helpers import command, run
from tutorlib.classroom.desk.groups import WORDINGS, grouped

TOTAL = {"kind": "mark", "student": "109", "score": 4}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("desk"))


def ask(address, path, changes=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    body = changes and json.dumps({"changes": changes})
    connection.request("POST" if changes else "GET", path, body, headers)
    with connection.getresponse() as reply:
        return reply.status, reply.read().decode()


def test_only_the_page_itself_is_answered(out):
    with serving(out) as (address, _):
        assert urlsplit(address).hostname == "127.0.0.1"
        token = address.partition("token=")[2]
        ours, change = {"Authorization": f"token {token}"}, [{"before": None, "after": TOTAL}]
        for path in ("/", "/api/desk", "/report.html", "/feedback/Ada_Sample.html"):
            assert ask(address, path)[0] == ask(address, f"{path}?token=wrong")[0] == 403
            assert ask(address, path, **ours, Host="elsewhere.example")[0] == 403
            assert ask(address, path, **ours)[0] == 200
        assert ask(address, "/feedback/../decisions.toml", **ours)[0] == 404
        assert ask(address, "/api/decisions", change)[0] == 403
        assert ask(address, "/api/decisions", change, **ours, Origin="http://a.example")[0] == 403
        for wrong in (TOTAL | {"score": "4"}, {"score": 4}, None):
            assert (
                ask(address, "/api/decisions", [{"before": None, "after": wrong}], **ours)[0] == 400
            )
        assert json.loads(ask(address, "/api/decisions", **ours)[1])["decisions"] == []


def test_a_decision_outlasts_a_killed_server_and_stopping_updates_the_sheets(out):
    with serving(out) as (address, process):
        ours = {"Authorization": f"token {address.partition('token=')[2]}"}
        assert ask(address, "/api/decisions", [{"before": None, "after": TOTAL}], **ours)[0] == 200
        process.kill()
    with serving(out) as (_, process):
        pass
    assert process.returncode == 0 and totals(out)["109"] == "4"


def test_a_folder_with_no_results_is_explained(tmp_path):
    for options in (["--no-browser"], ["--update"]):
        done = run(command("mark", tmp_path, *options))
        assert done.returncode == 1 and "First run: tutorlib grade" in done.stderr


def groups_of(texts, part="text"):
    blank = {
        "text": "",
        "code": "",
        "outcome": "received",
        "waits": True,
        "score": None,
        "reason": "",
    }
    return grouped(blank | {part: text} for text in texts)


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        (KEEPS, f"  {KEEPS.upper()}!", True),
        (KEEPS, KEEPS.replace("numbers", "inputs"), True),
        (KEEPS, KEEPS.replace("is an", "is not an"), False),
        (KEEPS, KEEPS.replace("are", "aren't"), False),
        (f"{KEEPS} It is 1.5", f"{KEEPS} It is 15", False),
        (f"{KEEPS} Use axis 1", f"{KEEPS} Use axis -1", False),
        (f"{KEEPS} {KEEPS}", f"{KEEPS} {KEEPS} Cast it first.", False),
        ("floats become integers", "integers become floats", False),
        ("因为输入是整数，所以结果也是整数", "因为输入是整数,所以结果也是整数。", True),
        ("因为输入是整数，所以结果是整数", "因为输入是整数，所以结果不是整数", False),
    ],
)
def test_which_written_answers_are_alike(one, other, is_alike):
    assert len(groups_of([one, other])) == (1 if is_alike else 2)


def test_every_wording_of_a_group_is_shown_with_its_differences():
    texts = [KEEPS.replace("numbers", word) for word in "abcdefgh"]
    groups = [group.shown() for group in groups_of(texts)]
    assert [len(group) for group in groups] == [WORDINGS, 8 - WORDINGS]
    shown = [wording["pieces"] for group in groups for wording in group]
    assert ["".join(piece for piece, _ in pieces) for pieces in shown] == texts
    assert [piece for piece, kind in shown[1] if kind == "new"] == ["b"]
    [group] = groups_of([KEEPS, KEEPS.replace(" too", "")])
    assert ("too", "left out") in group.shown()[1]["pieces"]


def test_code_is_alike_whatever_its_names_and_comments():
    codes = ["def f(x): return x + 1", "def f(y): return y+1  # mine", "def f(x): return x + 2"]
    assert [len(group.wordings[0]) for group in groups_of(codes, "code")] == [2, 1]
