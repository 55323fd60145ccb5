"""Small programs, and what each printed and raised on TensorFlow 2.21.

Each `cases/NAME.txt` holds programs under `# %% title` lines, and `NAME.json` their outcomes.
`# says:` lines give words that the error must contain. In a file whose name ends in `_graph`, `tf`
is `compat.v1` with eager execution off. After adding a program, record it on Linux or macOS with
a Python that has TensorFlow:

    python -m tests.conformance.programs tests/conformance/cases/NAME.txt
"""

import io
import json
import multiprocessing
import re
import runpy
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

import numpy as np

CASES = Path(__file__).with_name("cases")


def programs_in(path):
    _, *parts = re.split(r"(?m)^# %% (.+)\n", path.read_text(encoding="utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def required_words(code):
    return re.findall(r"(?m)^# says: (.+)$", code)


def run_program(tf, code, graph_mode):
    """Run a program from a file in the current folder, since tf.function reads its source."""
    program = Path("case.py").absolute()
    program.write_text(code, encoding="utf-8")
    if graph_mode:
        tf.compat.v1.disable_eager_execution()
    runpy.run_path(str(program), {"tf": tf.compat.v1 if graph_mode else tf, "np": np}, "__main__")


def _outcome(code, graph_mode):
    error = None
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        redirect_stdout(io.StringIO()) as out,
    ):
        try:
            run_program(sys.modules["tensorflow"], code, graph_mode)
        except Exception as raised:
            error = raised
    lacking = [words for words in required_words(code) if words not in str(error)]
    assert not lacking, f"TensorFlow does not say {lacking}, but: {error}"
    return {"printed": out.getvalue(), "error": error and type(error).__name__}


def record(path):
    programs = programs_in(path)
    jobs = [(code, path.stem.endswith("_graph")) for code in programs.values()]
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        outcomes = dict(zip(programs, pool.starmap(_outcome, jobs, chunksize=1), strict=True))
    text = json.dumps(outcomes, indent=1, ensure_ascii=False)
    path.with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    import tensorflow  # noqa: F401 (each program runs in a fresh fork of this process)

    for name in sys.argv[1:]:
        record(Path(name))
