"""Keras: layers, models, and the tools to train them."""

from tutorlib.keras.initializers import Initializer
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.input import Input
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.keras.losses.base import Loss
from tutorlib.keras.metrics.base import Metric
from tutorlib.keras.models.model import Model
from tutorlib.keras.models.saving import KERAS_VERSION as __version__
from tutorlib.keras.models.sequential import Sequential
from tutorlib.keras.optimizers.base import Optimizer
from tutorlib.keras.regularizers import Regularizer
from tutorlib.keras.symbolic import KerasTensor
from tutorlib.keras.variable import Variable
from tutorlib.tf._namespace import publish

publish(
    globals(),
    submodules="""
        activations backend callbacks constraints datasets initializers layers losses metrics
        models optimizers preprocessing regularizers utils
    """.split(),
)
