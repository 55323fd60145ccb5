"""The ways to turn gradients into steps."""

from tutorlib.keras.optimizers.adam_variants import Adamax, Nadam
from tutorlib.keras.optimizers.base import Optimizer
from tutorlib.keras.optimizers.rules import SGD, Adadelta, Adagrad, Adam, AdamW, RMSprop, get
from tutorlib.tf._namespace import publish

publish(globals(), submodules="schedules".split())
