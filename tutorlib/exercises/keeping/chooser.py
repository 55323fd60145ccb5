"""The button in lesson 00 that restores a bundle."""

import asyncio
import io
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from markupsafe import Markup

from tutorlib.core.platform import IN_BROWSER
from tutorlib.exercises import bundle, cards
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.keeping.restore import Restored, restore, settle
from tutorlib.language import phrase, tr

_TITLE = phrase("Bring back your work")
_WATCH_SECONDS = 0.5
_ASK = phrase("Choose the `{file}` that you saved. Nothing that is here will be lost.")
_TOO_LARGE = phrase(
    "If it is over 10 MB, drag it into the file list instead, and run this cell again."
)
_RELOAD = phrase(
    "To see it in a lesson that is open, such as this one, choose "
    "**File ▸ Reload Notebook from Disk**."
)
_FILE_CHANGED = phrase(
    "If Jupyter says that the file has changed, choose **Reload from Disk** (or **Revert**). But "
    "if you have typing that is not saved, choose **Overwrite** and then reload: you keep both."
)


def chooser(folder: Path | None) -> cards.Card | cards.Live:
    """With no folder, only what a lesson shows before it is run."""
    still = cards.box(cards.BLUE, tr(_TITLE), cards.words(tr("Run this cell to choose your zip.")))
    if folder and IN_BROWSER:  # the site's page does it, and can stop other tabs meanwhile
        ask = (
            cards.words(tr(_ASK, file=bundle.FILE_NAME)),
            cards.link(tr("Choose your zip"), "#restore-my-work"),
        )
        return cards.box(cards.BLUE, tr(_TITLE), *ask)
    return still if folder is None else cards.Live(Chooser(folder).widget, still)


def _outcome(done: Restored, folder: Path) -> cards.Card:
    colour, title = cards.GREEN, tr("✓ Your work is back")
    if done.failures:
        colour, title = cards.AMBER, tr("Not all of it is back")
    lines = [*done.failures, *done.notes]  # they hold file names, which are not Markdown
    notes = [cards.Card(Markup("<div>{}</div>").format(line), line) for line in lines]
    if not done.written:
        already = None if done.failures else cards.words(tr("Its notebooks were here already."))
        return cards.box(colour, title, already, *notes)
    names = "\n".join(path.relative_to(folder).as_posix() for path in done.written)
    advice = cards.words(tr(_RELOAD)), cards.words(tr(_FILE_CHANGED), quiet=True)
    return cards.box(colour, title, cards.code(names), *notes, *advice)


class Chooser:
    def __init__(self, folder: Path) -> None:
        import ipywidgets

        self.folder = folder
        self._saved_at: dict[Path, float] = {}
        self._watching = False
        wide = {"width": "auto"}
        self.upload = ipywidgets.FileUpload(description=tr("Choose your zip"), layout=wide)
        self.upload.observe(self._chosen, "value")
        # Jupyter takes about 10 MB through a button. A larger zip can be put in the file list.
        buttons = [self.upload]
        for path in filter(bundle.is_bundle, sorted(folder.glob("*.zip"))):
            label = path.name.encode(errors="replace").decode()
            buttons.append(
                ipywidgets.Button(description=tr("Restore {file}", file=label), layout=wide)
            )
            buttons[-1].on_click(partial(self._restore, path, label))
        ask = cards.words(tr(_ASK, file=bundle.FILE_NAME)), cards.words(tr(_TOO_LARGE), quiet=True)
        self.card = ipywidgets.HTML(str(cards.box(cards.BLUE, tr(_TITLE), *ask).html))
        row = ipywidgets.HBox(buttons, layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox([self.card, row])

    def _chosen(self, change: Any) -> None:
        if isinstance(change.new, dict):  # as ipywidgets 7, on Colab, gives them
            for name, file in change.new.items():
                self._restore(io.BytesIO(file["content"]), name)
            return
        for file in change.new:
            self._restore(io.BytesIO(file["content"]), file["name"])
            self.upload.value = ()  # so that the same file can be chosen again

    def _restore(self, source: Path | BinaryIO, name: str, _button: object = None) -> None:
        try:
            card = _outcome(restore(bundle.unpack(source, name), self.folder), self.folder)
        except (CourseError, OSError) as error:
            card = cards.box(cards.AMBER, tr("Nothing was restored"), cards.code(str(error)))
        self.card.value = str(card.html)
        if not self._watching:
            self._watch()

    def _watch(self) -> None:
        """For as long as the kernel lives, undo any save that takes the restored work away."""
        with suppress(OSError):
            times = {path: path.lstat().st_mtime for path in self.folder.glob("*.ipynb")}
            if times != self._saved_at:
                self._saved_at = times
                settle(self.folder)
        with suppress(RuntimeError):  # outside a kernel there is no loop, and no page to save
            asyncio.get_running_loop().call_later(_WATCH_SECONDS, self._watch)
            self._watching = True
