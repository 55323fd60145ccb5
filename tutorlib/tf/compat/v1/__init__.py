"""TensorFlow 1's API: graphs and sessions. Call `disable_eager_execution()` first."""

# mypy: disable-error-code="assignment"
from tutorlib.tf import __version__
from tutorlib.tf import __version__ as VERSION
from tutorlib.tf._machinery import *
from tutorlib.tf._namespace import publish
from tutorlib.tf._operations import *

# What follows adds to today's names, or takes the place of one.
# isort: split
from tutorlib.core.dimension import Dimension
from tutorlib.core.errors import OpError
from tutorlib.engine.graphs.functions import placeholder
from tutorlib.engine.graphs.settings import GraphKeys
from tutorlib.engine.graphs.variable_scopes import (
    AUTO_REUSE,
    VariableScope,
    get_variable_scope,
    variable_scope,
)
from tutorlib.engine.modes import disable_eager_execution, get_default_graph, reset_default_graph
from tutorlib.engine.session import InteractiveSession, Session
from tutorlib.ops.sparse.tensor import SparseTensorValue
from tutorlib.tf.compat.v1._arrays import (
    boolean_mask,
    concat,
    constant,
    convert_to_tensor,
    expand_dims,
    gather,
    gather_nd,
    ones_like,
    pack,
    pad,
    shape,
    size,
    sparse_to_dense,
    split,
    squeeze,
    to_double,
    to_float,
    to_int32,
    to_int64,
    transpose,
    where,
    zeros_like,
)
from tutorlib.tf.compat.v1._assertions import (
    assert_equal,
    assert_greater,
    assert_greater_equal,
    assert_less,
    assert_less_equal,
    assert_near,
    assert_negative,
    assert_non_negative,
    assert_none_equal,
    assert_positive,
    assert_rank,
)
from tutorlib.tf.compat.v1._assignments import (
    assign,
    assign_add,
    assign_sub,
    scatter_add,
    scatter_nd_add,
    scatter_nd_sub,
    scatter_nd_update,
    scatter_sub,
    scatter_update,
)
from tutorlib.tf.compat.v1._control import Print, cond, py_func, while_loop
from tutorlib.tf.compat.v1._control import tuple_ as tuple
from tutorlib.tf.compat.v1._graphs import (
    add_to_collection,
    add_to_collections,
    device,
    get_collection,
    get_collection_ref,
    get_default_session,
    global_variables,
    global_variables_initializer,
    gradients,
    is_variable_initialized,
    local_variables,
    local_variables_initializer,
    name_scope,
    placeholder_with_default,
    report_uninitialized_variables,
    sparse_placeholder,
    tables_initializer,
    trainable_variables,
    variables_initializer,
)
from tutorlib.tf.compat.v1._math import (
    arg_max,
    arg_min,
    argmax,
    argmin,
    confusion_matrix,
    count_nonzero,
    div,
    norm,
    reduce_all,
    reduce_any,
    reduce_logsumexp,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_prod,
    reduce_sum,
)
from tutorlib.tf.compat.v1._nn import multinomial
from tutorlib.tf.compat.v1._renamed import *
from tutorlib.tf.compat.v1._settings import (
    ConfigProto,
    GPUOptions,
    RunMetadata,
    RunOptions,
    dimension_value,
    disable_resource_variables,
    disable_v2_behavior,
    disable_v2_tensorshape,
    enable_eager_execution,
    enable_resource_variables,
    enable_v2_behavior,
    enable_v2_tensorshape,
)
from tutorlib.tf.compat.v1._strings import reduce_join, substr
from tutorlib.tf.compat.v1._variables import (
    Variable,
    get_local_variable,
    get_variable,
    make_template,
)

publish(
    globals(),
    submodules="""
        app data debugging dtypes flags gfile initializers layers linalg logging losses math
        metrics nn random sparse strings summary train
    """.split(),
    borrowed={
        "tutorlib.tf": "autograph bitwise compat config errors keras nest test version",
        "tutorlib.tf.compat.v1.summary": "Event Summary",
    },
)


def load_ipython_extension(shell: object) -> None:
    """After `%load_ext tutorlib.tf.compat.v1`, `import tensorflow` gives this, in graph mode."""
    from tutorlib.tf.importing import stand_in

    stand_in(v1=True)
