"""What a program can tell is wrong with a translation."""

import re
from collections import Counter
from collections.abc import Iterator

from tutorlib.language.messages import CODE, LINK_TARGET, MATHS, PLACEHOLDER, words_of
from tutorlib.language.wrapping import unwrapped

_WORDS_IN_MATHS = re.compile(r"\\text\{[^{}]*\}")
_COMMENT = re.compile(r" *# .*\n")
_PARAGRAPH_MARKS = re.compile(r"(?m)^ *(#+ |[-*] |\d+\. |> ?|\|)")


def _fixed_parts(text: str) -> dict[str, set[str]]:
    without_code = CODE.sub("\0", text)
    maths = MATHS.findall(without_code)
    return {
        "code": {unwrapped(_COMMENT.sub("", code)) for code in CODE.findall(text)},
        "placeholders": set(PLACEHOLDER.findall(MATHS.sub("", without_code))),
        "formulas": {_WORDS_IN_MATHS.sub("", formula).replace(" ", "") for formula in maths},
        "links": set(LINK_TARGET.findall(without_code)),
    }


def faults(english: str, translation: str) -> Iterator[str]:
    wanted, found = _fixed_parts(english), _fixed_parts(translation)
    for kind, parts in wanted.items():
        odd = {"lacks": parts - found[kind], "adds": found[kind] - parts}
        if said := [f"{how} {' '.join(sorted(them))}" for how, them in odd.items() if them]:
            yield f"its {kind} must be the English's, but it {' and '.join(said)}"
    if any(words_of(translation).count(it) > words_of(english).count(it) for it in "{}"):
        yield "it has a stray brace"
    if Counter(_PARAGRAPH_MARKS.findall(english)) != Counter(_PARAGRAPH_MARKS.findall(translation)):
        yield "its headings, lists or tables differ from the English's"
    if translation.count("```") != english.count("```"):
        yield "it opens or closes a fence where the English does not"
    if "\n" in translation and "\n" not in english:
        yield "it has a line break, where the English has one line"
    if words_of(translation).count("**") % 2 > words_of(english).count("**") % 2:
        yield "its asterisks are not in pairs"


def faults_of_a_form(one: str, many: str, translation: str) -> list[str]:
    """A plural form may follow either of the English's, since "one" often has no {count}."""
    return list(faults(many, translation)) if any(faults(one, translation)) else []
