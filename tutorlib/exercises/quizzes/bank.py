"""A quiz's questions as plain data. Once they are in a file, no later tutorlib can change them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

from tutorlib.exercises.course import CourseError
from tutorlib.exercises.drills.question import Question
from tutorlib.exercises.drills.topics import TOPICS

Item = dict[str, Any]
Bank = list[list[Item]]  # for each place in the quiz, the questions that a student may get there

VERSION = 1
CHOICES, CHOICES_IN_A_TOPIC, MOST_DRAWS = 40, 240, 200
PUBLIC = ("wording", "code", "form")


def draw(name: str, topics: Sequence[str]) -> Bank:
    """`topics` has a name for each place. Places take the forms in turn, to keep papers alike."""
    rng, seen = Random(name), set[tuple[str, str]]()
    unused = {topic: list(dict.fromkeys(TOPICS[topic].forms)) for topic in topics}

    def choices(make: Callable[[Random], Question], most: int) -> list[Item]:
        items: list[Item] = []
        for question in (make(rng) for _ in range(MOST_DRAWS)):
            if len(items) == most:
                break
            if (text := (question.wording, question.shown)) not in seen:
                seen.add(text)
                public = dict(zip(PUBLIC, [*text, asdict(question.form)], strict=True))
                items.append(public | {"answer": question.answer(), "why": question.why})
        return items

    bank = []
    for topic in topics:
        forms = unused[topic]
        most = min(CHOICES, CHOICES_IN_A_TOPIC // topics.count(topic))
        bank.append(choices(forms.pop(0) if forms else TOPICS[topic].question, most))
    return json.loads(json.dumps(bank))


def without_answers(bank: Bank) -> Bank:
    return [[{key: item[key] for key in PUBLIC} for item in items] for items in bank]


def file_content(topics: Sequence[str], bank: Bank) -> bytes:
    content = {"version": VERSION, "topics": topics, "bank": bank}
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def read(path: Path, topics: Sequence[str]) -> Bank:
    try:
        content = json.loads(path.read_bytes())
        if content["version"] > VERSION:
            raise CourseError(f"{path} was made by a later tutorlib: upgrade yours.")
        kept_topics, bank = content["topics"], content["bank"]
        without_answers(bank)
    except (ValueError, LookupError, TypeError):
        raise CourseError(f"{path} is damaged. Put back the copy that was released.") from None
    if kept_topics != list(topics):
        raise CourseError(
            f"{path} holds {len(kept_topics)} questions on "
            f"{', '.join(dict.fromkeys(kept_topics))}, "
            "and exercises.py now asks for others. If students have the quiz, undo that change. "
            "If not, delete the file to draw new questions."
        )
    return bank
