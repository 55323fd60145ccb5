"""A script's settings, which its command line can change: `--steps=100`."""

import argparse as _argparse
import sys as _sys
from functools import partial as _partial
from typing import Any

from tutorlib.tf._namespace import publish


class FlagValues:
    """Each flag is an attribute. The command line is read the first time that a flag is."""

    def __init__(self) -> None:
        self._parser = _argparse.ArgumentParser(allow_abbrev=False, conflict_handler="resolve")

    def __call__(self, argv: list[str]) -> list[str]:
        """Read a command line, and give back the words in it that are not flags."""
        _, rest = self._parser.parse_known_args(argv[1:], self)
        return [*argv[:1], *rest]

    def __getattr__(self, name: str) -> Any:
        found, _ = self._parser.parse_known_args(_sys.argv[1:])
        return getattr(found, name)

    def flag_values_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(self._parser.parse_args([]))}


FLAGS = FlagValues()


def _define(kind: Any, name: str, default: Any, help: str, **options: Any) -> None:
    FLAGS._parser.add_argument(
        f"--{name}", type=kind, default=default, help=help.replace("%", "%%"), **options
    )


def _truth(word: str) -> bool:
    return bool(["false", "true", "0", "1"].index(word.lower()) % 2)


def DEFINE_boolean(name: str, default: bool | None, help: str) -> None:
    """Add a flag that `--name` turns on and `--noname` turns off."""
    _define(_truth, name, default, help, nargs="?", const=True)
    FLAGS._parser.add_argument(f"--no{name}", dest=name, action="store_false", default=default)


DEFINE_bool = DEFINE_boolean
DEFINE_float = _partial(_define, float)
DEFINE_integer = _partial(_define, int)
DEFINE_string = _partial(_define, str)

publish(globals())
