"""Run a notebook's cells on the site's own Python, in Node."""

import json
import tempfile
from pathlib import Path
from subprocess import PIPE, Popen

from tutorlib.exercises.check_mode import MODE_VARIABLE
from tutorlib.exercises.course import shipped_lessons
from tutorlib.site.destination import write
from tutorlib.site.runtime import runtime

MOST_JOBS = 8  # for one process, which keeps the memory of each


class Pyodide:
    def __init__(self, folder):
        self.folder, self.node, self.jobs = folder, None, 0
        write(runtime(), folder / "runtime")
        (folder / "packages").mkdir(exist_ok=True)

    def close(self):
        if self.node:
            with self.node:
                self.node.kill()
        self.node, self.jobs = None, 0

    def _do(self, job):
        if not self.node:
            command = ["node", Path(__file__).with_name("run.mjs"), "runtime", "packages"]
            self.node = Popen(command, cwd=self.folder, stdin=PIPE, stdout=PIPE, text=True)
        print(job, file=self.node.stdin, flush=True)
        is_done = self.node.stdout.readline() == "done\n"
        self.jobs += 1
        if self.jobs == MOST_JOBS or not is_done:
            self.close()
        assert is_done, f"Python crashed in: {(job / 'running.txt').read_text(encoding='utf-8')}"

    def run(self, cells, mode="strict", files=None):
        """In a new kernel. Each cell gives its "outputs", "error" and processor "seconds"."""
        job = json.dumps({"cells": list(cells), "environment": {MODE_VARIABLE: mode}}).encode()
        with tempfile.TemporaryDirectory() as folder:
            for name, content in {"job.json": job, "running.txt": b"", **(files or {})}.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(content)
            self._do(Path(folder))
            return json.loads(Path(folder, "results.json").read_bytes())


def as_shipped(lesson, language="en"):
    """The `files` of a site that hands out one of our lessons."""
    name = f"{lesson}.ipynb"
    return {f"originals/{name}": (shipped_lessons(language) / name).read_bytes()}


def shown(cell):
    """A cell's outputs as text, leaving out bitmaps."""
    parts = []
    for output in cell["outputs"]:
        data = output.get("data", {})
        parts += [output.get("text", ""), *(data[kind] for kind in sorted(data) if "text" in kind)]
    return "\n".join(filter(None, parts))
