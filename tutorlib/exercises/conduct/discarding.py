"""Spot a line that computes a tensor and throws it away, as `tf.cast(x, tf.float32)` alone does."""

import dis
import linecache
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType, FrameType

_WRAPPERS = ("tutorlib.core.tracebacks", "tutorlib.ops.composite", "tutorlib.tf._")
_COMPUTE = ("tutorlib.ops.", "tutorlib.engine.operators")
_RUN_FOR_THEIR_EFFECT = ("tutorlib.ops.checks", "tutorlib.ops.state")


def discarding_line(between: Sequence[FrameType]) -> str | None:
    """`between` are the frames from an eager op out to, but not including, the learner's."""
    learner = between[-1].f_back
    if not learner or not _is_discarded(learner.f_code, learner.f_lasti):
        return None
    modules = (str(frame.f_globals.get("__name__")) for frame in reversed(between))
    called = next((module for module in modules if not module.startswith(_WRAPPERS)), "")
    if not called.startswith(_COMPUTE) or called.startswith(_RUN_FOR_THEIR_EFFECT):
        return None
    return linecache.getline(learner.f_code.co_filename, learner.f_lineno).strip()


@lru_cache(maxsize=256)
def _is_discarded(code: CodeType, offset: int) -> bool:
    following = (step for step in dis.get_instructions(code) if step.offset > offset)
    return next((step.opname == "POP_TOP" for step in following), False)
