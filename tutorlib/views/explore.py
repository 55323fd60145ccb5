"""The course's widgets. Type `explore.` and press Tab to list them.

`explore.brackets` is the function `brackets` in widgets/tensors/brackets.py, loaded on first use.
It runs in the sandbox, so making a widget never touches the learner's graph, tapes or seeds.
"""

import difflib as _difflib
import functools as _functools
import importlib as _importlib
import pathlib as _pathlib
import typing as _typing

from tutorlib.engine.modes import sandbox as _sandbox
from tutorlib.views import widgets as _widgets


@_functools.cache
def _modules() -> dict[str, str]:
    """Where each widget is, by its name."""
    files = sorted(_pathlib.Path(_widgets.__path__[0]).glob("*/[!_]*.py"))
    return {file.stem: f"{_widgets.__name__}.{file.parent.name}.{file.stem}" for file in files}


def __dir__() -> list[str]:
    return sorted(_modules())


def __getattr__(name: str) -> _typing.Any:
    names = __dir__()
    if name in names:
        widget = getattr(_importlib.import_module(_modules()[name]), name)
        return _sandbox(seed=0)(widget)
    from tutorlib.language import listed, sentences, tr  # here, so that they are no attributes

    if close := _difflib.get_close_matches(name, names, n=1):
        advice = tr("Did you mean {name!r}?", name=close[0])
    else:
        advice = tr("It has: {widgets}.", widgets=listed(names))
    missing = tr("explore has no widget called {name!r}.", name=name)
    raise AttributeError(sentences(missing, advice))
