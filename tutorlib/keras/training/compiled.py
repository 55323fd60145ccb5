"""The losses and metrics given to `compile`, matched up with a model's outputs."""

from collections import Counter
from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import explained
from tutorlib.core.values import Tensor
from tutorlib.keras.backend import size_of
from tutorlib.keras.losses import classes as losses
from tutorlib.keras.losses.base import Loss, LossFunctionWrapper
from tutorlib.keras.metrics import accuracy, names
from tutorlib.keras.metrics.base import Mean, MeanMetricWrapper, Metric
from tutorlib.keras.state import snake_case


def outputs_by_name(y_pred: Any, wired_names: list[str] | None) -> dict[str, Tensor]:
    if isinstance(y_pred, dict):
        return {name: y_pred[name] for name in sorted(y_pred)}
    outputs = nest.flatten(y_pred)
    if not wired_names or len(set(wired_names)) != len(outputs):
        wired_names = [f"output_{i + 1}" for i in range(len(outputs))]
    return dict(zip(wired_names, outputs, strict=True))


def for_each(outputs: dict[str, Tensor], given: Any, argument: str) -> list[Any]:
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


def _answers(outputs: dict[str, Tensor], y: Any) -> list[Any]:
    if y is None:
        words = "'NoneType' object has no attribute 'shape'"
        advice = "The loss needs the right answers: fit(x, y), or a dataset of (x, y) pairs."
        raise AttributeError(explained(words, advice))
    return for_each(outputs, y, "y")


class CompileLoss:
    """The weighted sum of a loss for each output."""

    def __init__(self, loss: Any, loss_weights: Any) -> None:
        self._loss, self._weights = loss, loss_weights
        self._objects: list[Loss | None] = []
        self.metrics: list[Mean] = []  # with several outputs, the loss of each is shown too

    def __call__(self, y: Any, outputs: dict[str, Tensor], sample_weight: Any) -> list[Tensor]:
        if not self._objects:
            self._objects = [_loss(x) for x in for_each(outputs, self._loss, "loss")]
            used = [name for name, x in zip(outputs, self._objects, strict=True) if x is not None]
            self.metrics = [Mean(f"{name}_loss") for name in used] if len(used) > 1 else []
        terms, trackers = [], iter(self.metrics)
        for loss, y_true, y_pred, weights, factor in zip(
            self._objects, _answers(outputs, y), outputs.values(),
            for_each(outputs, sample_weight, "sample_weight"),
            for_each(outputs, self._weights, "loss_weights"), strict=True,
        ):  # fmt: skip
            if loss is not None:
                value = _measured(loss, y_true, y_pred, weights)
                if self.metrics:
                    next(trackers).update_state(value, size_of(y_pred, 0))
                terms.append(value if factor is None else value * factor)
        return terms


def _measured(loss: Loss, y_true: Tensor, y_pred: Tensor, weights: Any) -> Tensor:
    try:
        return loss(y_true, y_pred, weights)
    except ValueError as error:
        if not str(error).startswith("Dimensions must be equal"):
            raise
        words = str(error).splitlines()[0]
        raise ValueError(
            explained(
                f"Error when computing loss for output '{loss.name}'. {words}",
                f"The model gives shape {y_pred.shape}, and y has shape {y_true.shape}. The last",
                "layer needs one unit for each number in an answer: Dense(1) for a single number.",
            )
        ) from None


def _loss(identifier: Any) -> Loss | None:
    found = losses.get(identifier)
    return found if found is None or isinstance(found, Loss) else LossFunctionWrapper(found)


class CompileMetrics(Metric):
    """All the metrics of all the outputs, as one. They are made when the first batch comes."""

    def __init__(self, metrics: Any, weighted_metrics: Any) -> None:
        super().__init__(name="compile_metrics")
        self._given = {"metrics": metrics, "weighted_metrics": weighted_metrics}
        for argument, given in self._given.items():
            if given is not None and not isinstance(given, list | tuple | dict):
                words = f"Expected `{argument}` argument to be a list, tuple, or dict. Received "
                words += f"instead: {argument}={given} of type {type(given)}"
                raise ValueError(explained(words, f"Put it in brackets: {argument}=[{given!r}]."))
        self.metrics: list[Metric] = []
        self._uses: dict[
            str, tuple[Metric, int, bool]
        ] = {}  # by label: its output; is it weighted?
        self.output_names: list[str] | None = None

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        outputs = outputs_by_name(y_pred, self.output_names)
        answers, guesses = _answers(outputs, y_true), list(outputs.values())
        if not self._uses:
            self._build(outputs, answers)
        weights = for_each(outputs, sample_weight, "sample_weight")
        for metric, at, weighted in self._uses.values():
            extra = {"sample_weight": weights[at]} if weighted else {}
            metric.update_state(answers[at], guesses[at], **extra)

    def _build(self, outputs: dict[str, Tensor], answers: list[Any]) -> None:
        uses, seen = {}, Counter[str]()
        for argument, given in self._given.items():
            if not given:
                continue
            alone = len(outputs) == 1 and not isinstance(given, dict)
            groups = [given] if alone else for_each(outputs, given, argument)
            for at, (name, group) in enumerate(zip(outputs, groups, strict=True)):
                for identifier in [] if group is None else nest.flatten(group):
                    metric = _metric(identifier, answers[at], outputs[name])
                    prefix = f"{name}_" if len(outputs) > 1 else ""
                    label = prefix + metric.name
                    if label in uses and argument == "weighted_metrics":
                        label = f"{prefix}weighted_{metric.name}"
                    seen[label] += 1
                    label += f"_{seen[label] - 1}" if seen[label] > 1 else ""
                    uses[label] = metric, at, argument == "weighted_metrics"
        self._uses, self.metrics = uses, [metric for metric, _, _ in uses.values()]

    def result(self) -> dict[str, Tensor]:
        return {label: metric.result() for label, (metric, _, _) in self._uses.items()}

    def reset_state(self) -> None:
        for metric in self.metrics:
            metric.reset_state()


def _metric(identifier: Any, y_true: Tensor, y_pred: Tensor) -> Metric:
    if isinstance(identifier, str) and identifier.lower() in ("accuracy", "acc"):
        # Which accuracy is meant depends on how the labels and the predictions are written.
        if y_pred.dims[-1] == 1:
            return accuracy.BinaryAccuracy(identifier)
        if len(y_true.dims) < len(y_pred.dims) or y_true.dims[-1] == 1:
            return accuracy.SparseCategoricalAccuracy(identifier)
        return accuracy.CategoricalAccuracy(identifier)
    found = names.get(identifier)
    if not isinstance(found, Metric):
        is_loss = isinstance(found, Loss) or found in losses.FUNCTIONS.values()
        name = getattr(found, "name", None) or getattr(found, "__name__", type(found).__name__)
        found = MeanMetricWrapper(found, snake_case(name))
        found._direction = "down" if is_loss else None
    if isinstance(identifier, str):
        found.name = identifier
    return found
