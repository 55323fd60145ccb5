"""Weigh what a tape saw: which causes of a None it proves, and which it only leaves open."""

from typing import Any

from tutorlib.core.context import switched_to
from tutorlib.core.dtypes import DType
from tutorlib.core.values import TensorBase
from tutorlib.engine.backprop import backpropagate
from tutorlib.engine.gradients.clues import GRADIENT
from tutorlib.engine.gradients.ends import starting_gradients
from tutorlib.engine.modes import sandbox
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.variable import Variable
from tutorlib.engine.why_none import wording
from tutorlib.engine.why_none.history import Event, History
from tutorlib.engine.why_none.round_trips import Fit, best_round_trip, entry_of
from tutorlib.engine.why_none.wording import Cause
from tutorlib.ops.convert import Cast
from tutorlib.ops.state import VarHandleOp

_MOST_BREAKS = 3

Findings = tuple[list[Cause], list[Cause]]  # what is proved; what may be, most likely first


def find_causes(tape: GradientTape, targets: list[Any], source: Any) -> Findings:
    if not targets or any(y is None for y in targets):
        return [wording.NO_TARGET], []
    for y in targets:
        if not isinstance(y, TensorBase):
            return [wording.plain_target(y)], []
    if not isinstance(source, TensorBase):
        return [wording.plain_source(source)], []
    return Route(History(tape), targets, source).findings()


class Route:
    """The way from one source to the targets. The sets hold ids."""

    def __init__(self, history: History, targets: list[Any], source: Any) -> None:
        self.history, self.targets, self.source = history, targets, source
        self.tape, self.clues = history.tape, history.clues
        self.start, self.ends = history.known_as(source), list(map(history.known_as, targets))
        self.end_ids = set(map(id, self.ends))
        self.live = history.live(id(self.start))
        # Between the source and a live tensor nothing needs mending, whatever else went into it.
        self.behind = history.behind(history.with_writes(self.end_ids), up_to=self.live)
        self.is_used = bool(self.behind & self.live)
        # Nobody means to ask for the gradient of a target that the tape takes for a constant.
        self.all_constant = self.behind.isdisjoint(self.tape._followed)

        # For a second derivative: what the first walk back added to the steps it walked over.
        self.walked: set[int] = set()
        for walked_from, gradients in self.clues.walks:
            made = history.behind(self.behind.intersection(map(id, gradients)))
            self.walked |= made - history.behind(map(id, walked_from))

        # What the target rests on that ops computed, but out of the tape's sight.
        taken_here = {id(g) for _, gradients in self.clues.walks for g in gradients}
        self.unseen = [
            x
            for x in history.floats(self.behind - taken_here - self.live, *self.ends)
            if id(x) not in history.makers and self._is_computed(x)
        ]

    def findings(self) -> Findings:
        if not self.is_used:
            if self.end_ids & self.history.behind([id(self.start)]):
                return [wording.SWAPPED], []
            if all(isinstance(y, Variable) for y in self.targets):
                return [wording.VARIABLE_TARGET], []
        if not self.source.dtype.differentiable:
            return [wording.source_dtype(self.source.dtype)], []
        if id(self.start) in self.tape._followed or id(self.start) in self.end_ids:
            if self.live & self.end_ids:
                return [self._walk_back()], []
        elif unwatched := self._unwatched():
            return [unwatched], []
        if breaks := list(filter(self._breaks_at, self.history.events)):
            return self._seen(breaks)
        if not any(y.dtype.differentiable for y in self.targets):
            return [wording.target_dtype(self.targets[0].dtype)], []
        suspects = self._suspects()
        return ([], suspects) if suspects[1:] else (suspects, [])

    def _is_computed(self, x: Any) -> bool:
        return not isinstance(x, Variable) and entry_of(self.history, x) is None

    def _unwatched(self) -> Cause | None:
        """Why the tape did not follow the source, unless it is plain that it had no need to."""
        if isinstance(self.source, Variable):
            if not self.tape._watches_variables:
                return wording.NOT_WATCHING
            return wording.FROZEN if self.is_used or not self.source.trainable else None
        if not self._is_computed(self.source):
            return wording.UNWATCHED
        return wording.UNWATCHED_RESULT if self.is_used or not self.clues.complete else None

    # Breaks that the tape saw

    def _breaks_at(self, event: Event) -> bool:
        lost = (event.gives & self.behind) - self.live - self.walked
        return bool(lost and event.needs & self.live)

    def _seen(self, breaks: list[Event]) -> Findings:
        cuts = [event for event in breaks if not self._only_picks(event)]
        proved = list(dict.fromkeys(map(self._break, cuts or breaks[:1])))[:_MOST_BREAKS]
        fit, trip = self._round_trip()
        if fit is Fit.CERTAIN:
            return [*proved, trip] if cuts else [trip], []
        if not cuts and fit is Fit.LIKELY:
            return [], [trip, *proved, *self._out_of_sight()]
        if not cuts and self.unseen:
            return [], [*proved, *self._out_of_sight()]
        return proved, []

    def _break(self, event: Event) -> Cause:
        if event.writes:
            return wording.NEW_VARIABLE if event.step.op is VarHandleOp else wording.ASSIGNED
        if not event.recorded:
            return wording.WATCHED_LATE
        return wording.broken_at(event, self._lost_dtype(event))

    def _lost_dtype(self, event: Event) -> DType:
        outputs = event.step.outputs
        return next(y.dtype for y in outputs if id(y) in self.behind and id(y) not in self.live)

    def _only_picks(self, event: Event) -> bool:
        """A comparison or an argmax often just picks among values, which have their own route."""
        if event.writes or not event.recorded or event.step.op is Cast:
            return False
        return not self._lost_dtype(event).differentiable

    def _walk_back(self) -> Cause:
        """Every step on a route has a rule. Only running them shows whether one gives None."""
        tensors = [self.start, *(y for step in self.tape.steps for y in step.outputs)]
        tensors = [x for x in tensors if id(x) in self.live]
        with sandbox(), switched_to(self._scratch_mode()):
            seeds = starting_gradients(self.targets, None, self.history.known_as)
            gradients = backpropagate(self.tape.steps, seeds, tensors)
        if gradients[0] is not None:
            return wording.NOT_BROKEN
        reached = {id(x) for x, found in zip(tensors, gradients, strict=True) if found is not None}
        return wording.rule_gave_none(next(e for e in self.history.events if e.gives & reached))

    def _scratch_mode(self) -> Any:
        """Somewhere to compute that adds no node to the learner's graph."""
        if self.tape._mode.eager:
            return self.tape._mode
        with switched_to(self.tape._mode):
            return FuncGraph("why_none")

    # Breaks that it could not see

    def _suspects(self) -> list[Cause]:
        outside = self._out_of_sight()
        if any(id(x) in self.end_ids for x in self.unseen):
            return outside
        fit, trip = self._round_trip()
        if fit is Fit.CERTAIN:
            return [trip]
        if self.walked:
            unused = wording.CONSTANT_SLOPE
        else:
            unused = wording.UNUSED_RESULT if self._is_computed(self.source) else wording.UNUSED
        # What was computed from the source tends to have its shape, or to be a total. Data has not.
        alike = any(x.dims in (self.source.dims, ()) for x in self.unseen)
        leads = alike or self.clues.paused or self.all_constant
        outside = [cause for cause in outside if cause is not wording.UNUSED]
        causes = [*outside, unused] if leads else [unused, *outside]
        return [trip, *causes] if fit is Fit.LIKELY else causes + [trip] * (fit is Fit.POSSIBLE)

    def _round_trip(self) -> tuple[Fit, Cause]:
        ingredients = self.history.floats(self.behind - self.walked, *self.ends)
        fit, leaver = best_round_trip(self.history, self.start, self.live, ingredients)
        if self.all_constant and not (self.unseen or self.walked):
            fit = max(fit, Fit.LIKELY)
        return fit, wording.left_tensorflow(self.history.makers.get(id(leaver)))

    def _out_of_sight(self) -> list[Cause]:
        """Where the tensors that the tape did not see being computed can have come from."""
        if not self.unseen:
            return []
        if any(getattr(x, "_origin", None) is GRADIENT for x in self.unseen):
            outside = wording.GRADIENT_OUTSIDE
        elif any(id(x) in self.end_ids for x in self.unseen):
            outside = wording.TARGET_OUTSIDE
        else:
            outside = wording.PART_OUTSIDE
        causes = [wording.PAUSED] * self.clues.paused + [wording.RESET] * self.clues.reset
        causes.append(outside)
        if not self.clues.complete:  # a step that the tape let pass may be missing from its clues
            by_hand = not (isinstance(self.source, Variable) and self.tape._watches_variables)
            causes += [wording.WATCHED_LATE] * by_hand + [wording.UNUSED]
        return causes
