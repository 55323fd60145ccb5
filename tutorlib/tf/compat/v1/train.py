"""Optimizers, learning rates, the global step and checkpoints."""

from tutorlib.engine.checkpoints.folders import checkpoint_exists, write_graph
from tutorlib.engine.checkpoints.folders import load_checkpoint as NewCheckpointReader
from tutorlib.engine.checkpoints.saver import Saver
from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import _moving_average, _optimizers, _schedules
from tutorlib.tf.compat.v1._optimizer import Optimizer
from tutorlib.tf.compat.v1._schedules import piecewise_constant as piecewise_constant_decay
from tutorlib.tf.train import *

publish(
    globals(),
    [_moving_average, _optimizers, _schedules],
    borrowed={"tutorlib.summary.events": "summary_iterator"},
)
