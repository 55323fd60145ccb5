"""Random numbers, with TensorFlow 1's names."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._arrays import multinomial
from tutorlib.tf.random import *
from tutorlib.tf.random import set_seed as set_random_seed

publish(globals())
