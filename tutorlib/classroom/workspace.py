"""A learner's own folder of lessons, and JupyterLab opened on it."""

import os
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from tutorlib.exercises.bundle import write_whole
from tutorlib.exercises.course import shipped_lessons
from tutorlib.exercises.progress import FILE_NAME as PROGRESS_FILE

DEFAULT_FOLDER = Path("tutorlib-lessons")


def first_lesson() -> str:
    return min(path.name for path in shipped_lessons().glob("*.ipynb"))


def find_folder(given: Path | None) -> Path:
    """The folder a learner means: the one named, this one if their work is here, or the default."""
    if given is not None:
        return given
    is_here = Path(PROGRESS_FILE).exists() or Path(first_lesson()).exists()
    return DEFAULT_FOLDER if not is_here and DEFAULT_FOLDER.is_dir() else Path()


def copy_missing(folder: Path) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return them. Nothing is overwritten."""
    source = shipped_lessons()
    copied = []
    for path in sorted([*source.glob("*.ipynb"), *source.glob("reference/*.ipynb")]):
        target = folder / path.relative_to(source)
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, path.read_bytes())
            copied.append(target)
    return copied


def folder_and_options(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    """Tell the folder from JupyterLab's options and their values, wherever it stands."""
    from jupyterlab.labapp import LabApp

    switches = {"no-browser", "allow-root", *LabApp.flags}
    is_value = False
    for index, word in enumerate(arguments):
        if not word.startswith("-") and not is_value:
            return Path(word).expanduser(), [*arguments[:index], *arguments[index + 1 :]]
        is_value = word.startswith("-") and "=" not in word and word.lstrip("-") not in switches
    return Path() if Path.cwd().name == DEFAULT_FOLDER.name else DEFAULT_FOLDER, list(arguments)


def lab_arguments(folder: Path, options: Sequence[str]) -> list[str]:
    """JupyterLab's command line. Its token and its address are left to its own defaults."""
    defaults = {
        "root_dir": f"--ServerApp.root_dir={folder.resolve()}",
        "default_url": f"--LabApp.default_url=/lab/tree/{quote(first_lesson())}",
    }
    if getattr(os, "geteuid", lambda: None)() == 0:  # as in most containers
        defaults["allow_root"] = "--allow-root"
    given = {option.partition("=")[0].split(".")[-1].strip("-") for option in options}
    given = {name.replace("-", "_") for name in given}
    return [*(option for name, option in defaults.items() if name not in given), *options]


def open_lab(folder: Path, options: Sequence[str]) -> None:
    from jupyter_core.application import NoStart
    from jupyterlab.labapp import LabApp

    # So that cells and terminals find this environment's commands, even if it is not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # A login shell would set PATH afresh. The learner's Jupyter settings outrank this one.
    terminal = {} if os.name == "nt" else {"shell_command": [os.environ.get("SHELL") or "sh"]}
    server = LabApp.initialize_server(lab_arguments(folder, options), terminado_settings=terminal)
    with suppress(NoStart):  # an option such as --generate-config has done its job
        server.start()
