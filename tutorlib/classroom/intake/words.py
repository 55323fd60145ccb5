"""The words in a file's name, and which of them are nobody's name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

ENDING = re.compile(r"(\.ipynb)?(\.[A-Za-z]\w{0,4})?$", re.IGNORECASE)
COPY_MARK = re.compile(
    r"^(Copy[ _]of[ _])+|( ?[(（]\d{1,3}[)）]|-Copy\d+| - (Copy|副本)| copy( \d+)?)+$"
)
UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
LONGEST = 300  # characters of a name that are looked at

# Folders that an instructor sorts a class into.
GROUPING = """section sections sec class classes cohort batch late extension extensions resit resits
resubmissions submissions download downloads week wk lab labs tutorial seminar homework hw
assignment assignments graded ungraded extra extras morning afternoon evening monday tuesday
wednesday thursday friday saturday sunday email emails emailed mailed inbox
班 班级 班級 迟交 补交 遲交 補交 作业 作業"""
ORDINARY = """a and the of for to in on by from with my mine me our new old final finals draft
copy version ver v rev revised fixed fix corrected updated update edited done complete completed
finished solved solution solutions answer answers attempt try first second third last latest
work works coursework exercise exercises ex task tasks problem problems set pset ps sheet
project lesson lessons chapter unit part quiz exam test report notebook notebooks nb untitled
submission submit submitted resubmission resubmit redo upload handin hand file files code src data
backup restored checkpoint blank empty template starter handout release reference scratch notes
real good bad best right wrong full half main student students team group name id course spring
summer autumn fall winter term semester python jupyter colab ipynb zip tensorflow tf keras tutorlib
machine deep learning ml dl ai cs intro neural network networks tensor tensors gradient gradients
aufgabe abgabe blatt übung hausaufgabe devoir exercice tp td tarea práctica ejercicio entrega
trabalho compito opdracht 第 次 課 课 組 组 的 版 实验 實驗
报告 報告 练习 練習 习题 最终 最終 终稿 修改 修订 提交 副本 答案 代码 课程 课后 课堂 上机 小组
学号 姓名 同学
深度 机器 学习 神经 网络 人工 智能 計算機 计算机 软件 课题 課題 宿題 提出 과제 숙제"""
# People are called these, and so are folders and files that have nothing to do with them.
NAME_OR_WORD = """january february march april may june july august september october
november december jan
feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri sat sun day night dawn eve
mark marks marked marker grade check review read pass fail score rank grant page will can do so an
as at be go he hi is it no or up us all any more most very just early soon long short little
small large young low high max min sum mean norm log sin tan dot add bias loss cost rate step
layer model net train val dev demo temp tmp admin user guest home box drive cloud share print
post mail case key lock list line link match map chart graph art bill bob chase drew frank hope
joy lane ray rich rob rose pat sue guy brown gray grey green black white red blue gold north south
east west hall hill park field wood stone bell book cook price power strong love"""
# What follows one of these is seldom an author: `to sign`, `for ana`.
NOT_BEFORE_AN_AUTHOR = "to for the not please need needs must with ask zu fur pour para"
# By themselves, Chinese numerals are common in names.
COUNTED = [
    form.format(numeral)
    for form in ("第{}", "第{}周", "第{}章", "作业{}", "实验{}", "练习{}", "{}班")
    for numeral in "一二三四五六七八九十123456789"
]


class Phrase:
    """A name cut into words. Case, accents and separators are set aside for comparing.

    A word is a run of letters, a run of digits, or one character of a script without spaces.
    """

    __slots__ = ("spans", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFKC", text[:LONGEST])
        self.spans = list(_spans(self.text))
        self.words = [_folded(self.text[start:end]) for start, end in self.spans]

    @property
    def key(self) -> str:
        return "".join(self.words) or self.text

    def written(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def gap(self, before: int) -> str:
        """What separates a word from the one before it."""
        return self.text[self.spans[before - 1][1] : self.spans[before][0]]

    def runs(self, longest: int) -> Iterator[tuple[int, int, str]]:
        """Every run of whole words that has at most so many characters."""
        for start in range(len(self.words)):
            key = ""
            for end in range(start, len(self.words)):
                key += self.words[end]
                if len(key) > longest:
                    break
                yield start, end + 1, key


class Vocabulary:
    """Words that people put in a file's name and that do not say whose it is."""

    def __init__(self, course_names: Iterable[str] = ()) -> None:
        self.grouping = {Phrase(word).key for word in GROUPING.split()}
        self.known = self.grouping | {Phrase(word).key for word in ORDINARY.split() + COUNTED}
        self.common = set(NAME_OR_WORD.split())
        self.leading = set(NOT_BEFORE_AN_AUTHOR.split())
        for phrase in map(Phrase, course_names):
            self.known.update(word for word in phrase.words if not is_unspaced(word))
            self.known.update(key for a, b, key in phrase.runs(6) if b - a > 1)

    def telling(self, phrase: Phrase) -> list[int]:
        """The positions of the words that might name someone."""
        ordinary = {
            at
            for start, end, key in phrase.runs(20)
            if key in self.known
            for at in range(start, end)
        }
        return [
            at
            for at, word in enumerate(phrase.words)
            if at not in ordinary
            and (is_long_number(word) if word.isdecimal() else len(word) > 1 or not word.isascii())
        ]

    def label(self, text: str) -> str:
        """What is left of a name without its ordinary words."""
        phrase = Phrase(text)
        telling = self.telling(phrase)
        # The digits of ada2 or s101 tell people apart. Those of hw2 do not.
        for at, word in enumerate(phrase.words):
            before = phrase.words[at - 1]
            if at and word.isdecimal() and not phrase.gap(at) and before not in self.known:
                telling += [at] * (at - 1 in telling or len(word) > 1)
        return " ".join(phrase.words[at] for at in sorted(set(telling)))

    def may_be_only_a_word(self, phrase: Phrase, at: int) -> bool:
        """As mark is in `to mark`, but not in an address."""
        if phrase.text[phrase.spans[at][1] :].startswith("@"):
            return False
        return phrase.words[at] in self.common or (at > 0 and phrase.words[at - 1] in self.leading)

    def is_grouping(self, text: str) -> bool:
        return any(key in self.grouping for _, _, key in Phrase(text).runs(20))


def stem(filename: str) -> str:
    """A file's name without its ending, or the mark that a second download gets."""
    name = ENDING.sub("", filename, count=1) or filename
    return COPY_MARK.sub("", name) or name


def bare_names(path: Sequence[str]) -> list[str]:
    """The parts of a path, with files and zips cut to their stems."""
    folders = [stem(part) if part.lower().endswith(".zip") else part for part in path[:-1]]
    return [*folders, stem(path[-1])]


def outermost(runs: Iterable[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    """The runs of words that do not lie inside another."""
    reached = 0
    for start, end, key in sorted(runs, key=lambda run: (run[0], -run[1])):
        if end > reached:
            reached = end
            yield start, end, key


def is_long_number(word: str) -> bool:
    """Too long to count weeks or versions, and not a year."""
    return word.isdecimal() and len(word) >= 4 and not re.fullmatch(r"20[1-4]\d", word)


def is_unspaced(word: str) -> bool:
    return unicodedata.east_asian_width(word[0]) == "W"


@lru_cache(4096)
def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LM":
        return "unspaced" if is_unspaced(character) else "letter"
    return "digit" if category == "Nd" else ""


def _spans(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for kind, run in groupby(text, _kind):
        start, end = end, end + len(list(run))
        for at in range(start + 1, end):
            if kind == "unspaced" or (text[at - 1].islower() and text[at].isupper()):
                yield start, at
                start = at
        if kind:
            yield start, end


def _folded(word: str) -> str:
    """Only the accents of alphabets go: in other scripts a mark is a vowel."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).translate(UNACCENTED)
