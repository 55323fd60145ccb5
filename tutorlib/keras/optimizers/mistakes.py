"""What an optimizer says when it is used wrongly."""

from typing import Any

from tutorlib.core.errors import failure
from tutorlib.keras.lookup import warn
from tutorlib.language import phrase, tr

OLD_NAMES = {
    "lr": phrase("Keras 3 spells it learning_rate."),
    "get_weights": phrase("Keras 3 lists an optimizer's state in optimizer.variables."),
    "minimize": phrase(
        "Keras 3 has no minimize. Compute the loss inside `with tf.GradientTape() as tape:`, then"
        "\noptimizer.apply_gradients(zip(tape.gradient(loss, variables), variables))."
    ),
}


def name_of(variable: Any) -> str:
    return vars(variable).get("path") or variable.name


def check_arguments(learning_rate: Any, others: dict[str, Any]) -> None:
    if others.pop("decay", None) is not None:
        warn(
            "Argument `decay` is no longer supported and will be ignored. To make the learning "
            "rate fall, pass one of keras.optimizers.schedules as the learning_rate."
        )
    if others:
        spelt = tr("Keras 3 spells it out: learning_rate={rate}.", rate=others.get("lr"))
        advice = spelt if "lr" in others else ""
        raise failure(ValueError, f"Argument(s) not recognized: {others}", advice)
    if not isinstance(learning_rate, float) and not callable(learning_rate):
        raise failure(
            ValueError,
            "Argument `learning_rate` should be float, or an instance of LearningRateSchedule, "
            f"or a callable. Received instead: learning_rate={learning_rate}",
            "Write it as a plain Python number with a decimal point, such as 1.0 or 0.01.",
        )


def check_pairs(pairs: list[Any]) -> None:
    if not pairs:
        raise failure(
            ValueError,
            "not enough values to unpack (expected 2, got 0)",
            "There are no variables to train. A layer has none until it is first called, and\n"
            "it lists only those made with add_weight, not a plain tf.Variable. A zip can be\n"
            "used only once.",
        )
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        words = "apply_gradients takes (gradient, variable) pairs."
        raise failure(TypeError, words, "Write apply_gradients(zip(gradients, variables)).")


def not_a_variable(value: Any) -> Exception:
    return failure(
        AttributeError,
        f"'{type(value).__name__}' object has no attribute '_unique_id'",
        "An optimizer changes variables, and this is none. Each pair is (gradient, variable),\n"
        "in that order. And after `w = w - step`, w is a tensor: use w.assign_sub(step).",
    )


def unknown_variable(variable: Any) -> Exception:
    return failure(
        ValueError,
        f"Unknown variable: {name_of(variable)}. This optimizer can only be called for the "
        "variables it was originally built with.",
        "It keeps state for the variables of its first step. Make a new optimizer for each\n"
        "new model, or for each set of variables.",
    )
