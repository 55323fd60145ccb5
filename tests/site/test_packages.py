import hashlib
import json
import re
import zipfile

import pytest

from tutorlib.cli import main
from tutorlib.exercises.course import CourseError
from tutorlib.site import distribution, packages


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def wheel(folder, name, module):
    folder.mkdir(exist_ok=True)
    path = folder / f"{name}-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{module}/__init__.py", "")
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
        archive.writestr(f"{name}-1.0.dist-info/METADATA", metadata)
        archive.writestr(f"{name}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    return path, hashlib.sha256(path.read_bytes()).hexdigest()


def test_every_package_is_pinned_and_hashed_and_names_no_host():
    lines = (packages.PINS / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pinned = r"[\w-]+==[\d.]+(post\d+)? --hash=sha256:[0-9a-f]{64}|#.*|"
    assert [line for line in lines if not re.fullmatch(pinned, line)] == []
    lock = (packages.PINS / "package-lock.json").read_text(encoding="utf-8")
    assert "://" not in lock
    assert all("integrity" in each for name, each in json.loads(lock)["packages"].items() if name)


def test_a_missing_npm_is_said_plainly(tmp_path, cache, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "needs npm" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_wheel_is_fetched_once_and_only_if_its_hash_is_right(tmp_path, cache, monkeypatch):
    path, digest = wheel(tmp_path / "wheels", "small_one", "small")
    monkeypatch.setattr(packages, "PINS", tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", path.parent.as_uri())
    pins = tmp_path / "requirements.txt"

    pins.write_text(f"small-one==1.0 --hash=sha256:{'0' * 64}", encoding="utf-8")
    with pytest.raises(CourseError, match=r"(?s)pip could not fetch.*HASHES"):
        packages.wheels()
    assert list(cache.iterdir()) == []

    pins.write_text(f"small-one==1.0 --hash=sha256:{digest}", encoding="utf-8")
    fetched = packages.wheels()
    path.unlink()
    assert packages.wheels() == fetched
    assert list(fetched) == ["small-one"]


@pytest.fixture
def pyodide(tmp_path):
    listed = {}
    for name, module, depends in [
        ("matplotlib", "matplotlib", ["python-dateutil", "Pillow"]),
        ("python_dateutil", "dateutil", ["six"]),
        ("six", "six", []),
        ("pillow", "PIL", []),
        ("scipy", "scipy", []),
    ]:
        path, digest = wheel(tmp_path / "pyodide", name, module)
        entry = {"file_name": path.name, "sha256": digest, "depends": depends}
        listed[name.replace("_", "-")] = entry
    lock = json.dumps({"info": {"abi_version": "2026_0"}, "packages": listed})
    (path.parent / "pyodide-lock.json").write_text(lock, encoding="utf-8")
    return path.parent


def test_a_distribution_gives_what_is_wanted_and_what_that_needs(pyodide):
    found = distribution.extras(pyodide, "2026_0")
    assert set(found) == {"matplotlib", "python-dateutil", "six", "pillow"}
    assert "PIL/__init__.py" in found["pillow"]


def test_an_unusable_distribution_is_refused(pyodide):
    with pytest.raises(CourseError, match="not a Pyodide distribution"):
        distribution.extras(pyodide.parent, "2026_0")
    with pytest.raises(CourseError, match="built for another Pyodide"):
        distribution.extras(pyodide, "2025_0")
    next(pyodide.glob("six*")).write_bytes(b"half a download")
    with pytest.raises(CourseError, match=r"six.* is missing or damaged"):
        distribution.extras(pyodide, "2026_0")
    for path in pyodide.glob("*.whl"):
        path.unlink()
    with pytest.raises(CourseError, match="Give the full Pyodide distribution"):
        distribution.extras(pyodide, "2026_0")
