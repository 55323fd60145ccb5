"""One trial, and how an answer fared on it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tutorlib.exercises.method import Conduct
from tutorlib.exercises.running import Result
from tutorlib.exercises.values import Data, leaves


class Case(NamedTuple):
    trial: dict[str, Any]
    result: Result
    problem: str | None

    @property
    def inputs(self) -> dict[str, Data]:
        return self.trial["given"]["inputs"]

    @property
    def model(self) -> Conduct:
        """The solution's conduct. Only the first trial has it, and not in a version 1 release."""
        return self.trial["expected"].get("conduct", {})

    def pairs(self) -> Iterator[tuple[int, Data, Data]]:
        """Each part of the right result, numbered, beside the answer's, if the two line up."""
        if "value" in self.result:
            wanted, yours = parts(self.trial["expected"]), parts(self.result)
            if len(wanted) == len(yours):
                yield from zip(range(len(wanted)), wanted, yours, strict=True)


def parts(result: Result) -> list[Data]:
    everything = [result["value"], *result.get("after", {}).values()]
    return [part for data in everything for part in leaves(data)]


def is_numeric(data: Data) -> bool:
    return data.get("dtype", "string").startswith(("float", "int", "uint", "bool"))
