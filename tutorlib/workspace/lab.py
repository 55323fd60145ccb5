"""JupyterLab, opened on a learner's folder."""

import json
import os
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tutorlib.exercises.course import CourseError
from tutorlib.language import ENGLISH
from tutorlib.workspace.folder import DEFAULT_FOLDER, first_notebook, is_a_release, language_in

_NEWS_PLUGIN = "@jupyterlab/apputils-extension:announcements"
_LANGUAGE_PLUGIN = "@jupyterlab/translation-extension:plugin"


def folder_and_options(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    """Tell the folder from JupyterLab's options and their values, wherever it stands."""
    from jupyterlab.labapp import LabApp

    switches = {"no-browser", "allow-root", *LabApp.flags}
    is_value = False
    for index, word in enumerate(arguments):
        if not word.startswith("-") and not is_value:
            return Path(word).expanduser(), [*arguments[:index], *arguments[index + 1 :]]
        is_value = word.startswith("-") and "=" not in word and word.lstrip("-") not in switches
    is_here = Path.cwd().name == DEFAULT_FOLDER.name or is_a_release(Path())
    return Path() if is_here else DEFAULT_FOLDER, list(arguments)


def lab_arguments(folder: Path, options: Sequence[str]) -> list[str]:
    """JupyterLab's command line. Its token and its address are left to its own defaults."""
    defaults = {
        "root_dir": f"--ServerApp.root_dir={folder.resolve()}",
        "default_url": f"--LabApp.default_url=/lab/tree/{quote(first_notebook(folder))}",
    }
    if getattr(os, "geteuid", lambda: None)() == 0:  # as in most containers
        defaults["allow_root"] = "--allow-root"
    given = {option.partition("=")[0].split(".")[-1].strip("-") for option in options}
    given = {name.replace("-", "_") for name in given}
    return [*(option for name, option in defaults.items() if name not in given), *options]


def _without_news(_handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    """A newcomer should meet the lesson first, not a question about Jupyter's news."""
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), _NEWS_PLUGIN]}


@contextmanager
def _menus_in(language: str) -> Iterator[None]:
    """A default, for a server that is set up meanwhile. The learner's own settings outrank it."""
    if language == ENGLISH:
        yield
        return
    from tutorlib.language.catalogue import of_the_library

    defaults = {_LANGUAGE_PLUGIN: {"locale": of_the_library(language).locale}}
    with tempfile.TemporaryDirectory() as settings:
        (file := Path(settings, "labconfig", "default_setting_overrides.json")).parent.mkdir()
        file.write_text(json.dumps(defaults), encoding="utf-8")
        others = os.environ.get("JUPYTER_CONFIG_PATH")
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [others, settings]))
        yield


def open_lab(folder: Path, options: Sequence[str]) -> None:
    from jupyter_core.application import NoStart
    from jupyterlab.labapp import LabApp

    if version("ipywidgets").startswith("7."):  # tutorlib allows it for Colab, which draws its own
        raise CourseError(
            "JupyterLab cannot show the widgets of ipywidgets 7. "
            "Run `pip install --upgrade ipywidgets`, and start again."
        )
    # So that cells and terminals find this environment's commands, even if it is not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # A login shell would set PATH afresh. The learner's Jupyter settings outrank this one.
    terminal = {} if os.name == "nt" else {"shell_command": [os.environ.get("SHELL") or "sh"]}
    with _menus_in(language_in(folder)):
        server = LabApp.initialize_server(
            lab_arguments(folder, options),
            terminado_settings=terminal,
            tornado_settings={"page_config_hook": _without_news},
        )
    with suppress(NoStart):  # an option such as --generate-config has done its job
        server.start()
