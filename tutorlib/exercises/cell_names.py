"""The global names that a cell sets and reads."""

import re
import symtable
import warnings

# Magics, shell lines and help are not Python, and `del` would be taken for a definition.
IDLE_LINE = re.compile(r"^([ \t]*)(?:(?:%%?[a-z]|![^=]|\?|del ).*|[\w.]+\?\??$)", re.MULTILINE)
BINDING = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)


def names_defined(code: str) -> set[str]:
    """The global names that a cell gives a value to, even if it is not valid Python."""
    if not (table := _symbols(code)):
        return {function or variable for function, variable in BINDING.findall(code)}
    return {
        symbol.get_name()
        for symbol in table.get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    }


def names_used(code: str) -> set[str]:
    """The global names that the code reads, at any depth."""
    names, tables = set(), [table] if (table := _symbols(code)) else []
    for table in tables:
        tables += table.get_children()
        names |= {
            symbol.get_name()
            for symbol in table.get_symbols()
            if symbol.is_global() and symbol.is_referenced()
        }
    return names


def _symbols(code: str) -> symtable.SymbolTable | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return symtable.symtable(IDLE_LINE.sub(r"\1pass", code), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
