"""The names in an answer's code. They explain a failure, and never decide a verdict."""

import dis
import inspect
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

from tutorlib.exercises.method import Conduct


class Reading:
    def __init__(self, answer: Any, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self.functions = _functions_in(answer)
        self.has_tf_function = False
        self.words: set[str] = set()
        self._take_in(answer, set())

    def _take_in(self, value: Any, seen: set[int]) -> None:
        """Gather the words of a function, and of the notebook's helpers that it uses."""
        self.has_tf_function |= hasattr(type(value), "get_concrete_function")
        for function in _functions_in(value):
            if function.__globals__ is self.namespace and id(function) not in seen:
                seen.add(id(function))
                for code in _nested(function.__code__):
                    keywords = [c for c in code.co_consts if isinstance(c, tuple)]
                    self.words |= {*code.co_names, *(str(word) for c in keywords for word in c)}
                    for name in self.namespace.keys() & code.co_names:
                        self._take_in(self.namespace[name], seen)

    def report(self, own_constants: Collection[str]) -> Conduct:
        codes = [function.__code__ for function in self.functions]
        # A list or dict beside the answer is no constant: it remembers the calls before.
        changing = list | dict | set
        constants = {n for n in own_constants if not isinstance(self.namespace.get(n), changing)}
        read = _globals_read([part for code in codes for part in _nested(code)])
        found = {name: self.namespace[name] for name in sorted(read & self.namespace.keys())}
        found = {name: value for name, value in found.items() if name not in constants}
        tools = {name for name, value in found.items() if isinstance(value, ModuleType | type)}
        helpers = [
            name for name, value in found.items() if _functions_in(value) and name not in tools
        ]
        return {
            "words": sorted(self.words),
            "notebook variables": [name for name in found if name not in {*tools, *helpers}],
            "notebook functions": [name for name in helpers if self._reads_data(found[name])],
            "unused": [name for code in codes[:1] for name in _unused(code)] * (len(codes) == 1),
            "returns": len(codes) != 1 or _returns_something(codes[0]),
        }

    def _reads_data(self, helper: Any) -> bool:
        """Whether it brings in the notebook's variables. One that does not is only a tool."""
        codes = [code for function in _functions_in(helper) for code in _nested(function.__code__)]
        values = [self.namespace[name] for name in _globals_read(codes) & self.namespace.keys()]
        return any(not (isinstance(v, ModuleType | type) or _functions_in(v)) for v in values)


def _functions_in(value: Any) -> list[FunctionType]:
    """The Python function behind a decorated one, or a class's methods."""
    if isinstance(value, type):
        return [member for member in vars(value).values() if isinstance(member, FunctionType)]
    if hasattr(type(value), "get_concrete_function"):
        value = value.python_function
    value = inspect.unwrap(value) if isinstance(value, FunctionType) else value
    return [value] if isinstance(value, FunctionType) else []


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _steps(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


def _globals_read(codes: Collection[CodeType]) -> set[str]:
    return {step.argval for code in codes for step in _steps(code) if step.opname == "LOAD_GLOBAL"}


def _unused(code: CodeType) -> list[str]:
    """The parameters that the code never reads."""
    loads = [step.argval for step in _steps(code) if "LOAD_FAST" in step.opname]
    read = {name for names in loads for name in (names if isinstance(names, tuple) else [names])}
    return [
        name
        for name in code.co_varnames[: code.co_argcount]
        if name not in {*read, *code.co_cellvars}
    ]


def _returns_something(code: CodeType) -> bool:
    def is_none(step: dis.Instruction) -> bool:
        return step.opname.endswith("_CONST") and step.argval is None

    return any(
        step.opname.startswith("RETURN_")
        and not is_none(step if "CONST" in step.opname else before)
        for before, step in pairwise(_steps(code))
    )
