"""Fit JupyterLite's kernel for lessons, before its first cell."""

import warnings
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from tutorlib.core.platform import print_arrays_as_elsewhere
from tutorlib.language import phrase, tr
from tutorlib.site.inside.lacking import Originals, stand_in_for_lacking_packages

# The page has to draw all that a cell prints, and an endless loop would leave it no time to stop.
MOST_PIECES, MOST_CHARACTERS = 4_000, 1_000_000
TOO_MUCH = phrase("This cell has shown too much for a browser to keep up. The rest is left out.")


class OutputLimit:
    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self.reset()

    def reset(self, _cell: object = None) -> None:
        self._pieces = self._characters = 0
        self._is_reached = False

    def applied_to(self, send: Callable[..., object]) -> Callable[..., None]:
        def limited(*content: Any, **options: Any) -> None:
            if self._is_reached:
                return
            self._pieces += 1
            self._characters += sum(len(each) for each in content if isinstance(each, str))
            self._is_reached = self._pieces > MOST_PIECES or self._characters > MOST_CHARACTERS
            if self._is_reached:
                self._warn(f"\n{tr(TOO_MUCH)}\n")
            else:
                send(*content, **options)

        return limited


def originals_from(download: Callable[[str], Any], lessons: str) -> Originals:
    """`download` is JavaScript's: it gives a file, by its address. `lessons` is their folder's."""

    def read(path: str) -> bytes:
        try:
            return download(lessons + quote(path)).to_bytes()
        except Exception as error:  # JavaScript's errors are all of one class
            raise OSError(path) from error

    return read


def fit(shell: Any, stdout: Any, stderr: Any, originals: Originals) -> None:
    shell.Completer.use_jedi = False  # it is 1.5 MB, and IPython completes names without it
    shell.extension_manager.load_extension("tutorlib.workspace.first_cell")
    stand_in_for_lacking_packages(shell, originals)
    print_arrays_as_elsewhere()
    warnings.filterwarnings("ignore", module="google_crc32c")  # that it is pure Python here
    limit = OutputLimit(stderr.write)
    stdout.write, stderr.write = limit.applied_to(stdout.write), limit.applied_to(stderr.write)
    shell.display_pub.publish = limit.applied_to(shell.display_pub.publish)
    shell.events.register("pre_run_cell", limit.reset)
