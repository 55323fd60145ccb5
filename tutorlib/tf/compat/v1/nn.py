"""The building blocks of neural networks, with TensorFlow 1's arguments."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import _nn
from tutorlib.tf.nn import *
from tutorlib.tf.nn import avg_pool as avg_pool_v2
from tutorlib.tf.nn import max_pool as max_pool_v2

publish(globals(), [_nn])
