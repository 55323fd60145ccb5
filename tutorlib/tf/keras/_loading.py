"""Make a model again: from a file, from JSON, or from another model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from tutorlib.core.errors import failure
from tutorlib.keras.limits import allowing, failing_as
from tutorlib.keras.models import first_format, saving
from tutorlib.keras.models.describing import Describer, registered
from tutorlib.keras.models.model import Model
from tutorlib.tf.keras._building import Builder


def register_keras_serializable(
    package: str = "Custom", name: str | None = None
) -> Callable[[Any], Any]:
    """Mark a class or a function of your own, so that `load_model` knows it.

    >>> @tf.keras.utils.register_keras_serializable()
    ... def double(x):
    ...     return 2 * x
    """

    def register(thing: Any) -> Any:
        registered[f"{package}>{name or thing.__name__}"] = thing
        return thing

    return register


def load_model(
    filepath: Any, custom_objects: Any = None, compile: bool = True, safe_mode: bool = True
) -> Model:
    """The model that `model.save` wrote. Name your own classes and functions in `custom_objects`.

    >>> import tempfile
    >>> model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model.save(f"{folder}/model.keras")
    ...     tf.keras.models.load_model(f"{folder}/model.keras").count_params()
    8
    """
    if not str(filepath).endswith(saving.MODEL_ENDINGS):
        words = f"File format not supported: filepath={filepath}."
        raise failure(ValueError, words, "The name of a model's file ends in .keras or .h5.")
    if str(filepath).endswith(".keras") and not Path(filepath).is_file():
        raise ValueError(f"File not found: filepath={filepath}.")
    with failing_as(f"Unable to load {filepath}."):
        saved = saving.read(filepath)
        if saved.description is None:
            words = f"No model config found in the file at {filepath}."
            raise failure(ValueError, words, "It holds weights alone: use model.load_weights.")
        numbers = sum(x.size for group in saved.groups.values() for x in group.values())
        # Optimizers that were saved before their first step need room for their slots.
        with allowing(8 * numbers), failing_as("No model can be made from its description."):
            model = Builder(custom_objects, compile).model(saved.description)
        saved.give_to(model)
    return model


def model_from_json(json_string: str, custom_objects: Any = None) -> Model:
    """A model with new weights, from the text that `model.to_json` gave.

    >>> model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
    >>> tf.keras.models.model_from_json(model.to_json()).output_shape
    (None, 2)
    """
    with failing_as("Unable to make a model from this text."):
        description = saving.parsed(json_string)
        if "version" in description:
            description = first_format.translated(description)
        return Builder(custom_objects, compile=True).model(description)


def clone_model(model: Model) -> Model:
    """A model with the same layers and new weights.

    >>> model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2)])
    >>> tf.keras.models.clone_model(model).weights[0] is model.weights[0]
    False
    """
    describe = Describer()
    description = describe(model)
    return Builder(describe.custom, compile=True).model(description)
