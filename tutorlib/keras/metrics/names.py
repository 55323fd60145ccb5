"""The names by which `compile` knows the metrics."""

from typing import Any

from tutorlib.keras.lookup import find
from tutorlib.keras.losses.classes import FUNCTIONS
from tutorlib.keras.metrics import accuracy, confusion, errors
from tutorlib.keras.metrics.base import Metric
from tutorlib.keras.state import snake_case

_CLASSES = {
    name: value
    for module in (accuracy, confusion, errors)
    for name, value in vars(module).items()
    if isinstance(value, type) and issubclass(value, Metric) and value.__module__ == module.__name__
    if not name.startswith("_")
}
_BY_NAME = FUNCTIONS | _CLASSES | {snake_case(name): cls for name, cls in _CLASSES.items()}
_LACKING = "f1_score F1Score r2_score R2Score fbeta_score mean_io_u pearson_correlation"


def get(identifier: Any) -> Any:
    """The metric that a name stands for.

    >>> tf.keras.metrics.get("binary_accuracy")
    <BinaryAccuracy name=binary_accuracy>
    """
    return None if identifier is None else find("metric", identifier, _BY_NAME, _LACKING)
