"""Like answers to one question, to be marked together.

Every wording in a group is shown, with its differences picked out: one word can decide a mark.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from tutorlib.classroom.shapes import shape, tokens

Answer = dict[str, Any]  # as the snapshot holds it, with its student

ALIKE = 0.8  # the share of their words, in order, that two written answers have in common
DIFFERENT = 2  # words at most: any more may be a point that only one of them makes
WORDINGS = 5  # in a group: as many as can be read at a glance
CANDIDATES = 20  # groups that an answer is compared with
LONGEST = 300  # words: a longer answer is like only its copies
# Chinese and Japanese have no spaces, so each character is a word.
LETTERS = r"[^\W\u3040-\u9fff]+"
WORD = re.compile(rf"[\u3040-\u9fff]|{LETTERS}(?:['’.]{LETTERS})*|[^\w\s.,;:!?`'\"。，、；：！？]")
NEEDLESS_SPACE = re.compile(r"(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")
DECISIVE = re.compile(
    r"no|not|never|none|cannot|without|.*n['’]t|.*\d.*|\W"
    r"|[不没沒无無非未否勿别別]|[零〇一二两兩三四五六七八九十百千万萬半负負]"
)


@dataclass
class Group:
    words: tuple[str, ...] = ()
    wordings: list[list[Answer]] = field(default_factory=list)

    def shown(self) -> list[dict[str, Any]]:
        return [{"pieces": self._pieces(same[0]), "answers": same} for same in self.wordings]

    def _pieces(self, answer: Answer) -> list[tuple[str, str]]:
        """The answer in pieces: the "same" as the first wording, "new", or "left out" of this."""
        text = answer["text"] or answer["code"]
        if not answer["text"] or _words(text) == self.words:
            return [(text, "same")]
        spans = [word.span() for word in WORD.finditer(text)]
        edits = SequenceMatcher(None, self.words, _words(text), False).get_opcodes()
        pieces, done = [], 0
        for edit, first, last, start, end in edits:
            at = spans[start][0] if start < len(spans) else spans[-1][1]
            if edit == "delete":
                left_out = NEEDLESS_SPACE.sub("", " ".join(self.words[first:last]))
                pieces += [(text[done:at], "same"), (left_out, "left out")]
                done = at
            elif edit != "equal":
                pieces += [(text[done:at], "same"), (text[at : spans[end - 1][1]], "new")]
                done = spans[end - 1][1]
        return [*pieces, (text[done:], "same")]


def grouped(answers: Iterable[Answer]) -> list[Group]:
    """Those that need a person come first, then the wrong ones; and of each, the largest."""
    same: dict[Hashable, list[Answer]] = defaultdict(list)
    for answer in answers:
        same[_likeness(answer)].append(answer)
    wordings = sorted(same.values(), key=lambda them: -len(them))
    groups = [Group((), [them]) for them in wordings if not them[0]["text"]]
    groups += _near([them for them in wordings if them[0]["text"]])

    def order(group: Group) -> tuple:
        first = group.wordings[0][0]
        settled = {"not attempted": 2, "correct": 3}.get(first["outcome"], 1)
        return (settled if not first["waits"] else 0, -sum(map(len, group.wordings)))

    return sorted(groups, key=order)


def _likeness(answer: Answer) -> Hashable:
    if answer["text"]:
        return _words(answer["text"])
    return answer["outcome"], answer["score"], answer["reason"], shape(tokens(answer["code"]))


def _words(text: str) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFKC", word).casefold() for word in WORD.findall(text))


def _near(wordings: Sequence[list[Answer]]) -> list[Group]:
    spelt = [_words(same[0]["text"]) for same in wordings]
    uses = Counter(word for words in spelt for word in set(words))
    groups: list[Group] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for words, same in zip(spelt, wordings, strict=True):
        # Two answers that are alike share some of their rarer words.
        rarest = sorted(set(words), key=lambda word: (uses[word], word))[: DIFFERENT + 1]
        votes = Counter(index for word in rarest for index in holding[word][-100:])
        candidates = (groups[index] for index, _ in votes.most_common(CANDIDATES))
        if group := next((each for each in candidates if _may_join(words, each)), None):
            group.wordings.append(same)
            continue
        for word in rarest:
            holding[word].append(len(groups))
        groups.append(Group(words, [same]))
    return groups


def _may_join(words: tuple[str, ...], group: Group) -> bool:
    if len(group.wordings) >= WORDINGS or max(len(words), len(group.words)) > LONGEST:
        return False
    if len(set(words) ^ set(group.words)) > 2 * DIFFERENT:  # a quick way to tell most apart
        return False
    decisive = [list(filter(DECISIVE.fullmatch, each)) for each in (words, group.words)]
    alike = SequenceMatcher(None, group.words, words, False)
    edits = [each for each in alike.get_opcodes() if each[0] != "equal"]
    different = sum(max(last - first, end - start) for _, first, last, start, end in edits)
    return decisive[0] == decisive[1] and different <= DIFFERENT and alike.ratio() >= ALIKE
