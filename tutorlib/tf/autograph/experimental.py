"""Names that TensorFlow keeps, or once kept, under `experimental`."""

from tutorlib.engine.autograph import do_not_convert, set_loop_options
from tutorlib.tf._namespace import publish

publish(globals())
