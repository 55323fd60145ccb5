"""Record numbers, histograms and graphs for TensorBoard."""

from types import SimpleNamespace as _Namespace

from tutorlib.summary import default_writer as _writer
from tutorlib.summary.default_writer import *
from tutorlib.tf._namespace import publish

experimental = _Namespace(get_step=_writer.get_step, set_step=_writer.set_step)

publish(globals())
