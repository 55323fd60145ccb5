"""See or steer how tf.function rewrites Python's `if`, `for` and `while`."""

from types import SimpleNamespace

from tutorlib.engine.autograph import do_not_convert as _do_not_convert
from tutorlib.engine.autograph import set_loop_options as _set_loop_options
from tutorlib.engine.autograph.rewriting import to_code
from tutorlib.tf._namespace import publish

experimental = SimpleNamespace(do_not_convert=_do_not_convert, set_loop_options=_set_loop_options)

publish(globals())
