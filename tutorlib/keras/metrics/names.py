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
_ONLY_LOSSES = "huber", "kld", "KLD", "log_cosh"
_BY_NAME = {name: function for name, function in FUNCTIONS.items() if name not in _ONLY_LOSSES}
_BY_NAME |= _CLASSES | {snake_case(name): cls for name, cls in _CLASSES.items()}
_LACKING = """f1_score F1Score r2_score R2Score f_beta_score FBetaScore binary_io_u BinaryIoU
    pearson_correlation PearsonCorrelation concordance_correlation ConcordanceCorrelation
    categorical_hinge CategoricalHinge log_cosh_error LogCoshError Hinge SquaredHinge KLDivergence
    Poisson mean Mean sum Sum"""


def get(identifier: Any) -> Any:
    """The metric that a name stands for.

    >>> tf.keras.metrics.get("binary_accuracy")
    <BinaryAccuracy name=binary_accuracy>
    """
    return find("metric", identifier, _BY_NAME, _LACKING)
