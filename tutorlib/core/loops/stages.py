"""Run followed work in stages: loops, and between them the calls that only NumPy can make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tutorlib.core.loops import machine_code
from tutorlib.core.loops.formulas import Term
from tutorlib.core.memory import new_array
from tutorlib.core.values import Array

_MOST_TERMS = 64  # in one loop


@dataclass(eq=False)
class _Stage:
    """A loop that goes through the shape `extent`. With no extent, it is one call of NumPy's."""

    terms: list[Term]
    extent: tuple[int, ...] | None = None
    loop: Any = None
    inputs: list[Term] = field(init=False)
    outputs: list[Term] = field(init=False)
    last_read: list[Term] = field(init=False)  # results of earlier stages that no later one needs

    @property
    def has_room(self) -> bool:
        return len(self.terms) < _MOST_TERMS and self.terms[-1].merges != "all rows"

    def run(self, arrays: list[Array], place_for: Callable[[Term], Array]) -> Sequence[Array]:
        if self.loop:
            results = list(map(place_for, self.outputs))
            if self.terms[-1].merges == "all rows":
                results[-1].fill(0)
            self.loop(*[x.__array_interface__["data"][0] for x in (*arrays, *results)])
            return results
        (term,) = self.terms
        operands = [arrays[self.inputs.index(x)] if type(x) is Term else x for x in term.operands]
        if isinstance(term.function, np.ufunc):
            return [term.function(*operands, out=place_for(term))]
        return [np.asarray(term.function(*operands), order="C")]


def _grouped(terms: list[Term]) -> list[_Stage]:
    """A loop takes the terms of one shape, and those with a value for each of its rows."""
    stages: list[_Stage] = []
    for term in terms:
        extent = term.operands[0].shape if term.merges else term.shape
        last = stages[-1].extent if stages and stages[-1].has_room else None
        if not machine_code.instruction_for(term):
            stages.append(_Stage([term]))
        elif last is not None and extent in (last, (*last[:-1], 1)):
            stages[-1].terms.append(term)
        else:
            stages.append(_Stage([term], extent))
    return stages


class Stages:
    """Call it with arguments. Terms are read from `sources`, and put in `homes`, by position."""

    def __init__(self, terms: list[Term], sources: dict[Term, int], homes: dict[Term, int]) -> None:
        self._stages, self._sources, self._homes = _grouped(terms), sources, homes
        self.join_any = any(stage.terms[1:] for stage in self._stages)
        needed_later = {*sources, *homes}
        for stage in reversed(self._stages):
            read = dict.fromkeys(x for term in stage.terms for x in term.reads)
            stage.inputs = [x for x in read if x not in stage.terms]
            stage.outputs = [x for x in stage.terms if x in needed_later]
            stage.last_read = [x for x in stage.inputs if x not in needed_later]
            needed_later.update(stage.inputs)
            if stage.extent is not None:
                stage.loop = machine_code.compiled(stage.terms, stage.inputs, stage.outputs)

    def __call__(self, given: Sequence[Any]) -> None:
        values = {x: np.asarray(given[i]) for x, i in self._sources.items()}
        places = {x: given[i] for x, i in self._homes.items()}
        # Until the last stage fills it, its place serves the others, and so is in the cache.
        idle = [places[x] for x in self._stages[-1].outputs if self._stages[1:]]
        idle = [x for x in idle if not any(np.may_share_memory(x, y) for y in values.values())]

        def place_for(term: Term) -> Array:
            for spares in () if term in places else (finished, idle):
                for position, x in enumerate(spares):
                    if term.fits(x):
                        return spares.pop(position)
            return places[term] if term in places else new_array(term.shape, term.dtype)

        for stage in self._stages:
            arrays = [values[x] for x in stage.inputs]
            finished = [values.pop(x) for x in stage.last_read]
            values.update(zip(stage.outputs, stage.run(arrays, place_for), strict=True))
        for x, place in places.items():
            if values[x] is not place:  # a call that is not a ufunc makes its own array
                place[...] = values[x]
