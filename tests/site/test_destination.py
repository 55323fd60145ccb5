import json

import pytest

from tutorlib.cli import main
from tutorlib.exercises.course import CourseError
from tutorlib.site import destination, preview
from tutorlib.site.runtime import files_in


def test_a_rebuild_replaces_the_site_and_keeps_what_its_owner_added(tmp_path):
    destination.write({"index.html": b"1", "old/gone.js": b"1"}, tmp_path)
    (tmp_path / "CNAME").write_bytes(b"mine")
    destination.write({"index.html": b"2"}, tmp_path)
    files = files_in(tmp_path)
    del files[destination.RECORD]
    assert files == {"CNAME": b"mine", "index.html": b"2"}


def test_an_empty_clone_may_take_a_site(tmp_path):
    (tmp_path / ".git").mkdir()
    destination.write({"index.html": b"1"}, tmp_path)
    assert (tmp_path / "index.html").exists()


@pytest.mark.parametrize("name", ["index.html", ".profile", destination.RECORD])
def test_another_folder_is_left_alone(tmp_path, capsys, name):
    (tmp_path / name).write_bytes(b"mine")
    for target in (tmp_path, tmp_path / name):
        assert main(["site", str(target)]) == 1
        assert "is not a site that tutorlib built" in capsys.readouterr().err
    assert files_in(tmp_path) == {name: b"mine"}


def test_a_record_cannot_have_files_outside_the_site_deleted(tmp_path):
    (site := tmp_path / "site").mkdir()
    (tmp_path / "thesis").write_bytes(b"mine")
    record = json.dumps({"version": 1, "files": ["../thesis"]})
    (site / destination.RECORD).write_text(record, encoding="utf-8")
    with pytest.raises(CourseError):
        destination.write({}, site)
    assert (tmp_path / "thesis").exists()


def test_the_preview_is_on_loopback_and_a_busy_port_is_named(tmp_path, capsys):
    with preview.listen(tmp_path, 0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"
        port = str(server.server_port)
        assert main(["site", str(tmp_path / "site"), "--serve", "--port", port]) == 1
    assert f"port {port} cannot be used" in capsys.readouterr().err
