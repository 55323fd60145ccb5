"""The classes and functions of the engine that stand at the top of `tf`."""

from tutorlib.engine.graph import Graph
from tutorlib.engine.graph_functions import gradients, group, no_op
from tutorlib.engine.modes import control_dependencies, device, executing_eagerly, name_scope
from tutorlib.engine.node import Operation
from tutorlib.engine.tape import GradientTape, UnconnectedGradients
from tutorlib.engine.tensor import Tensor
from tutorlib.engine.variable import Variable
