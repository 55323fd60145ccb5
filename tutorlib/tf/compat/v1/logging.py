"""Messages about a program's progress. They go to Python's logger named "tensorflow"."""

from logging import DEBUG, ERROR, FATAL, INFO, WARN

from tutorlib.tf._logging import get_logger as _get_logger
from tutorlib.tf._namespace import publish

_logger = _get_logger()

set_verbosity, get_verbosity = _logger.setLevel, _logger.getEffectiveLevel
debug, info, error, fatal = _logger.debug, _logger.info, _logger.error, _logger.critical
warn = warning = _logger.warning

publish(globals())
