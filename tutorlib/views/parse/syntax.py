"""From typed text to a syntax tree, with a kind word for each common typo."""

import ast
import re
import warnings

MOST_CHARACTERS = 600

_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")
# What a Chinese keyboard, a phone or a copied formula gives in place of Python's punctuation.
_LOOKALIKES = str.maketrans("，、（）［］【】：．−–×·÷\u3000\xa0", ",,()[][]:.--**/  ")
_CURLY_QUOTES = str.maketrans("“”‘’", "\"\"''")


class InputError(ValueError):
    """A problem with what the learner chose or typed. The widget shows just its message."""


def _outside_quotes(text: str, table: dict[int, int]) -> str:
    pieces = _QUOTED.split(text)
    pieces[::2] = [piece.translate(table) for piece in pieces[::2]]
    return "".join(pieces)


def tree(text: str, example: str, *, inside: str = "{}") -> ast.expr:
    """Parse one expression. `example` is something valid to suggest."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"That is too long for this box: the limit is {MOST_CHARACTERS} characters."
        )
    text = _outside_quotes(_outside_quotes(text, _CURLY_QUOTES), _LOOKALIKES).strip()
    if not text:
        raise InputError(f"Type something, such as `{example}`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(inside.format(text), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise InputError(f"{_diagnose(text)} Try something like `{example}`.") from None


def _diagnose(text: str) -> str:
    bare = _QUOTED.sub("0", text)
    if "'" in bare or '"' in bare:
        return "A quotation mark is never closed."
    for opening, closing in ("[]", "()"):
        if bare.count(opening) != bare.count(closing):
            return (
                f"The brackets don't pair up: {bare.count(opening)} `{opening}` "
                f"against {bare.count(closing)} `{closing}`."
            )
    if re.search(r"\d[a-df-ik-zA-Z]", bare):
        return "Write `*` to multiply: `2*x`, not `2x`."
    if re.search(r"[\w\])]\s+[\w\[(]", bare):
        return "Two items stand side by side, with no comma or operator between them."
    return "That can't be read yet."


def quoted(node: ast.AST) -> str:
    """A part of what was typed, for a message."""
    try:
        return f"`{ast.unparse(node)[:40]}`"
    except RecursionError:
        return "That"
