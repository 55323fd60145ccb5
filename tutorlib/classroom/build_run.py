"""Run a lesson in a fresh kernel, and keep the outputs that are fit to store."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from tutorlib.exercises.check_mode import MODE_VARIABLE
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.outputs import CELL_FILE
from tutorlib.views.shell.live import WIDGET_VIEW

CELL_SECONDS = 300


def execute(
    notebook: NotebookNode, name: str, strict: bool, files: Mapping[str, bytes] | None = None
) -> None:
    """Fill in the outputs, in a scratch folder holding `files`. `strict` wants correct answers."""
    # With no folders to search, the only kernel is this very Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
    )
    metadata = notebook.metadata.copy()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for file_name, content in (files or {}).items():
            Path(scratch, file_name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, file_name).write_bytes(content)
        settings = {
            MODE_VARIABLE: "strict" if strict else "unrecorded",
            "IPYTHONDIR": str(Path(scratch, ".ipython")),  # not the author's own start-up files
            "PYTHONHASHSEED": "0",
        }
        try:
            client.execute(
                cwd=scratch,
                env=os.environ | settings,
                stderr=subprocess.DEVNULL,
                cleanup_kc=True,
            )
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            plain = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
            raise CourseError(f"{name} does not run. {plain}") from None
    notebook.metadata = NotebookNode(metadata)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = list(_fit_to_store(cell.outputs))


def _fit_to_store(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    for output in outputs:
        if output.get("name") == "stderr":
            output.text = CELL_FILE.sub("<cell>", output.text)
        # A stored widget has no kernel behind it; its still picture is shown instead.
        was_widget = output.get("data", {}).pop(WIDGET_VIEW, None)
        if not was_widget or output.data:
            yield output
