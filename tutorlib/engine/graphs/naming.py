"""Give every node in a graph a name of its own, under nested scopes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tutorlib.core.context import temporarily
from tutorlib.core.errors import failure

_VALID_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_.\\/>-]*")
_VALID_IN_SCOPE = re.compile(r"[A-Za-z0-9_.\\/>-]*")


class Names:
    def __init__(self) -> None:
        self.scope = ""
        self._uses: dict[str, int] = {}  # in lower case: "Add" and "add" count as one name

    def unique(self, name: str, what: str = "node") -> str:
        """The name under the current scope, with a number added if it is taken.

        A name that ends in a slash is a scope that was made unique before, and stands as it is.
        """
        if not isinstance(name, str):
            raise failure(
                TypeError,
                f"A name must be a string, but got {name!r}.",
                "Is there one argument too many? The last one of most functions is `name`.",
            )
        if not (_VALID_IN_SCOPE if self.scope else _VALID_NAME).fullmatch(name):
            words = f"`{name}` is not a valid {what} name."
            raise failure(ValueError, words, "Use only A to Z, digits, _ . - and /: no spaces.")
        if name.endswith("/"):
            return name[:-1]
        wanted = chosen = f"{self.scope}/{name}" if self.scope else name
        number = self._uses.get(wanted.lower(), 0)
        while chosen.lower() in self._uses:
            chosen, number = f"{wanted}_{number}", number + 1
        self._uses[wanted.lower()] = number or 1
        self._uses.setdefault(chosen.lower(), 1)
        return chosen

    @contextmanager
    def scoped(self, name: str | None) -> Iterator[str]:
        with temporarily(self, scope=self.unique(name, "scope") if name else ""):
            yield f"{self.scope}/" if self.scope else ""
