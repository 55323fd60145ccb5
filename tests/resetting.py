import sys

from tutorlib.core.context import current
from tutorlib.core.settings import v1_settings
from tutorlib.engine import modes
from tutorlib.language import ENGLISH, speak
from tutorlib.ops.random.seeds import set_seed


def reset_engine():
    """Leave nothing of one test for the next: no graph mode, session, seed, name or language."""
    speak(ENGLISH)
    vars(current).clear()
    modes.enable_eager_execution()
    modes.reset_default_graph()
    set_seed(None)
    v1_settings.wrap_size, v1_settings.use_resource = None, True
    if keras := sys.modules.get("tutorlib.tf.keras"):
        keras.backend.clear_session()
