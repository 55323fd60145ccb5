"""Another name for `tf.keras.optimizers`."""

import sys

import tutorlib.tf.keras.optimizers

sys.modules[__name__] = tutorlib.tf.keras.optimizers
