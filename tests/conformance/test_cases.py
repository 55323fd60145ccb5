"""Small programs must print, and fail, as they did on TensorFlow 2.21. See programs.py."""

import json
import re
from contextlib import nullcontext

import pytest

from tests.conformance.programs import CASES, programs_in, required_words, run_program
from tutorlib import tf

FLOAT = re.compile(r"-?(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)")


def load_cases():
    for path in sorted(CASES.glob("*.txt")):
        recorded = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        for title, code in programs_in(path).items():
            graph_mode = path.stem.endswith("_graph")
            yield pytest.param(code, graph_mode, recorded[title], id=f"{path.stem}: {title}")


def without_floats(text):
    """NumPy pads a float to the width of its neighbours, so the spaces around one go too."""
    return re.sub(rf"\s*{FLOAT.pattern}\s*", "~", text)


@pytest.mark.parametrize(("code", "graph_mode", "recorded"), list(load_cases()))
def test_case(code, graph_mode, recorded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Exception) if recorded["error"] else nullcontext() as raised:
        run_program(tf, code, graph_mode)

    printed, expected = capsys.readouterr().out, recorded["printed"]
    assert without_floats(printed) == without_floats(expected)
    ours, theirs = ([float(n) for n in FLOAT.findall(text)] for text in (printed, expected))
    assert ours == pytest.approx(theirs, rel=2e-5, abs=1e-6)
    if raised:
        assert raised.type.__name__ == recorded["error"]
        for words in required_words(code):
            assert words in str(raised.value)
        assert raised.traceback[-1].path.name == "case.py", "the traceback ends in the engine"
