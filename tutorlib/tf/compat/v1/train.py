"""Optimizers, learning rates, the global step and checkpoints."""

from tutorlib.engine.checkpoints.folders import checkpoint_exists
from tutorlib.engine.checkpoints.folders import load_checkpoint as NewCheckpointReader
from tutorlib.engine.checkpoints.saver import Saver
from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._graphs import write_graph
from tutorlib.tf.compat.v1._moving_average import ExponentialMovingAverage
from tutorlib.tf.compat.v1._optimizer import Optimizer
from tutorlib.tf.compat.v1._optimizers import (
    AdadeltaOptimizer,
    AdagradOptimizer,
    AdamOptimizer,
    GradientDescentOptimizer,
    MomentumOptimizer,
    RMSPropOptimizer,
)
from tutorlib.tf.compat.v1._schedules import (
    cosine_decay,
    create_global_step,
    exponential_decay,
    get_global_step,
    get_or_create_global_step,
    global_step,
    inverse_time_decay,
    natural_exp_decay,
    piecewise_constant,
    polynomial_decay,
)
from tutorlib.tf.compat.v1._schedules import piecewise_constant as piecewise_constant_decay
from tutorlib.tf.train import *

publish(globals(), borrowed={"tutorlib.summary.events": "summary_iterator"})
