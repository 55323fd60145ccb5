"""The course's widgets. Type `explore.` and press Tab to list them.

`explore.brackets` is the function `brackets` in widgets/brackets.py, loaded on first use.
It runs in the sandbox, so making a widget never touches the learner's graph, tapes or seeds.
"""

import difflib as _difflib
import importlib as _importlib
import pkgutil as _pkgutil
import typing as _typing

from tutorlib.engine.modes import sandbox as _sandbox
from tutorlib.views import widgets as _widgets


def __dir__() -> list[str]:
    files = _pkgutil.iter_modules(_widgets.__path__)
    return [file.name for file in files if not file.name.startswith("_")]


def __getattr__(name: str) -> _typing.Any:
    names = __dir__()
    if name in names:
        widget = getattr(_importlib.import_module(f"{_widgets.__name__}.{name}"), name)
        return _sandbox(seed=0)(widget)
    close = _difflib.get_close_matches(name, names, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"It has: {', '.join(names)}."
    raise AttributeError(f"explore has no widget called {name!r}. {advice}")
