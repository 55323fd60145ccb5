"""A question: a few lines of generated code, whose answer comes from running them."""

import ast
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tutorlib.exercises.drills.answers import FAILS, Form
from tutorlib.language import tr
from tutorlib.views.draw.canvas import Drawable

Shape = tuple[int, ...]
Names = dict[str, Any]


@dataclass(frozen=True)
class Question:
    wording: str
    code: str
    form: Form
    why: str
    reasoned: Any  # where `why` leads, with no engine. Tests hold it equal to the answer.
    picture: Callable[[], Drawable] = field(compare=False)
    given: dict[str, Shape] = field(default_factory=dict)  # tensors known only by their shape
    setup: str = ""  # unseen code that runs first
    observe: Callable[[Names], Any] | None = None  # finds the answer; `_` is the last line
    in_graph: bool = False  # `tf` is tf.compat.v1, with a new default graph and a `session`
    topic: str = ""
    shown: str = field(init=False)  # made at once, so that it is in the language of the wording

    def __post_init__(self) -> None:
        notes = [
            tr("# {name} has shape {shape}", name=name, shape=shape)
            for name, shape in self.given.items()
        ]
        object.__setattr__(self, "shown", "\n".join([*notes, self.code]).strip())

    def answer(self, library: Any = None) -> Any:
        """Run the code, which is ours: nothing that a learner types comes here."""
        from tutorlib import tf
        from tutorlib.engine.modes import sandbox

        library = library or tf
        old = library.compat.v1
        with (
            sandbox(seed=0),
            library.Graph().as_default() if self.in_graph else nullcontext(),
            old.Session() if self.in_graph else nullcontext() as session,
        ):
            names = {"tf": old if self.in_graph else library, "np": np, "session": session}
            names |= {name: library.zeros(shape) for name, shape in self.given.items()}
            try:
                result = run(f"{self.setup}\n{self.code}", names)
                result = self.observe(names | {"_": result}) if self.observe else result
            except (library.errors.OpError, TypeError, ValueError):
                if not self.form.may_fail:
                    raise
                return FAILS
            return self.form.of(result)


def run(code: str, names: Names) -> Any:
    """Run code as a notebook's cell does, and return the value of its last line, if it has one."""
    *steps, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        steps.append(last)
    exec(compile(ast.Module(steps, []), "<drill>", "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "<drill>", "eval"), names)
    return None
