"""A quiz's questions as plain data. Once they are in a file, no later tutorlib can change them.

The file and the paper codes go by the English, so an ID has the same paper in every language.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from tutorlib.exercises.course import CourseError
from tutorlib.exercises.drills.question import Question
from tutorlib.exercises.drills.topics import TOPICS
from tutorlib.language import ENGLISH, speaking, spoken
from tutorlib.language.catalogue import languages

Item = dict[str, Any]
Bank = list[list[Item]]  # for each place in the quiz, the questions that a student may get there

VERSION = 1
CHOICES, CHOICES_IN_A_TOPIC, MOST_DRAWS = 40, 240, 200
PUBLIC = ("wording", "code", "form")
KEPT = (*PUBLIC, "answer", "why")


class Drawn(NamedTuple):
    question: Question
    make: Callable[[Random], Question]
    state: Any  # of the random numbers, just before it was made

    def again(self) -> Question:
        """The same question, in the language being spoken."""
        rng = Random(0)
        rng.setstate(self.state)
        return self.make(rng)


def _places(name: str, topics: Sequence[str]) -> list[list[Drawn]]:
    """`topics` has a name for each place. Places take the forms in turn, to keep papers alike."""
    rng, seen = Random(name), set[tuple[str, str]]()
    unused = {topic: list(dict.fromkeys(TOPICS[topic].forms)) for topic in topics}

    def unseen(make: Callable[[Random], Question], most: int) -> Iterator[Drawn]:
        for _ in range(MOST_DRAWS):
            state, question = rng.getstate(), make(rng)
            if not most:
                return
            if (text := (question.wording, question.shown)) not in seen:
                seen.add(text)
                most -= 1
                yield Drawn(question, make, state)

    places = []
    with speaking(ENGLISH):
        for topic in topics:
            forms = unused[topic]
            most = min(CHOICES, CHOICES_IN_A_TOPIC // topics.count(topic))
            places.append(list(unseen(forms.pop(0) if forms else TOPICS[topic].question, most)))
    return places


def draw(name: str, topics: Sequence[str]) -> Bank:
    def item(question: Question) -> Item:
        public = zip(PUBLIC, [question.wording, question.shown, asdict(question.form)], strict=True)
        return dict(public) | {"answer": question.answer(), "why": question.why}

    bank = [[item(each.question) for each in place] for place in _places(name, topics)]
    return json.loads(json.dumps(bank))


def with_translations(bank: Bank, name: str, topics: Sequence[str]) -> Bank:
    """A kept question that this tutorlib would no longer draw stays in English."""
    drawn = [each for place in _places(name, topics) for each in place]
    found: dict[tuple[str, str], dict[str, Item]] = defaultdict(dict)
    for language in languages():
        if language == ENGLISH:
            continue
        with speaking(language):
            for each in drawn:
                again = each.again()
                texts = {"wording": again.wording, "code": again.shown, "why": again.why}
                found[each.question.wording, each.question.shown][language] = texts
    return [
        [item | {"translations": found[item["wording"], item["code"]]} for item in items]
        for items in bank
    ]


def translated(item: Item) -> Item:
    """A question as it is shown, in the language being spoken."""
    return item | item.get("translations", {}).get(spoken(), {})


def without_answers(bank: Bank) -> Bank:
    def public(item: Item) -> Item:
        translations = {
            language: {"wording": texts["wording"], "code": texts["code"]}
            for language, texts in item.get("translations", {}).items()
        }
        return {key: item[key] for key in PUBLIC} | {"translations": translations}

    return [list(map(public, items)) for items in bank]


def file_content(topics: Sequence[str], bank: Bank) -> bytes:
    english = [[{key: item[key] for key in KEPT} for item in items] for items in bank]
    content = {"version": VERSION, "topics": topics, "bank": english}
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
