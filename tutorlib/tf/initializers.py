"""Another name for `tf.keras.initializers`."""

import sys

import tutorlib.tf.keras.initializers

sys.modules[__name__] = tutorlib.tf.keras.initializers
