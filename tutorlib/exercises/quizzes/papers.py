"""Whose questions are whose. Released quizzes depend on every detail here, so none may change."""

import hashlib
import json
import unicodedata
from collections.abc import Sequence
from typing import Any

LETTERS, LENGTH = "CDFGHJKMNPRTVWXY", 7  # none looks like a digit, and they spell no words


def plain_id(typed: str) -> str:
    """An ID without its capitals, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).casefold()))


def _digest(*parts: Any) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode("ascii")).digest()


def paper_code(bank: Sequence[Sequence[dict[str, Any]]], student: str) -> str:
    """The student copies this beside their answers, which ties those to the questions they saw.

    It no longer fits if the ID is changed afterwards, or if the grader has other questions.
    """
    texts = [[item["wording"], item["code"]] for items in bank for item in items]
    digest = _digest(texts, plain_id(student))
    return "".join(LETTERS[byte % len(LETTERS)] for byte in digest[:LENGTH])


def paper(bank: Sequence[Sequence[dict[str, Any]]], code: str) -> list[dict[str, Any]]:
    return [
        items[int.from_bytes(_digest(code, place)) % len(items)] for place, items in enumerate(bank)
    ]
