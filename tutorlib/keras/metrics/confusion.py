"""Metrics for yes-or-no answers, from four counts: true and false positives and negatives."""

from typing import Any

import numpy as np

from tutorlib.core import dtypes
from tutorlib.core.errors import unsupported
from tutorlib.core.values import Tensor, TensorLike
from tutorlib.keras.backend import EPSILON, same_rank, to_tensor
from tutorlib.keras.lookup import refuse
from tutorlib.keras.metrics.base import Metric, lined_up
from tutorlib.keras.variable import add_to
from tutorlib.ops.names import primitives as ops

# For each count: was the prediction yes, and was the label?
_CASES = {
    "true_positives": (True, True),
    "true_negatives": (False, False),
    "false_positives": (True, False),
    "false_negatives": (False, True),
}


class _Counts(Metric):
    """Some of the four counts, at each of some thresholds."""

    _counted: tuple[str, ...]
    class_id: int | None = None
    _margin = 0.0  # how far outside 0 to 1 a threshold may be

    def __init__(self, thresholds: Any = None, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(dtype, name)
        self.init_thresholds = thresholds
        self.thresholds = np.atleast_1d(0.5 if thresholds is None else thresholds).tolist()
        if wrong := [x for x in self.thresholds if not -self._margin <= x <= 1 + self._margin]:
            raise ValueError(f"Threshold values must be in [0, 1]. Received: {wrong}")
        for case in self._counted:
            setattr(self, case, self.add_variable((len(self.thresholds),), "zeros", name=case))

    def update_state(
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike | None = None
    ) -> None:
        y_true, y_pred = same_rank(to_tensor(y_true, "float32"), to_tensor(y_pred, "float32"))
        weights = ops.ones_like(y_pred)
        if sample_weight is not None:
            weights = weights * lined_up(sample_weight, y_pred)
        if self.class_id is not None:
            y_true, y_pred, weights = (x[..., self.class_id] for x in (y_true, y_pred, weights))
        yes = weights * ops.cast(ops.not_equal(y_true, 0), dtypes.float32)
        labels = {True: ops.reshape(yes, (-1, 1)), False: ops.reshape(weights - yes, (-1, 1))}
        above = ops.cast(self._passed(ops.reshape(y_pred, (-1, 1))), dtypes.float32)
        for case in self._counted:
            said, label = _CASES[case]
            found = (above if said else 1 - above) * labels[label]
            add_to(getattr(self, case), ops.reduce_sum(found, 0))

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        return config | {"thresholds": self.init_thresholds} if "thresholds" in config else config

    def _passed(self, scores: Tensor) -> Tensor:
        """With even thresholds from 0 to 1, Keras clips each score, and puts it in a bucket."""
        last = len(self.thresholds) - 1
        even = np.allclose(self.thresholds, np.linspace(0, 1, last + 1), atol=EPSILON)
        if not self._margin and (last < 2 or not even):
            return scores > self.thresholds
        lowest = -1 if self._margin else 0
        return ops.clip_by_value(scores, 0, 1) * last > [lowest, *range(1, last + 1)]

    def _share(self, case: str, other: str | None = None) -> Tensor:
        """One count, or its share of two."""
        count = ops.convert_to_tensor(getattr(self, case))
        return count if other is None else ops.divide_no_nan(count, count + getattr(self, other))

    def result(self) -> Tensor:
        values = self._share(*self._counted)
        return values[0] if len(self.thresholds) == 1 else values


def _counter(case: str) -> type[_Counts]:
    """The metric that gives just one of the four counts."""
    name, (said, label) = case.title().replace("_", ""), _CASES[case]
    how, answer = "rightly" if said == label else "wrongly", "yes" if said else "no"
    example = f">>> tf.keras.metrics.{name}()([{label:d}], [{0.9 if said else 0.1}]).numpy()"
    help = f"How many predictions {how} said {answer}.\n\n{example}\nnp.float32(1.0)"
    return type(name, (_Counts,), {"__doc__": help, "_counted": (case,)})


TruePositives, TrueNegatives, FalsePositives, FalseNegatives = map(_counter, _CASES)


class _Share(_Counts):
    _direction = "up"

    def __init__(
        self,
        thresholds: Any = None,
        top_k: int | None = None,
        class_id: int | None = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        refuse(type(self).__name__, top_k=top_k)
        super().__init__(thresholds, name, dtype)
        self.class_id = class_id


class Precision(_Share):
    """Of the predictions that said yes, the share that were right.

    >>> tf.keras.metrics.Precision()([1, 0], [0.9, 0.9]).numpy()
    np.float32(0.5)
    """

    _counted = "true_positives", "false_positives"


class Recall(_Share):
    """Of the labels that are yes, the share that were found.

    >>> tf.keras.metrics.Recall()([1, 1], [0.9, 0.1]).numpy()
    np.float32(0.5)
    """

    _counted = "true_positives", "false_negatives"


class AUC(_Counts):
    """The area under the ROC curve: the chance that a yes gets a higher score than a no.

    >>> tf.keras.metrics.AUC()([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).numpy()
    np.float32(0.75)
    """

    _direction = "up"
    _counted = tuple(_CASES)
    _margin = EPSILON

    def __init__(
        self,
        num_thresholds: int = 200,
        curve: str = "ROC",
        *,
        name: str | None = None,
        dtype: Any = None,
        from_logits: bool = False,
        **others: Any,
    ) -> None:
        refuse("AUC", **others)
        if curve.upper() != "ROC":
            raise unsupported(f"the AUC of the {curve} curve")
        inner = np.arange(1, num_thresholds - 1) / (num_thresholds - 1)
        super().__init__([-EPSILON, *inner, 1 + EPSILON], name, dtype)
        self.num_thresholds, self.from_logits = num_thresholds, from_logits

    def update_state(
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike | None = None
    ) -> None:
        y_pred = ops.sigmoid(to_tensor(y_pred, "float32")) if self.from_logits else y_pred
        super().update_state(y_true, y_pred, sample_weight)

    def result(self) -> Tensor:
        found = self._share("true_positives", "false_negatives")
        false = self._share("false_positives", "true_negatives")
        return ops.reduce_sum((false[:-1] - false[1:]) * (found[:-1] + found[1:]) / 2)
