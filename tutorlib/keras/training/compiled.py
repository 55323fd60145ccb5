"""The losses and metrics given to `compile`, matched up with a model's outputs."""

from collections import Counter
from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import explained, failure, introduced
from tutorlib.core.values import Tensor
from tutorlib.keras.losses import classes as losses
from tutorlib.keras.losses import functions
from tutorlib.keras.losses.base import Loss, LossFunctionWrapper
from tutorlib.keras.metrics import names
from tutorlib.keras.metrics.base import Mean, MeanMetricWrapper, Metric
from tutorlib.keras.state import snake_case

Outputs = dict[str | int, Tensor]  # an output that has no name goes by its position


def _by_name(y_pred: Any, wired_names: list[str] | None) -> Outputs:
    if isinstance(y_pred, dict):
        return {name: y_pred[name] for name in sorted(y_pred)}
    outputs = nest.flatten(y_pred)
    if wired_names and len(set(wired_names)) == len(outputs):
        return dict(zip(wired_names, outputs, strict=True))
    return dict(enumerate(outputs))


def _for_each(outputs: Outputs, given: Any, argument: str) -> list[Any]:
    """One of something for each output: from a dictionary, from a list, or the same for all."""
    if isinstance(given, dict):
        for key in given.keys() - outputs.keys():
            raise ValueError(
                f"In the dict argument `{argument}`, key '{key}' does not correspond to any model "
                f"output. The outputs are: {list(outputs)}"
            )
        return [given.get(name) for name in outputs]
    if not isinstance(given, list | tuple):
        return [given] * len(outputs)
    if len(given) != len(outputs):
        raise ValueError(
            f"For a model with {len(outputs)} output(s), when providing the `{argument}` argument "
            f"as a list, it should have as many entries as there are outputs, not {len(given)}."
        )
    return list(given)


def _answers(outputs: Outputs, y: Any) -> list[Any]:
    if y is None:
        words = "'NoneType' object has no attribute 'shape'"
        advice = "The loss needs the right answers: fit(x, y), or a dataset of (x, y) pairs."
        raise failure(AttributeError, words, advice)
    return _for_each(outputs, y, "y")


def _kind_of_labels(y_true: Tensor, y_pred: Tensor) -> str:
    """What "accuracy" and "crossentropy" mean depends on how the labels are written."""
    if y_pred.dims[-1] == 1:
        return "binary"
    is_sparse = len(y_true.dims) < len(y_pred.dims) or y_true.dims[-1] == 1
    return "sparse_categorical" if is_sparse else "categorical"


class CompileLoss:
    """The weighted sum of a loss for each output."""

    def __init__(self, loss: Any, loss_weights: Any, output_names: list[str] | None) -> None:
        self._loss, self._weights, self._output_names = loss, loss_weights, output_names
        self._uses: list[tuple[int, str, Loss]] = []  # which output, its name, and its loss
        self.metrics: list[Mean] = []  # with several outputs, the loss of each is shown too

    def __call__(self, y: Any, y_pred: Any, sample_weight: Any) -> list[Tensor]:
        outputs = _by_name(y_pred, self._output_names)
        answers, guesses = _answers(outputs, y), list(outputs.values())
        if not self._uses:
            self._build(outputs, answers, isinstance(y_pred, dict))
        weights = _for_each(outputs, sample_weight, "sample_weight")
        factors, terms = _for_each(outputs, self._weights, "loss_weights"), []
        for position, (at, name, loss) in enumerate(self._uses):
            value = _measured(name, loss, answers[at], guesses[at], weights[at])
            if self.metrics:  # in Keras too, a batch whose size the trace leaves open counts as 1
                self.metrics[position].update_state(value, guesses[at].dims[0])
            terms.append(value if factors[at] is None else value * factors[at])
        return terms

    def _build(self, outputs: Outputs, answers: list[Any], may_skip: bool) -> None:
        if isinstance(self._loss, dict) and not may_skip and self._loss.keys() < outputs.keys():
            words = f"Expected keys {list(outputs)} in loss dict, but found loss.keys()="
            raise failure(ValueError, f"{words}{list(self._loss)}", "For no loss, give None.")
        uses, given = [], _for_each(outputs, self._loss, "loss")
        for at, (name, y_pred) in enumerate(outputs.items()):
            if given[at] is not None:
                loss = _loss(given[at], answers[at], y_pred)
                uses.append((at, name if isinstance(name, str) else loss.name, loss))
        self._uses = uses
        self.metrics = [Mean(f"{name}_loss") for _, name, _ in uses] if len(uses) > 1 else []


def _measured(name: str, loss: Loss, y_true: Tensor, y_pred: Tensor, weights: Any) -> Tensor:
    try:
        return loss(y_true, y_pred, weights)
    except ValueError as error:
        opening = (
            f"Error when computing loss for output '{name}'. Received target shape {y_true.dims} "
            f"and prediction shape {y_pred.dims}.\n"
        )
        words = introduced(opening, error)
        compares_numbers = getattr(loss, "fn", loss).__module__ == functions.__name__
        if compares_numbers and y_true.dims[1:] != y_pred.dims[1:]:
            words = explained(
                words.words,  # without the advice on broadcasting
                "The last layer needs one unit for each number in an answer:\n"
                "Dense(1) for a single number.",
            )
        raise ValueError(words).with_traceback(error.__traceback__) from None


def _loss(identifier: Any, y_true: Tensor, y_pred: Tensor) -> Loss:
    name = identifier if isinstance(identifier, str) else None
    if name and name.lower() in ("crossentropy", "ce"):
        identifier = f"{_kind_of_labels(y_true, y_pred)}_crossentropy"
    found = losses.get(identifier)
    return found if isinstance(found, Loss) else LossFunctionWrapper(found, name=name)


class CompileMetrics(Metric):
    """All the metrics of all the outputs, as one. They are made when the first batch comes."""

    def __init__(self, metrics: Any, weighted_metrics: Any, output_names: Any) -> None:
        super().__init__(name="compile_metrics")
        self._given = {"metrics": metrics, "weighted_metrics": weighted_metrics}
        for argument, given in self._given.items():
            if given is not None and not isinstance(given, list | tuple | dict):
                words = f"Expected `{argument}` argument to be a list, tuple, or dict. Received "
                words += f"instead: {argument}={given} of type {type(given)}"
                raise failure(ValueError, words, f"Put it in brackets: {argument}=[{given!r}].")
        self.metrics: list[Metric] = []
        # By label: the metric, which output it measures, and whether it is weighted.
        self._uses: dict[str, tuple[Metric, int, bool]] = {}
        self._output_names, self.built = output_names, False

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        outputs = _by_name(y_pred, self._output_names)
        answers, guesses = _answers(outputs, y_true), list(outputs.values())
        if not self.built:
            self._build(outputs, answers)
        weights = _for_each(outputs, sample_weight, "sample_weight")
        for metric, at, weighted in self._uses.values():
            extra = {"sample_weight": weights[at]} if weighted else {}
            metric.update_state(answers[at], guesses[at], **extra)

    def _build(self, outputs: Outputs, answers: list[Any]) -> None:
        uses, seen = {}, Counter[str]()
        for argument, given in self._given.items():
            if not given:
                continue
            groups = [given] if len(outputs) == 1 else _for_each(outputs, given, argument)
            for at, (name, group) in enumerate(zip(outputs, groups, strict=True)):
                for identifier in [] if group is None else nest.flatten(group):
                    metric = _metric(identifier, answers[at], outputs[name])
                    prefix = f"{name}_" if len(outputs) > 1 and isinstance(name, str) else ""
                    label = prefix + metric.name
                    if label in uses and argument == "weighted_metrics":
                        label = f"{prefix}weighted_{metric.name}"
                    seen[label] += 1
                    label += f"_{seen[label] - 1}" if seen[label] > 1 else ""
                    uses[label] = metric, at, argument == "weighted_metrics"
        self._uses, self.metrics = uses, [metric for metric, _, _ in uses.values()]
        self.built = True

    def result(self) -> dict[str, Tensor]:
        if not self.built:
            words = "Cannot get result() since the metric has not yet been built."
            raise failure(ValueError, words, "No batch has reached `compute_metrics` so far.")
        return {label: metric.result() for label, (metric, _, _) in self._uses.items()}

    def reset_state(self) -> None:
        for metric in self.metrics:
            metric.reset_state()


def _metric(identifier: Any, y_true: Tensor, y_pred: Tensor) -> Metric:
    is_vague = isinstance(identifier, str) and identifier.lower() in ("accuracy", "acc")
    found = names.get(f"{_kind_of_labels(y_true, y_pred)}_accuracy" if is_vague else identifier)
    if not isinstance(found, Metric):
        is_loss = isinstance(found, Loss) or found in losses.FUNCTIONS.values()
        name = getattr(found, "name", None) or getattr(found, "__name__", type(found).__name__)
        found = MeanMetricWrapper(found, snake_case(name))
        found._direction = "down" if is_loss else None
    if isinstance(identifier, str):
        found.name = identifier
    return found
