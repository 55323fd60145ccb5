"""JupyterLite's scripts and settings. Its pages and its service worker give way to ours."""

import io
import json
import re
import tarfile
from typing import Any

from tutorlib.language import tr
from tutorlib.site import Files, packages
from tutorlib.site.words import NOT_IN_LANGUAGE_PACKS

APPS = ("notebooks", "tree", "edit")  # one notebook, the list of files, and any other file
_UNUSED = re.compile(
    r"\.(map|eot|ttf)$|^build/(lab|repl|consoles)/|/fa-[\w-]+\.svg$|/pypi/.*\.whl$"
)
_EXTENSION = re.compile(r"share/jupyter/labextensions/(.+)")

_TRANSLATED = re.compile(r"/LC_MESSAGES/(jupyterlab|jupyterlab_widgets|notebook)\.json$")

_DISABLED = [
    "@jupyter-notebook/application-extension:menu-spacer",
    "@jupyter-notebook/application-extension:pages",
    "@jupyter-notebook/application-extension:tab-title",
    "@jupyter-notebook/application-extension:title",
    "@jupyter-notebook/console-extension",
    "@jupyter-notebook/help-extension",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:kernel-logo",
    "@jupyter-notebook/notebook-extension:tab-icon",
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyterlab/cell-toolbar-extension",  # a stray tap on it deletes a cell
    "@jupyterlab/help-extension",  # its links lead to other hosts
    "@jupyterlab/translation-extension:plugin",  # the front page chooses the language
    "@jupyterlite/application-extension:about",  # it is in no language pack
    "@jupyterlite/application-extension:clear-browser-data",
    "@jupyterlite/application-extension:share-file",
    "@jupyterlite/notebook-application-extension:logo",
]
_LANGUAGE_MENU = {"type": "submenu", "submenu": {"id": "jp-mainmenu-settings-language"}}
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # web/saving.js does it
    # The site's own files have no true date.
    "@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False},
    "@jupyterlab/mainmenu-extension:plugin": {
        "menus": [{"id": "jp-mainmenu-settings", "items": [_LANGUAGE_MENU | {"disabled": True}]}]
    },
    "@jupyterlab/notebook-extension:tracker": {
        "windowingMode": "none",
        "autoStartDefaultKernel": True,
        "codeCellConfig": {"lineNumbers": False, "lineWrap": True},
    },
    "@jupyter-notebook/application-extension:top": {"visible": "no"},
    "@jupyter-notebook/notebook-extension:scroll-output": {"autoScrollOutputs": False},
}


def jupyter() -> tuple[Files, dict[str, Any]]:
    """The files, and the part of Jupyter's configuration that is the same on every page."""
    wheels = packages.wheels()
    app = _app(packages.unzipped(wheels["jupyterlite-core"]))
    files = {name: each for name, each in app.items() if name.startswith("build/")}
    for name in ("jupyterlite-pyodide-kernel", "jupyterlab-widgets"):
        for path, content in packages.unzipped(wheels[name]).items():
            if found := _EXTENSION.search(path):
                files[f"extensions/{found[1]}"] = content
    extensions = [
        json.loads(content)
        for name, content in files.items()
        if re.fullmatch(r"extensions/@[^/]+/[^/]+/package\.json", name)
    ]
    files["build/schemas/all_federated.json"] = json.dumps(_schemas(files)).encode()
    config = {
        "appVersion": json.loads(app["package.json"])["version"],
        "contentsAllJsonFile": "all.json",
        "defaultKernelName": "python",
        "disabledExtensions": _DISABLED,
        "exposeAppInBrowser": True,
        "federated_extensions": [
            {"name": each["name"], **each["jupyterlab"]["_build"]} for each in extensions
        ],
        "settingsOverrides": _SETTINGS,
        "themesUrl": "./build/themes",
    }
    return {name: each for name, each in files.items() if not _UNUSED.search(name)}, config


def menus(locale: str) -> Files:
    """Jupyter's own words, in the language being spoken if its pack is pinned."""
    wheel = packages.wheels().get(packages.name_of(f"jupyterlab_language_pack_{locale}"))
    data = {
        found[1]: json.loads(content)
        for name, content in (packages.unzipped(wheel) if wheel else {}).items()
        if (found := _TRANSLATED.search(name))
    }
    ours = {
        context + label: [tr(label)]
        for label in NOT_IN_LANGUAGE_PACKS
        for context in ("", "menu\x04")
    }
    if data:
        data["jupyterlite"] = {"": data["jupyterlab"][""] | {"domain": "jupyterlite"}}
    data = {domain: ours | theirs for domain, theirs in data.items()}
    answer = json.dumps({"data": data, "message": ""}, ensure_ascii=False)
    return {f"api/translations/{locale}.json": answer.encode()}


def _app(wheel: Files) -> Files:
    (packed,) = (content for name, content in wheel.items() if name.endswith(".tgz"))
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        return {
            entry.name.removeprefix("package/"): file.read()
            for entry in archive
            if (file := archive.extractfile(entry))
        }


def _schemas(files: Files) -> list[dict[str, Any]]:
    """The extensions' settings, as a Jupyter server would list them."""
    return [
        {"id": f"{found[1]}:{found[2]}", "schema": json.loads(content), "raw": "{}", "settings": {}}
        for name, content in files.items()
        if (found := re.fullmatch(r"extensions/.+/schemas/(.+)/(\w+)\.json", name))
    ]
