"""The six kinds of exercise, as an author declares them. See docs/writing-a-lesson.md."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple

import numpy as np

from tutorlib.exercises.assume import Assumption
from tutorlib.exercises.draws import Draws
from tutorlib.exercises.method import Rule
from tutorlib.exercises.running import Question, evaluate
from tutorlib.exercises.source import Place
from tutorlib.exercises.values import Data, encode, literal, to_python
from tutorlib.language import phrase, sentences, tr

Given = Callable[[Draws], Mapping[str, Any]]
Bounds = Mapping[str, tuple[float | None, float | None]]

_FORMS = {
    "rank": phrase("Replace the dots with a whole number."),
    "shape": phrase("Replace the dots with a tuple of sizes, such as (7, 9)."),
    "dtype": phrase("Replace the dots with a dtype, such as tf.int16."),
    "value": phrase("Replace the dots with the value, in plain Python."),
}


@dataclass(kw_only=True)
class Exercise:
    """What every kind has. An answer, right or mistaken, is the text of a notebook cell."""

    place: Place
    name: str
    kind: str
    hints: Sequence[str] = ()
    why: str = ""
    title: str = ""
    prompt: str = ""
    points: float = 1
    engine_only: bool = False
    in_graph: bool = False
    self_check: bool = False
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    credits: dict[str, float] = field(default_factory=dict)  # by a mistake's code

    def __post_init__(self) -> None:
        self.title = self.title or self.name.replace("_", " ").capitalize()
        if isinstance(self.hints, str):
            raise TypeError(f"{self.name}: hints is a list of strings")
        if not isinstance(self.points, int | float) or not 0 <= self.points < math.inf:
            raise ValueError(f"{self.name}: points is a number, 0 or more")

    def _add_mistake(self, message: str, code: str, credit: float) -> None:
        if not 0 <= credit < 1:
            raise ValueError(f"{self.name}: credit is a share of the points, from 0 to below 1")
        self.mistakes.append((message, code))
        self.credits = self.credits | {code: credit}  # a borrowed exercise shares the old dict

    def starter_code(self) -> str:
        raise NotImplementedError

    def solution_code(self) -> str:
        raise NotImplementedError

    def mistake_codes(self) -> list[tuple[str, str]]:
        """Each recognised mistake's message, and a cell that makes it."""
        return self.mistakes

    def task(self) -> str:
        """The Markdown shown above the answer cell."""
        return self.prompt

    def question(self) -> Question:
        """All that attempting and judging need to know, and nothing of the answer."""
        return {
            "name": self.name,
            "kind": self.kind,
            "title": self.title,
            "points": self.points,
            "hints": list(self.hints),
            "starter": self.starter_code(),
            "in_graph": self.in_graph,
        }


@dataclass(kw_only=True)
class CodeExercise(Exercise):
    """The learner writes or repairs a function or class, which is tried on generated inputs."""

    given: Given | Sequence[Given] = ()
    trials: int | None = None
    assumes: Sequence[Assumption] = ()
    method: Sequence[Rule] = ()
    observe: Callable[..., Any] | None = None
    parts: Mapping[int | str, float] = field(default_factory=dict)
    bounds: Bounds = field(default_factory=dict)
    match: Literal["usual", "any dtype", "values", "exact"] = "usual"
    tolerance: float = 1e-4
    scaffold: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.match not in ("usual", "any dtype", "values", "exact"):
            raise ValueError(f"{self.name}: match is 'usual', 'any dtype', 'values' or 'exact'")
        if self.trials is not None and self.trials < 1:
            raise ValueError(f"{self.name}: trials is 1 or more")
        if min(self.parts.values(), default=1) <= 0 or sum(self.parts.values()) > 1 + 1e-9:
            raise ValueError(f"{self.name}: parts are shares of the points, adding up to at most 1")
        if not all(isinstance(each, Assumption) for each in self.assumes):
            raise TypeError(f"{self.name}: assumes is a list, such as [assume.positive(...)]")
        if not all(isinstance(rule, dict) for rule in self.method):
            raise TypeError(f"{self.name}: method is a list, such as [method.tape()]")

    def allows(self, inputs: Mapping[str, Data]) -> bool:
        return all(assumption.holds(inputs) for assumption in self.assumes)

    def task(self) -> str:
        notes = {
            phrase("*You may assume:* {rules}"): [assumption.words for assumption in self.assumes],
            phrase("*Method:* {rules}"): [rule["say"] for rule in self.method],
        }
        said = {line: sentences(*dict.fromkeys(words)) for line, words in notes.items()}
        lines = [tr(line, rules=words) for line, words in said.items() if words]
        return "\n\n".join([self.prompt, *lines]).strip()

    def mistake(self, message: str, credit: float = 0) -> Callable[[Any], None]:
        """Decorate a wrong version: an answer that behaves as it does is told `message`."""
        self._add_mistake(message, Place.of_caller().code(self.name), credit)
        return lambda definition: None

    def starter(self, definition: Any) -> None:
        """Decorate the code the learner starts from: broken code, or a scaffold with gaps."""
        self.scaffold = Place.of_caller().code(self.name)

    def starter_code(self) -> str:
        if self.kind == "repair" and not self.scaffold:
            raise TypeError(f"{self.name} needs its broken code, under @{self.name}.starter")
        return self.scaffold or self.place.blank()

    def solution_code(self) -> str:
        return self.place.code(self.name)

    def question(self) -> Question:
        node = self.place.definition
        arguments = node.args.args if isinstance(node, ast.FunctionDef) else []
        secret = {key for key, value in self.place.namespace.items() if isinstance(value, Exercise)}
        return super().question() | {
            "parameters": [argument.arg for argument in arguments],
            "observer": self.observe and self.place.standalone(self.observe, "observe", secret),
            "method": list(self.method),
            "parts": [list(part) for part in self.parts.items()],
            "match": self.match,
            "tolerance": self.tolerance,
        }


@dataclass(kw_only=True)
class Prediction(Exercise):
    """The learner says what some code will give. The code itself supplies the answer."""

    asks: str
    function: Callable[[], Any]
    decimals: int = 2

    def mistake(self, message: str, answer: Any, credit: float = 0) -> None:
        """A learner who predicts `answer` is told `message`."""
        self._add_mistake(message, self._cell(answer), credit)

    def _cell(self, answer: Any) -> str:
        value = to_python(encode(answer))
        text = f"tf.{value}" if self.asks == "dtype" else literal(value, self.decimals + 3)
        return f"{self.name} = {text}"

    def _result(self) -> Any:
        value = self.function()
        if self.asks == "value":
            return value
        if not hasattr(value, "shape"):
            value = np.asarray(value)
        return {"rank": len(value.shape), "shape": value.shape, "dtype": value.dtype}[self.asks]

    def starter_code(self) -> str:
        return f"# {tr(_FORMS[self.asks])}\n{self.name} = ..."

    def solution_code(self) -> str:
        return self._cell(to_python(evaluate(self._result, self.place.namespace, self.in_graph)))

    def task(self) -> str:
        asked = self.prompt or ast.get_docstring(self.place.definition)
        return f"{asked}\n\n```python\n{self.place.body_as_script()}\n```"

    def question(self) -> Question:
        return super().question() | {
            "asks": self.asks,
            "decimals": self.decimals,
            "code": self.place.body_as_script(),
        }


class Option(NamedTuple):
    text: str
    reason: str
    is_right: bool
    credit: float = 0


@dataclass(kw_only=True)
class MultipleChoice(Exercise):
    """The learner picks a letter, and hears the reason for whichever was picked."""

    options: dict[str, Option]

    def __post_init__(self) -> None:
        super().__post_init__()
        reasons = [option.reason for option in self.options.values() if option.is_right]
        if len(reasons) != 1 or len(self.options) < 2:
            raise ValueError(f"{self.name} needs one right(...) option and at least one wrong(...)")
        self.why = self.why or reasons[0]
        self.mistakes = []
        for letter, option in self.options.items():
            if not option.is_right:
                self._add_mistake(option.reason, self._cell(letter), option.credit)

    def _cell(self, letter: str) -> str:
        return f'{self.name} = "{letter}"'

    def starter_code(self) -> str:
        comment = tr("Replace the dots with a letter in quotes.")
        return f"# {comment}\n{self.name} = ..."

    def solution_code(self) -> str:
        return next(self._cell(key) for key, option in self.options.items() if option.is_right)

    def task(self) -> str:
        rows = [f"- **{letter}.** {option.text}" for letter, option in self.options.items()]
        return "\n".join([self.prompt, "", *rows])

    def question(self) -> Question:
        return super().question() | {"letters": list(self.options)}


@dataclass(kw_only=True)
class Written(Exercise):
    """The learner answers in words, and a person marks them against the rubric."""

    model_answer: str = ""
    shows_rubric: bool = False  # in the task; otherwise a release does not have it
    rubric: Mapping[str, float] = field(
        default_factory=dict
    )  # what an answer may do, and its points

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (
            isinstance(self.rubric, Mapping)
            and all(isinstance(points, int | float) for points in self.rubric.values())
        ):
            raise TypeError(f'{self.name}: rubric is a dict, such as {{"Names the cause": 2}}')

    def task(self) -> str:
        if not self.shows_rubric:
            return self.prompt
        rows = [f"| {what} | {points:g} |" for what, points in self.rubric.items()]
        heading = tr("| A good answer | Points |")
        return "\n".join([self.prompt, "", heading, "|:--|--:|", *rows])

    def _cell(self, text: str) -> str:
        return f'{self.name} = r"""\n{text}\n"""'

    def starter_code(self) -> str:
        comment = tr("Write your answer between the two lines of quotes.")
        return f"# {comment}\n{self._cell('')}"

    def solution_code(self) -> str:
        text = self.model_answer or " ".join(self.rubric) or tr("Answers will vary.")
        return self._cell(text.replace('"""', "'''"))


def _code_exercise(kind: str, settings: dict[str, Any]) -> Callable[[Any], CodeExercise]:
    place = Place.of_caller()
    return lambda _: CodeExercise(place=place, name=place.definition.name, kind=kind, **settings)


def exercise(**settings: Any) -> Callable[[Any], CodeExercise]:
    """Write a function: its signature and docstring are the starter, its body the solution."""
    return _code_exercise("function", settings)


def build_graph(**settings: Any) -> Callable[[Any], CodeExercise]:
    """Like `exercise`, but run in a fresh Graph. A Session fetches the tensors it returns."""
    return _code_exercise("graph", settings | {"in_graph": True})


def repair(**settings: Any) -> Callable[[Any], CodeExercise]:
    """Like `exercise`, but the learner starts from the broken code under `@name.starter`."""
    return _code_exercise("repair", settings)


def predict(asks: str, **settings: Any) -> Callable[[Callable[[], Any]], Prediction]:
    """Predict the "rank", "shape", "dtype" or "value" of what the function returns."""
    if asks not in _FORMS:
        raise ValueError(f"predict asks for one of {', '.join(_FORMS)}, not {asks!r}")
    place = Place.of_caller()
    settings |= {"place": place, "name": place.definition.name, "kind": "predict", "asks": asks}
    return lambda function: Prediction(function=function, **settings)


def choice(prompt: str, *options: Option, **settings: Any) -> MultipleChoice:
    """Multiple choice. The options are lettered in the order given."""
    place = Place.of_caller()
    settings |= {"place": place, "name": place.assigned_name(), "kind": "choice", "prompt": prompt}
    return MultipleChoice(options=dict(zip(ascii_uppercase, options, strict=False)), **settings)


def written(prompt: str, **settings: Any) -> Written:
    """A question that is answered in words, and marked with `tutorlib mark`."""
    place = Place.of_caller()
    return Written(
        place=place, name=place.assigned_name(), kind="written", prompt=prompt, **settings
    )


def right(text: str, reason: str) -> Option:
    return Option(text, reason, is_right=True)


def wrong(text: str, reason: str, credit: float = 0) -> Option:
    return Option(text, reason, is_right=False, credit=credit)
