"""Watch one run of an answer through Python's trace hook, as a debugger would.

Functions are known by their code, so no alias hides one and no helper's name passes for one.
"""

import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from operator import attrgetter
from types import CodeType, FrameType
from typing import Any, Self

from tutorlib.core.context import current
from tutorlib.engine.eager import Eager
from tutorlib.engine.graph import Graph
from tutorlib.exercises import method
from tutorlib.exercises.conduct.authorship import Authorship
from tutorlib.exercises.conduct.discarding import discarding_line
from tutorlib.exercises.conduct.fetching import types_run
from tutorlib.exercises.conduct.lineage import Lineage
from tutorlib.exercises.library import load_tf, tensorflow_ops_told_to, uses_tensorflow
from tutorlib.exercises.running import Question, run_once
from tutorlib.exercises.values import Data
from tutorlib.language import ENGLISH, speaking

Tracer = Callable[[FrameType, str, Any], Any]

ENOUGH_CALLS = 20_000  # training goes on as it began, so there is no need to watch it all
_GRADIENT = method.TAPE_QUESTIONS[0]


class _SeenEnough(BaseException):
    pass


@cache
def code_of(name: str, real: bool) -> CodeType:
    """The code that runs when `tf.<name>` is called."""
    found = attrgetter(name)(load_tf(real))
    function = inspect.getattr_static(found, "__init__") if isinstance(found, type) else found
    return inspect.unwrap(function).__code__


_OP_RUNNERS = {inspect.unwrap(mode.run).__code__ for mode in (Eager, Graph)}


class Watch:
    def __init__(self, question: Question, namespace: Mapping[str, Any]) -> None:
        self.question, self.namespace = question, namespace
        self.real = uses_tensorflow(namespace)
        self.authorship = Authorship(namespace[question["name"]], namespace)
        rules = question.get("method", ())
        self.needs = [rule for rule in rules if rule["names"] and rule["wanted"]]
        self.may_stop_early = len(self.needs) == len(rules)
        names = [
            name for rule in rules if rule["kind"] not in method.OP_EVENTS for name in rule["names"]
        ]
        self.names: dict[CodeType, set[str]] = {}
        for name in {*names, _GRADIENT, method.SESSION_RUN}:
            self.names.setdefault(code_of(name, self.real), set()).add(name)
        self.lineage = Lineage(self.authorship)
        self.ops: Counter[str] = Counter()
        self.taped: set[str] = set()
        self.fetched: set[str] = set()
        self.nodes: set[Any] = set()
        self.calls: set[str] = set()
        self.nested: set[str] = set()  # the calls that were made while a tape recorded
        self.lines: Counter[tuple[CodeType, int]] = Counter()
        self.missing_gradient: tuple[Any, Any, Any] | None = None
        self.discarded: str | None = None
        self.calls_left = ENOUGH_CALLS
        self.complete = False

    def run(self, given: Data, seconds: float | None) -> Self:
        with suppress(_SeenEnough):
            result = run_once(self.question, given, self.namespace, seconds, self._watching)
            self.complete = "value" in result
        return self

    def report(self) -> method.Conduct:
        with speaking(ENGLISH):  # a mistake is known by a digest of these words
            cause = self._why_none()
        return self._events() | {
            "discarded": self.discarded,
            "complete": self.complete,
            "left TensorFlow": self.lineage.is_broken,
            "why none": cause,
            "why none, as said": self._why_none(),
        }

    def _why_none(self) -> str:
        if self.missing_gradient:
            from tutorlib.engine.why_none import why_none

            with suppress(Exception):  # it only explains, so it must not cost a verdict
                return str(why_none(*self.missing_gradient))
        return ""

    def _events(self) -> dict[str, list[str]]:
        kinds = "ops", "taped", "fetched", "calls", "nested"
        return {kind: sorted(getattr(self, kind)) for kind in kinds}

    @property
    def amounts(self) -> dict[str, int]:
        most_ops = max(self.ops.values(), default=0)
        return {
            "most ops": most_ops,
            "most repeats": max([most_ops, *self.lines.values()]),
            "most brought in": self.lineage.most_brought_in,
        }

    @contextmanager
    def _watching(self, arguments: dict[str, Any]) -> Iterator[None]:
        self.lineage.start_from(arguments)
        with ExitStack() as stack:
            if self.real:
                stack.enter_context(tensorflow_ops_told_to(self._op))
            stack.callback(sys.settrace, sys.gettrace())
            sys.settrace(self._call)
            yield

    def _call(self, frame: FrameType, event: str, _: Any) -> Tracer | None:
        """Python calls this as each function starts. What it returns follows that one call."""
        code = frame.f_code
        self.calls_left -= 1
        if self.authorship.wrote(frame):
            return self._learners_line
        if code in _OP_RUNNERS:
            op = frame.f_locals["op"]
            self._op(op.type, frame, only_computes=current.mode.eager and not op.stateful)
        elif code in self.names and self.authorship.frames_below(frame) is not None:
            self.calls |= self.names[code]
            if self.real or current.tapes:  # TensorFlow does not show its tapes, so it may be
                self.nested |= self.names[code]
            if method.SESSION_RUN in self.names[code]:
                run = frame.f_locals
                self.fetched.update(
                    types_run(load_tf(self.real), run["self"], run["fetches"], self.nodes)
                )
            if _GRADIENT in self.names[code] and not self.real:
                return self._gradient_answered
        if self.calls_left < 0 and code in _OP_RUNNERS and self._has_seen_enough():
            raise _SeenEnough
        return self.lineage.tracer_for(frame)

    def _has_seen_enough(self) -> bool:
        so_far = self._events()
        self.calls_left = ENOUGH_CALLS
        return self.may_stop_early and all(method.has_happened(rule, so_far) for rule in self.needs)

    def _learners_line(self, frame: FrameType, event: str, value: Any) -> Tracer:
        if event == "line":
            self.lines[frame.f_code, frame.f_lineno] += 1
        elif event == "return" and self.authorship.frames_below(frame.f_back) is None:
            self.lineage.end_at(value)
        return self._learners_line

    def _op(self, op_type: str, frame: FrameType, only_computes: bool = False) -> None:
        between = self.authorship.frames_below(frame)
        if between is None:
            return
        if any(_makes_a_variable(each.f_code) for each in between):
            op_type = "Variable"  # however its first value gets there
        self.ops[op_type] += 1
        if only_computes and not self.discarded:
            self.discarded = discarding_line(between)
        if current.tapes:
            self.taped.add(op_type)

    def _gradient_answered(self, frame: FrameType, event: str, gradients: Any) -> Tracer:
        """Keep the first question to which a tape said None. A raised error gives None too."""
        if event == "exception":
            frame.f_trace = None
        elif event == "return" and not self.missing_gradient:
            nest, asked = load_tf(False).nest, frame.f_locals
            for source, gradient in zip(
                *map(nest.flatten, (asked["sources"], gradients)), strict=False
            ):
                if gradient is None and not self.missing_gradient:
                    self.missing_gradient = asked["self"], asked["target"], source
        return frame.f_trace  # type: ignore[return-value]


def _makes_a_variable(code: CodeType) -> bool:
    return code.co_name == "__init__" and code.co_qualname.split(".")[0] in (
        "Variable",
        "ResourceVariable",
    )
