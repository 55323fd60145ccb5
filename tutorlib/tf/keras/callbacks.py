"""Code that runs between batches and epochs."""

from tutorlib.keras.callbacks.base import Callback, History
from tutorlib.keras.callbacks.monitors import EarlyStopping, ModelCheckpoint, ReduceLROnPlateau
from tutorlib.keras.callbacks.simple import (
    CSVLogger,
    LambdaCallback,
    LearningRateScheduler,
    TensorBoard,
    TerminateOnNaN,
)
from tutorlib.tf._namespace import publish

publish(globals())
