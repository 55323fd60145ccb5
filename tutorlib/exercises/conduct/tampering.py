"""Find which parts of a result come from gradients: falsify them all, and see what changes."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from operator import attrgetter
from typing import Any

from tutorlib.exercises.conduct.authorship import Authorship
from tutorlib.exercises.library import load_tf, uses_tensorflow
from tutorlib.exercises.method import GRAPH_GRADIENTS, TAPE_QUESTIONS
from tutorlib.exercises.running import Question, Result, run_once
from tutorlib.exercises.values import Data, leaves, size

MOST_GRADIENTS = 50  # a loop that waits for the loss to fall might never end on false ones


class _IsTraining(BaseException):
    pass


def from_a_tape(
    question: Question,
    given: Data,
    honest: Result,
    namespace: Mapping[str, Any],
    seconds: float | None,
) -> list[list[int]] | None:
    """Where the changed parts lie among all the result's numbers, or None if it cannot be told."""
    tf = load_tf(uses_tensorflow(namespace))
    authorship, asked = Authorship(namespace[question["name"]], namespace), 0

    def falsified(method: Callable[..., Any]) -> Callable[..., Any]:
        def ask(*args: Any, **kwargs: Any) -> Any:
            nonlocal asked
            gradients = method(*args, **kwargs)
            if authorship.frames_below(sys._getframe()) is None:
                return gradients
            if (asked := asked + 1) > MOST_GRADIENTS:
                raise _IsTraining
            return tf.nest.map_structure(lambda g: g if g is None else 0.25 - 1.5 * g, gradients)

        return ask

    @contextmanager
    def false_tapes(arguments: Any) -> Iterator[None]:
        with ExitStack() as stack:
            for path in (*TAPE_QUESTIONS, *GRAPH_GRADIENTS):
                home, _, name = path.rpartition(".")
                owner = attrgetter(home)(tf) if home else tf
                stack.callback(setattr, owner, name, method := getattr(owner, name))
                setattr(owner, name, falsified(method))
            yield

    try:
        result = run_once(question, given, namespace, seconds, false_tapes)
    except _IsTraining:
        return None
    if not asked or "value" not in result or len(_parts(result)) != len(_parts(honest)):
        return None
    spans, start = [], 0
    for before, after in zip(_parts(honest), _parts(result), strict=True):
        if before != after and before.get("dtype", "").startswith("float"):
            spans.append([start, start + size(before)])
        start += size(before)
    return spans


def _parts(result: Result) -> list[Data]:
    """Variables come first, since an answer that is only to change them may return anything."""
    return [
        part
        for data in [*result.get("after", {}).values(), result["value"]]
        for part in leaves(data)
    ]
