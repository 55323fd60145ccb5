"""Learning rates that change as training goes on."""

from tutorlib.keras.optimizers.schedules import (
    CosineDecay,
    ExponentialDecay,
    InverseTimeDecay,
    LearningRateSchedule,
    PiecewiseConstantDecay,
    PolynomialDecay,
)
from tutorlib.tf._namespace import publish

publish(globals())
