"""Decide when loops are worth making: once the work has taken about as long as making them will."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from threading import Lock
from types import SimpleNamespace
from typing import Any

from tutorlib.core.loops.formulas import UNFOLLOWED, Formula, Term, calls_behind
from tutorlib.core.memory import new_array
from tutorlib.core.values import Array

Work = Callable[..., Sequence[Any]]

ENOUGH = 2**26  # values that NumPy has been through
_making = Lock()  # nobody waits for it, so a process that is forked meanwhile cannot hang

# llvmlite is missing, as in a browser, or may not run, or there is no room for it.
_NO_LOOPS_HERE = ImportError, OSError, MemoryError, RecursionError


def looped(work: Work, follow: Work, inputs: int) -> Work:
    """`work(*inputs, *places)`, which turns into loops for the shapes that it is often given.

    `follow` does the same work on formulas. A place is an array for a result, or None.
    """
    history = lru_cache(maxsize=32)(lambda *forms: SimpleNamespace(values=0, work=None))

    def run(*given: Any) -> Sequence[Array]:
        arrays = [x for x in given if hasattr(x, "flags")]
        forms = [(x.shape, x.dtype) for x in arrays if x.size and x.flags.c_contiguous]
        if len(forms) < len(arrays):
            return work(*given)
        so_far = history(*forms)
        so_far.values += max(x.size for x in arrays)
        if not so_far.work and so_far.values > ENOUGH and _making.acquire(blocking=False):
            try:
                so_far.work = _as_loops(follow, given, inputs) or work
            except TimeoutError:  # a kind of OSError, but it comes from the program's own alarm
                raise
            except _NO_LOOPS_HERE:
                so_far.work = work
            finally:
                _making.release()
        return (so_far.work or work)(*given)

    return run


def _as_loops(follow: Work, given: Sequence[Any], inputs: int) -> Work | None:
    """None if the work cannot be followed, or if there is nothing to join."""
    formulas = [Formula(Term(x.shape, x.dtype)) if hasattr(x, "flags") else x for x in given]
    sources = {x.term: i for i, x in enumerate(formulas[:inputs]) if type(x) is Formula}
    try:
        results = [x.term for x in follow(*formulas)]
    except UNFOLLOWED:
        return None
    # An input that is changed in place, such as an optimizer's average, is written last of all.
    changed = {x: i for x, i in sources.items() if formulas[i].term is not x}
    homes = {formulas[i].astype(x.dtype).term: i for x, i in changed.items()}
    homes |= {x: inputs + i for i, x in enumerate(results)}
    terms = calls_behind(list(homes))
    # A loop trusts each place to be of the right size.
    if len(terms) < 2 or not all(given[i] is None or x.fits(given[i]) for x, i in homes.items()):
        return None
    from tutorlib.core.loops.stages import Stages

    stages = Stages(terms, sources, homes)

    def run(*given: Any) -> list[Array]:
        pairs = zip(results, given[inputs:], strict=True)
        places = [new_array(x.shape, x.dtype) if place is None else place for x, place in pairs]
        stages([*given[:inputs], *places])
        return places

    return run if stages.join_any else None
