"""Tensors, variables, tapes, graphs and sessions: the machinery that runs the ops."""

from tutorlib.core.context import set_default_mode
from tutorlib.engine.eager import EAGER

set_default_mode(EAGER)
