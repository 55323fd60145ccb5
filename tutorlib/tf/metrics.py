"""Another name for `tf.keras.metrics`."""

import sys

import tutorlib.tf.keras.metrics

sys.modules[__name__] = tutorlib.tf.keras.metrics
