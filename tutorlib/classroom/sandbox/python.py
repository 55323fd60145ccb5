"""The Python that runs students' code: this one, or another that has real TensorFlow."""

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tutorlib.classroom.errors import GradingError

# Any Python 3 can run this, and it imports nothing heavy.
_INTRODUCE = """
import importlib.util, json, site, sys
names = [name for name in ("tensorflow", "tutorlib") if importlib.util.find_spec(name)]
sites = site.getsitepackages() + [site.getusersitepackages()]
print(json.dumps([sys.version, list(sys.version_info[:2]), names, sites]))
"""


@dataclass(frozen=True)
class Python:
    executable: str
    contents: str  # its version, and the version of each of its packages
    has_tensorflow: bool = False
    lent: tuple[str, ...] = ()  # our own package folders, searched after its own

    @classmethod
    def ours(cls) -> "Python":
        return cls(sys.executable, _contents(sys.version, package_folders()))

    @classmethod
    def with_tensorflow(cls, name: str) -> "Python":
        def refusal(cause: str) -> GradingError:
            return GradingError(f"--tensorflow {name}: {cause}")

        if not (found := shutil.which(os.path.expanduser(name))):
            raise refusal("there is no such program. Give a Python, such as tf-env/bin/python.")
        executable = os.path.abspath(found)  # following its link would leave its environment
        try:
            version, release, names, sites = json.loads(_introduction(executable))
        except (OSError, ValueError, TypeError, subprocess.SubprocessError):
            raise refusal("that program does not run as a Python 3.") from None
        if release < [3, 11]:
            raise refusal("tutorlib needs Python 3.11 or later.")
        if "tensorflow" not in names:
            install = f'{name} -m pip install tensorflow "numpy<2.6"'
            raise refusal(f"it has no TensorFlow. Run: {install}")
        lent = package_folders() if tuple(release) == sys.version_info[:2] else []
        if not lent and "tutorlib" not in names:
            raise refusal(
                "it is another version of Python, so it cannot borrow the packages that grading "
                "needs from this one. Install tutorlib in it too."
            )
        return cls(executable, _contents(version, [*sites, *lent]), True, tuple(lent))

    def command(self, module: str, *arguments: object) -> list[str]:
        launch = str(Path(__file__).with_name("launch.py"))
        return [self.executable, "-P", launch, json.dumps(self.lent), module, *map(str, arguments)]


def package_folders() -> list[str]:
    """Where this Python finds its packages, in the order that it looks."""
    sites = {*site.getsitepackages([sys.prefix, sys.base_prefix]), site.getusersitepackages()}
    return [folder for folder in sys.path if folder in sites]


def _introduction(executable: str) -> bytes:
    command = [executable, "-E", "-c", _INTRODUCE]
    # Away from the instructor's folder, whose files `-c` would take for modules.
    away = Path(executable).anchor
    return subprocess.run(command, input=b"", capture_output=True, timeout=60, cwd=away).stdout


def _contents(version: str, folders: Iterable[str]) -> str:
    packages = (path.name for folder in folders for path in Path(folder).glob("*.dist-info"))
    return " ".join([version, *sorted(packages)])
