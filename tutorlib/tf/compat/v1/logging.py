"""Messages about a program's progress. They go to Python's logger named "tensorflow"."""

import logging as _logging
from logging import DEBUG, ERROR, FATAL, INFO, WARN

from tutorlib.tf._namespace import publish

_logger = _logging.getLogger("tensorflow")
if not _logger.hasHandlers():
    _handler = _logging.StreamHandler()
    _handler.setFormatter(_logging.Formatter(_logging.BASIC_FORMAT))
    _logger.addHandler(_handler)

set_verbosity, get_verbosity = _logger.setLevel, _logger.getEffectiveLevel
debug, info, error, fatal = _logger.debug, _logger.info, _logger.error, _logger.critical
warn = warning = _logger.warning

publish(globals())
