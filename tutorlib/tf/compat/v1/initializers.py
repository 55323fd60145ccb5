"""Recipes for a variable's first value, and the nodes that apply them."""

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1._graphs import global_variables_initializer as global_variables
from tutorlib.tf.compat.v1._graphs import local_variables_initializer as local_variables
from tutorlib.tf.compat.v1._graphs import tables_initializer
from tutorlib.tf.compat.v1._graphs import variables_initializer as variables
from tutorlib.tf.compat.v1._initializers import Constant as constant
from tutorlib.tf.compat.v1._initializers import GlorotNormal as glorot_normal
from tutorlib.tf.compat.v1._initializers import GlorotUniform as glorot_uniform
from tutorlib.tf.compat.v1._initializers import Ones as ones
from tutorlib.tf.compat.v1._initializers import RandomNormal as random_normal
from tutorlib.tf.compat.v1._initializers import RandomUniform as random_uniform
from tutorlib.tf.compat.v1._initializers import TruncatedNormal as truncated_normal
from tutorlib.tf.compat.v1._initializers import VarianceScaling as variance_scaling
from tutorlib.tf.compat.v1._initializers import Zeros as zeros
from tutorlib.tf.compat.v1._initializers import he_normal, he_uniform

publish(globals())
