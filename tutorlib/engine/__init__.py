"""Tensors, variables, tapes, graphs and sessions: the machinery that runs the ops."""

from tutorlib.core.context import Context
from tutorlib.engine.eager import EAGER

Context.mode = EAGER
