"""The classes and functions of the engine that stand at the top of `tf`."""

from tutorlib.engine.control.cond import case, cond, switch_case
from tutorlib.engine.control.loops import while_loop
from tutorlib.engine.control.rows import foldl, foldr, map_fn, scan, vectorized_map
from tutorlib.engine.control.tensor_array import TensorArray
from tutorlib.engine.gradients.custom_gradient import custom_gradient
from tutorlib.engine.gradients.ends import UnconnectedGradients
from tutorlib.engine.graph import Graph
from tutorlib.engine.graphs.functions import gradients, group, hessians, no_op
from tutorlib.engine.initializers import Constant as constant_initializer
from tutorlib.engine.initializers import Ones as ones_initializer
from tutorlib.engine.initializers import RandomNormal as random_normal_initializer
from tutorlib.engine.initializers import RandomUniform as random_uniform_initializer
from tutorlib.engine.initializers import Zeros as zeros_initializer
from tutorlib.engine.modes import control_dependencies, device, executing_eagerly, name_scope
from tutorlib.engine.module import Module
from tutorlib.engine.node import Operation
from tutorlib.engine.py_function import numpy_function, py_function
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tensor import Tensor
from tutorlib.engine.tensor_print import print_tensors as print
from tutorlib.engine.tensor_print import timestamp
from tutorlib.engine.tracing.func_graph import init_scope, inside_function
from tutorlib.engine.tracing.function import function
from tutorlib.engine.tracing.tensor_spec import TensorSpec
from tutorlib.engine.variable import Variable
from tutorlib.tf._logging import get_logger
