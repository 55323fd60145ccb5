"""An answer's conduct: what it does on the way to its result, as plain data.

It is found in runs of its own, so that watching can never change the result that is judged.

    watch.py      the ops that it runs, the functions that it calls, and how often
    tampering.py  which parts of its result come from a tape
    reading.py    the names in its code
"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from tutorlib.exercises.conduct.reading import Reading
from tutorlib.exercises.conduct.tampering import from_a_tape
from tutorlib.exercises.conduct.watch import Watch
from tutorlib.exercises.journal import Journal
from tutorlib.exercises.library import functions_run_eagerly, uses_tensorflow
from tutorlib.exercises.method import GROWTH, Conduct
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import Data, size


def conduct_of(
    question: Question,
    givens: Sequence[Data],
    results: Sequence[Result],
    namespace: Mapping[str, Any],
    journal: Journal,
    seconds: float | None,
) -> Conduct:
    reading = Reading(namespace[question["name"]], namespace)
    has_values = all("value" in result for result in results)
    kinds = {rule["kind"] for rule in question.get("method", ()) if has_values}
    watched = [givens[0]]
    if kinds & GROWTH.keys():
        watched += _extremes(givens)
    # A tf.function that was traced earlier would run no Python for us to watch.
    real = uses_tensorflow(namespace)
    with functions_run_eagerly(real) if reading.has_tf_function else nullcontext():
        first, *others = (Watch(question, namespace).run(given, seconds) for given in watched)
        conduct = first.report() | reading.report(journal.typed_beside(question["name"]))
        for measure in GROWTH.values():
            conduct[measure] = [watch.amounts[measure] for watch in (first, *others)]
        if "gradients" in kinds:
            conduct["from a tape"] = from_a_tape(
                question, givens[0], results[0], namespace, seconds
            )
    return conduct


def _extremes(givens: Sequence[Data]) -> list[Data]:
    """The least input, and for each axis of each argument, the input in which it is longest."""
    lengths = [_lengths(given) for given in givens]
    axes = {axis for each in lengths for axis in each}
    chosen = {max(range(len(givens)), key=lambda n: lengths[n].get(axis, 0)) for axis in axes}
    chosen.add(min(range(len(givens)), key=lambda n: sum(lengths[n].values())))
    return [givens[n] for n in sorted(chosen - {0})]


def _lengths(given: Data) -> dict[tuple[str, int], int]:
    """A whole number counts as a length, since an answer may loop that many times."""
    lengths: dict[tuple[str, int], int] = {}
    for name, data in given["inputs"].items():
        is_count = (data["kind"], data.get("dtype")) == ("number", "int64")
        sizes = data["values"] if is_count else data.get("shape", [size(data)])
        lengths |= {(name, axis): length for axis, length in enumerate(sizes)}
    return lengths
