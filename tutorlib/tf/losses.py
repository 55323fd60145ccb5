"""Another name for `tf.keras.losses`."""

import sys

import tutorlib.tf.keras.losses

sys.modules[__name__] = tutorlib.tf.keras.losses
