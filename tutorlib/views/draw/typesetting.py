"""What a page needs to set the learner's language well."""

import re

from tutorlib.language import ENGLISH, spoken
from tutorlib.language.wrapping import WIDE

_STOPS = "，。、；：！？（）"
_NEEDLESS_SPACE = re.compile(
    rf"(`[^`]*`)|(?<=[{WIDE}])(\*\*)? (?=(?:\*\*)?[{WIDE}])|(?<=[{_STOPS}])(\*\*)? | (?=[{_STOPS}])"
)


def language_tag() -> str:
    """Such as zh-CN, by which a browser chooses a font and the forms of its characters."""
    if spoken() == ENGLISH:
        return ENGLISH
    from tutorlib.language.catalogue import of_the_library

    return of_the_library(spoken()).locale.replace("_", "-") or spoken()


def lang_attribute() -> str:
    """For an HTML or SVG tag. English needs none."""
    return "" if spoken() == ENGLISH else f' lang="{language_tag()}"'


def closed_up(text: str) -> str:
    """Drop the space that a translator left around a value which turned out to be Chinese."""
    return _NEEDLESS_SPACE.sub(lambda found: "".join(found.groups("")), text)
