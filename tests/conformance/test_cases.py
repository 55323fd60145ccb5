"""Small programs must print, and fail, as they did on TensorFlow 2.21.

Each `cases/NAME.txt` holds programs under `# %% title` lines, and `NAME.json` what TensorFlow
printed and raised. `# says:` lines give words that the error must contain. In a file whose name
ends in `_graph`, `tf` is `compat.v1` with eager execution off.
"""

import json
import re
import runpy
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

from tutorlib import tf

FLOAT = re.compile(r"-?(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)")


def load_cases():
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        recorded = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        _, *parts = re.split(r"(?m)^# %% (.+)\n", path.read_text(encoding="utf-8"))
        for title, code in zip(parts[::2], parts[1::2], strict=True):
            graph_mode = path.stem.endswith("_graph")
            yield pytest.param(code, graph_mode, recorded[title], id=f"{path.stem}: {title}")


def without_floats(text):
    """NumPy pads a float to the width of its neighbours, so the spaces around one go too."""
    return re.sub(rf"\s*{FLOAT.pattern}\s*", "~", text)


@pytest.mark.parametrize(("code", "graph_mode", "recorded"), list(load_cases()))
def test_case(code, graph_mode, recorded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("case.py").write_text(code, encoding="utf-8")
    if graph_mode:
        tf.compat.v1.disable_eager_execution()
    names = {"tf": tf.compat.v1 if graph_mode else tf, "np": np}

    with pytest.raises(Exception) if recorded["error"] else nullcontext() as raised:
        runpy.run_path(str(tmp_path / "case.py"), names, "__main__")

    printed, expected = capsys.readouterr().out, recorded["printed"]
    assert without_floats(printed) == without_floats(expected)
    ours, theirs = ([float(n) for n in FLOAT.findall(text)] for text in (printed, expected))
    assert ours == pytest.approx(theirs, rel=2e-5, abs=1e-6)
    if raised:
        assert raised.type.__name__ == recorded["error"]
        for words in re.findall(r"(?m)^# says: (.+)$", code):
            assert words in str(raised.value)
        assert raised.traceback[-1].path.name == "case.py", "the traceback ends in the engine"
