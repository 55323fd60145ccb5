"""Keep back whatever the rest of the running cell prints, displays and gives."""

import io
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from IPython.core.displaypub import DisplayPublisher

Bundle = dict[str, Any]  # one output, by MIME type


@dataclass
class Held:
    """What a cell would have shown."""

    outputs: list[str | Bundle] = field(default_factory=list)  # printed text, or displays
    value: Any = None  # of its last line
    source: str = ""
    failed: bool = False

    def release(self) -> None:
        """Show it after all, as the cell would have."""
        from IPython.display import display

        for output in self.outputs:
            if isinstance(output, str):
                print(output, end="", flush=True)
            else:
                display(output, raw=True)


class _Printer(io.TextIOBase):
    def __init__(self, held: Held) -> None:
        self.outputs = held.outputs

    def write(self, text: str) -> int:
        if self.outputs and isinstance(self.outputs[-1], str):
            self.outputs[-1] += text
        elif text:
            self.outputs.append(text)
        return len(text)


class _Displayer(DisplayPublisher):
    def __init__(self, held: Held) -> None:
        super().__init__()
        self.outputs = held.outputs

    def publish(self, data: Bundle, *_: Any, **__: Any) -> None:
        self.outputs.append(data)


def hold_cell(shell: Any, ended: Callable[[Held], None]) -> None:
    """Call `ended` when the cell ends, however it does. An error's traceback is not held."""
    held, undo = Held(), ExitStack()

    def last_line(value: Any) -> None:
        held.value = value
        if value is not None and not shell.displayhook.quiet():
            held.outputs.append(shell.display_formatter.format(value)[0])

    def cell_ended(result: Any) -> None:
        undo.close()
        held.failed = not (result and result.success)
        held.source = result.info.raw_cell if result else ""
        ended(held)

    if isinstance(shell.display_pub, _Displayer):
        return  # held already, by a line further up
    undo.enter_context(redirect_stdout(_Printer(held)))
    undo.enter_context(redirect_stderr(_Printer(held)))
    undo.callback(setattr, shell, "display_pub", shell.display_pub)
    shell.display_pub = _Displayer(held)
    sys.displayhook = last_line  # IPython puts its own back after every cell
    undo.callback(shell.events.unregister, "post_run_cell", cell_ended)
    shell.events.register("post_run_cell", cell_ended)
