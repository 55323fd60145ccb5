"""Words that a learner may type in an answer, in languages other than English."""

import re
from collections.abc import Iterator, Sequence

from tutorlib.language import ENGLISH, phrase

# Each is a list, to which a translator may add. Slashes part the words for one digit.
FAILING = phrase("error, fails, raises an error")
JOINING = phrase("and, as well as")
SPARE = phrase("the, answer, dtype, epoch, model, rank, shape, value, is")
DIGITS = phrase(
    "0 zero/nought, 1 one, 2 two, 3 three, 4 four, 5 five, 6 six, 7 seven, 8 eight, 9 nine"
)


def in_english(typed: str, labels: Sequence[str]) -> Iterator[str]:
    """The answer as it would be typed in English, taking it to be in each language in turn."""
    from tutorlib.language.catalogue import languages

    for language in languages():
        if typed and language != ENGLISH:
            yield _reworded(typed.lower().rstrip(".!"), _meanings(language, labels))


def _meanings(language: str, labels: Sequence[str]) -> dict[str, str]:
    from tutorlib.language.catalogue import of_the_library

    translate = of_the_library(language).translate

    def items(message: str) -> list[str]:
        translation = translate(message)
        return [] if translation == message else re.split(r"\s*[,，、]\s*", translation)

    meanings = dict.fromkeys(items(SPARE), "") | dict.fromkeys(items(JOINING), "and")
    meanings |= dict.fromkeys(items(FAILING), "error")
    for digit, words in re.findall(r"([0-9]) *([^,0-9]+)", ",".join(items(DIGITS))):
        meanings |= dict.fromkeys(map(str.strip, words.split("/")), digit)
    meanings |= {translate(label): label for label in labels}
    return {word.lower(): meaning for word, meaning in meanings.items() if word}


def _reworded(typed: str, meanings: dict[str, str]) -> str:
    words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    # A word in Latin letters must stand alone, but Chinese has no spaces between its words.
    word = rf"(?:(?<![a-z])|(?![a-z]))(?:{words})(?:(?![a-z])|(?<![a-z]))"
    english = re.sub(word, lambda found: f" {meanings[found[0]]} ", typed) if meanings else typed
    return " ".join(english.split()).lstrip(":= ")
