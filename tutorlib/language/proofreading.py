"""What a program can tell is wrong with a translation."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from tutorlib.language.messages import CODE, LINK_TARGET, MATHS, PLACEHOLDER, words_of
from tutorlib.language.wrapping import unwrapped

_WORDS_IN_MATHS = re.compile(r"\\text\{[^{}]*\}")
_COMMENT = re.compile(r" *# .*\n")
_PARAGRAPH_MARKS = re.compile(r"(?m)^ *(#+ |[-*] |\d+\. |> ?|\|)")


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["backticks", "emphasis", "link"])


def _fixed_parts(text: str) -> dict[str, set[str]]:
    without_code = CODE.sub("\0", text)
    maths = MATHS.findall(without_code)
    return {
        "code": {unwrapped(_COMMENT.sub("", code)) for code in CODE.findall(text)},
        "placeholders": set(PLACEHOLDER.findall(MATHS.sub("", without_code))),
        "formulas": {_WORDS_IN_MATHS.sub("", formula).replace(" ", "") for formula in maths},
        "links": set(LINK_TARGET.findall(without_code)),
    }


def _stray_asterisks(text: str) -> int:
    return words_of(re.sub(r"<code>.*?</code>", "", _markdown().renderInline(text))).count("*")


def faults(english: str, translation: str) -> Iterator[str]:
    wanted, found = _fixed_parts(english), _fixed_parts(translation)
    for kind, parts in wanted.items():
        if differing := parts ^ found[kind]:
            yield f"its {kind} and the English's differ in {' '.join(sorted(differing))}"
    if any(words_of(translation).count(it) > words_of(english).count(it) for it in "{}"):
        yield "it has a stray brace"
    if Counter(_PARAGRAPH_MARKS.findall(english)) != Counter(_PARAGRAPH_MARKS.findall(translation)):
        yield "its headings, lists or tables differ from the English's"
    if _stray_asterisks(translation) > _stray_asterisks(english):
        yield "its asterisks would show: keep punctuation, and the ends of code, away from them"
