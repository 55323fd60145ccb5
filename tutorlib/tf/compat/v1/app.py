"""Start a script's `main` function."""

import sys as _sys
from typing import Any

from tutorlib.tf._namespace import publish
from tutorlib.tf.compat.v1 import flags


def run(main: Any = None, argv: list[str] | None = None) -> None:
    """Read the flags, call `main` with the rest of the command line, and exit with its result."""
    main = main or _sys.modules["__main__"].main
    _sys.exit(main(flags.FLAGS(argv or _sys.argv)))


publish(globals())
