"""What a catalogue holds: the pieces of text that a translator is given."""

import re
from collections.abc import Callable
from typing import NamedTuple

CODE = re.compile(r"(?ms)^ *```.*?^ *```|``.+?``|`[^`]+`")
MATHS = re.compile(r"\$\$.+?\$\$|\$[^$\s][^$]*\$", re.DOTALL)
PLACEHOLDER = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
LINK_TARGET = re.compile(r"(?<=\])\([^)\s]*\)")


class Message(NamedTuple):
    text: str
    note: str = ""  # where it is shown, for the translator
    context: str = ""
    plural: str = ""


# Whatever walks a text hands each message to one of these. So one walk both finds and translates.
Say = Callable[[Message], str]


def words_of(text: str) -> str:
    """The text without the parts that are the same in every language."""
    for pattern in (CODE, MATHS, PLACEHOLDER, LINK_TARGET):
        text = pattern.sub("\0", text)
    return text


def said(say: Say, text: str, note: str = "") -> str:
    """The translation, of a text that has any words to translate."""
    has_words = re.search(r"[A-Za-z]{2}", words_of(text)) or r"\text" in text
    return say(Message(text, note)) if has_words else text
