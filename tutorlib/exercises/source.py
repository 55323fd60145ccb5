"""The text of what an author wrote: it becomes starters, solutions and observers."""

import ast
import hashlib
import linecache
import re
import symtable
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from tutorlib.language import tr
from tutorlib.language.wrapping import CELL_COLUMNS, columns, unwrapped, wrap

Definition = ast.FunctionDef | ast.ClassDef


def run(code: str, namespace: dict[str, Any], label: str) -> dict[str, Any]:
    """Run code as a notebook cell would, so that tracebacks and tf.function can find its text."""
    exec(_compiled(code, label), namespace)
    return namespace


@lru_cache(maxsize=64)
def _compiled(code: str, label: str) -> CodeType:
    filename = f"<{label} {hashlib.sha256(code.encode('utf-8')).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(code), None, (code + "\n").splitlines(True), filename)
    return compile(code, filename, "exec")


@lru_cache(maxsize=8)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)


def _spans(node: ast.expr | ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _start(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _narrowed(docstring: re.Match[str]) -> str:
    """A docstring wrapped to fit a notebook cell. Lists and examples keep their own lines."""
    if max(map(columns, docstring[0].split("\n"))) <= CELL_COLUMNS:
        return docstring[0]
    indent, blocks = docstring[1], []
    for block in f'{indent}"""{docstring[2]}'.split("\n\n"):
        lines = block.split("\n")
        is_prose = not any(re.match(rf"{indent}( |[-*>]|\d\.)", line) for line in lines)
        for line in [indent + unwrapped(block)] if is_prose else lines:
            margin = line[: len(line) - len(line.lstrip())]
            blocks += wrap(line, CELL_COLUMNS, margin, margin + "  " * (not is_prose))
        blocks.append("")
    return "\n".join(blocks) + f'{indent}"""'


@dataclass(frozen=True)
class Place:
    """The line of an exercises file from which a declaration was called."""

    text: str
    line: int
    namespace: dict[str, Any]

    @classmethod
    def of_caller(cls) -> "Place":
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame = frame.f_back
        text = "".join(linecache.getlines(frame.f_code.co_filename))
        return cls(text, frame.f_lineno, frame.f_globals)

    def lines(self, first: int, last: int | None) -> str:
        return textwrap.dedent("\n".join(self.text.split("\n")[first - 1 : last]))

    def assigned_name(self) -> str:
        for node in _parse(self.text).body:
            if isinstance(node, ast.Assign) and _spans(node, self.line):
                return ast.unparse(node.targets[0])
        raise TypeError("give the exercise a name by assigning it: my_name = choice(...)")

    @property
    def definition(self) -> Definition:
        for node in _parse(self.text).body:
            if isinstance(node, Definition) and _start(node) <= self.line <= node.lineno:
                return node
        raise TypeError("use this as the first decorator of a top-level function or class")

    def _code_until(self, last: int | None) -> str:
        first = (self.definition.decorator_list[0].end_lineno or 0) + 1
        return re.sub(r'(?ms)^( +)"""(.*?)\s*"""$', _narrowed, self.lines(first, last))

    def code(self, name: str) -> str:
        """The definition below the decorator, called `name`."""
        code = self._code_until(self.definition.end_lineno)
        return re.sub(r"(?m)^(def|class) \w+", rf"\1 {name}", code, count=1)

    def _after_docstring(self) -> int:
        if ast.get_docstring(self.definition) is None:
            raise TypeError(f"{self.definition.name} needs a docstring that states the task")
        return (self.definition.body[0].end_lineno or 0) + 1

    def blank(self) -> str:
        """The signature and docstring, with the body left to the learner."""
        body = "..." if isinstance(self.definition, ast.ClassDef) else "return ..."
        signature = self._code_until(self._after_docstring() - 1)
        return f"{signature}\n    {body}  # {tr('your code here')}"

    def body_as_script(self) -> str:
        """The function's statements, with the final `return` turned into a bare expression."""
        code = self.lines(self._after_docstring(), self.definition.end_lineno).strip("\n")
        return re.sub(r"(?m)^( *)return (?![\s\S]*^ *return )", r"\1", code)

    def standalone(self, function: Callable[..., Any], name: str, secret: set[str]) -> str:
        """Code that defines `function` as `name`, with the imports and helpers it needs."""
        tree = _parse(self.text)
        needed: list[ast.stmt] = []
        if function.__name__ == "<lambda>":
            root: ast.expr = self._lambda(function)
        else:
            root = ast.Name(function.__name__, ast.Load())
        wanted = _free_names(ast.Expr(root))
        while wanted:
            needs = wanted.pop()
            if needs in secret:
                raise TypeError(f"`observe` may not use {needs}: that would give away a solution")
            for node in tree.body:
                if node not in needed and needs in _bound_names(node):
                    needed.append(node)
                    wanted |= _free_names(node)
        parts = [ast.unparse(node) for node in tree.body if node in needed]
        return "\n".join([*parts, f"{name} = {ast.unparse(root)}"])

    def _lambda(self, function: Callable[..., Any]) -> ast.Lambda:
        code = function.__code__
        for node in ast.walk(_parse(self.text)):
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
                names = tuple(argument.arg for argument in node.args.args)
                if names == code.co_varnames[: code.co_argcount]:
                    return node
        raise TypeError("`observe` must be written in the same file as its exercise")


def _free_names(node: ast.stmt) -> set[str]:
    """The module-level names that a statement reads."""
    names, tables = set(), [symtable.symtable(ast.unparse(node), "<exercises>", "exec")]
    for table in tables:
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return names


def _bound_names(node: ast.stmt) -> set[str]:
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.split(".")[0] for alias in node.names}
    targets = getattr(node, "targets", [getattr(node, "target", ast.Pass())])
    return {
        part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)
    }
