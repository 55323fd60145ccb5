"""TensorFlow 1's API: graphs and sessions. Call `disable_eager_execution()` first."""

# mypy: disable-error-code="assignment"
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
from tutorlib.ops.names.top import *
from tutorlib.ops.reductions import segments
from tutorlib.ops.sparse.tensor import SparseTensorValue
from tutorlib.tf import __version__
from tutorlib.tf import __version__ as VERSION
from tutorlib.tf._machinery import *
from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import (
    _arrays,
    _assertions,
    _assignments,
    _control,
    _graphs,
    _math,
    _settings,
    _variables,
)
from tutorlib.tf.compat.v1._renamed import *
from tutorlib.tf.dtypes import *

__getattr__ = publish(
    globals(),
    [_arrays, _assertions, _assignments, _control, _graphs, _math, _settings, _variables, segments],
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
    from tutorlib.tf._importing import stand_in

    stand_in(v1=True)
