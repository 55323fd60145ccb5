"""Partial credit, for the parts of a result that are right on every trial."""

from collections.abc import Sequence
from typing import Any

from tutorlib.exercises.compare import difference
from tutorlib.exercises.diagnosis import Case
from tutorlib.exercises.running import Question, Result
from tutorlib.exercises.values import Data


def parts_earned(question: Question, cases: Sequence[Case]) -> float:
    def is_right(key: Any, case: Case) -> bool:
        yours, wanted = part_of(case.result, key), part_of(case.trial["expected"], key)
        return bool(yours and wanted) and not difference(question, wanted or {}, yours or {})

    parts = question.get("parts", ())
    return sum(share for key, share in parts if all(is_right(key, case) for case in cases))


def part_of(result: Result, key: int | str) -> Data | None:
    """An item of a list, an entry of a dict, or what a Variable of that name held afterwards."""
    items = result.get("value", {}).get("items", {})
    parts = dict(enumerate(items)) if isinstance(items, list) else items
    return parts.get(key) or result.get("after", {}).get(key)
