"""Say why a tape gave None for a gradient, by finding where its route from the source ends.

`history` joins up what the tape saw, `causes` and `round_trips` weigh it, and `wording` says it.
"""

from collections.abc import Iterator
from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import Reason, failure
from tutorlib.core.printing import Unquoted
from tutorlib.core.tracebacks import public
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.why_none import wording
from tutorlib.engine.why_none.causes import find_causes
from tutorlib.language import tr
from tutorlib.language.wrapping import wrap

_WIDTH = 72


@public
def why_none(tape: GradientTape, target: Any, source: Any) -> str:
    """Explain why `tape.gradient(target, source)` is None. The tape may have been used already.

    Where the tape saw too little to be sure, this lists the causes that fit, most likely first.

    >>> from tutorlib import why_none
    >>> x = tf.Variable(1.5)
    >>> with tf.GradientTape() as tape:
    ...     y = tf.round(x) * 2
    >>> print(why_none(tape, y, x))
    The route breaks at step 1 of the tape, Round: no gradient passes
    through that op.
    Use a smooth function in its place, or give it a gradient with
    tf.custom_gradient.
    """
    if not isinstance(tape, GradientTape):
        raise failure(
            TypeError,
            "why_none(tape, target, source) needs a tape from tutorlib's own `tf` first, but "
            f"this is of type {type(tape).__name__}.",
            "Give the tape first. If it is TensorFlow's own, Python cannot see what it records.",
            reason=Reason.NOT_IN_TENSORFLOW,
        )
    places_by_reason: dict[str, list[str]] = {}
    for place, x in _leaves(source):
        reason = "\n".join(wording.lines(*find_causes(tape, nest.flatten(target), x)))
        places_by_reason.setdefault(reason, []).append(place)
    paragraphs = [
        f"{wording.heading(places)}\n{reason}" if any(places) else reason
        for reason, places in places_by_reason.items()
    ]
    return _wrapped("\n".join(paragraphs) or tr(wording.NO_SOURCES))


def _leaves(source: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each source in a nest, with its place: 0, or 'w', or 'layer'[0]."""
    if nest.is_nested(source):
        for key, part in source.items() if isinstance(source, dict) else enumerate(source):
            yield from _leaves(part, (*path, key))
    else:
        yield "".join(f"[{key!r}]" if at else repr(key) for at, key in enumerate(path)), source


def _wrapped(text: str) -> Unquoted:
    """Broken between words, since a notebook would break a long line anywhere."""
    lines = (line for paragraph in text.splitlines() for line in wrap(paragraph, _WIDTH))
    return Unquoted("\n".join(lines))
