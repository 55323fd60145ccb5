"""The names at the top of TensorFlow 1 that are only other names for something else."""

from tutorlib import tf as _today
from tutorlib.core.advice import listing as _listing
from tutorlib.tf.compat.v1 import _graphs
from tutorlib.tf.compat.v1 import initializers as _initializers
from tutorlib.tf.compat.v1.debugging import assert_all_finite as verify_tensor_all_finite
from tutorlib.tf.compat.v1.strings import reduce_join, substr
from tutorlib.tf.compat.v1.strings import to_number as string_to_number
from tutorlib.tf.debugging import assert_type, check_numerics
from tutorlib.tf.math import floordiv as floor_div
from tutorlib.tf.random import set_seed as set_random_seed
from tutorlib.tf.sparse import add as sparse_add
from tutorlib.tf.sparse import reduce_sum as sparse_reduce_sum

# Most functions only moved, as tf.log did to tf.math.log and tf.random_normal to tf.random.normal.
# TensorFlow's own list of those is in tensorflow_names.json.
_HOMES = _today, _today.linalg, _today.math, _today.random, _today.sparse, _today.strings
_BY_PATH = {f"{home.__name__}.{name}": x for home in _HOMES for name, x in vars(home).items()}
for _old_name, _path in _listing()["moved"].items():
    if _function := _BY_PATH.get(f"tutorlib.{_path}"):
        globals()[_old_name] = _function

all_variables = _graphs.global_variables
initialize_all_variables = _graphs.global_variables_initializer
initialize_local_variables = _graphs.local_variables_initializer
initialize_variables = _graphs.variables_initializer

# Each class in tf.initializers is here too: `zeros` as `zeros_initializer`, and so on.
for _name, _recipe in vars(_initializers).items():
    if isinstance(_recipe, type):
        globals()[f"{_name}_initializer"] = _recipe
