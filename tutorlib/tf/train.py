"""Save and restore variables."""

from tutorlib.engine.checkpoints.checkpoint import Checkpoint, CheckpointManager
from tutorlib.engine.checkpoints.folders import (
    get_checkpoint_state,
    latest_checkpoint,
    list_variables,
    load_checkpoint,
    load_variable,
)
from tutorlib.tf._namespace import publish

publish(globals(), borrowed={"tutorlib.tf.compat.v1._moving_average": "ExponentialMovingAverage"})
