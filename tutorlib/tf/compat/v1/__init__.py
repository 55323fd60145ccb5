"""TensorFlow 1's API: graphs and sessions. Call `disable_eager_execution()` first."""

from tutorlib.engine.graph_functions import placeholder
from tutorlib.engine.graph_settings import GraphKeys
from tutorlib.engine.modes import (
    disable_eager_execution,
    enable_eager_execution,
    get_default_graph,
    reset_default_graph,
)
from tutorlib.engine.session import InteractiveSession, Session
from tutorlib.tf._machinery import *
from tutorlib.tf._namespace import publish
from tutorlib.tf._operations import *

publish(globals())
