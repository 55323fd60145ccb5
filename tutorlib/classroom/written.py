"""What a student wrote under a written question, wherever they put it."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from tutorlib.classroom.answer_key import AnswerKey
from tutorlib.classroom.intake.notebook import CHECK
from tutorlib.classroom.plan import CHECK_LINE
from tutorlib.exercises.cell_names import names_defined
from tutorlib.language.unspaced import mended
from tutorlib.language.wrapping import WIDE

LONGEST = 20_000  # characters that are kept from outside the quotes
COMPARED_CELLS = 20
WORD = re.compile(rf"[{WIDE}]|[^\s{WIDE}]+")  # where there are no spaces, each character is one


class Piece(NamedTuple):
    """A cell of any kind."""

    text: str
    is_code: bool
    about: set[str]  # the exercises that it sets, answers or checks


class Writing:
    def __init__(
        self, cells: Sequence[tuple[int, str]], notes: Sequence[tuple[int, str]], key: AnswerKey
    ) -> None:
        self.key = key
        self.provided = {line.strip() for text in key.provided.texts for line in text.splitlines()}
        placed = {at: Piece(code, True, self._answered_by(code)) for at, code in cells}
        ours = key.provided.texts
        for at, text in notes:
            if text not in ours and (as_built_now := mended(text[:LONGEST])) in ours:
                text = as_built_now  # an earlier release left Chinese prose as it was typed
            heading = text.partition("\n")[0].strip()
            about = {name for name, them in key.provided.headings.items() if heading in them}
            placed[at] = Piece(text, False, about)
        self.pieces = [placed[at] for at in sorted(placed)]

    def outside(self, name: str, inside: str) -> str:
        """The student's words for this question, other than those that came `inside` its quotes."""
        section = self._section(name)
        if inside:  # the answer has arrived, so the code around it is only code
            remarks = (self._remarks(piece) for piece in section[:COMPARED_CELLS])
            lines = [line for remark in remarks for line in self._own_lines(name, remark)]
            lines = [line for line in lines if line.strip() not in inside]
        else:
            texts = [piece.text for piece in section]
            lines = self._own_lines(name, *texts) or self._own_lines(name, *self._closing_notes())
        return "\n".join(lines)[:LONGEST]

    def _answered_by(self, code: str) -> set[str]:
        return self.key.questions.keys() & {*names_defined(code), *CHECK.findall(code)}

    def _section(self, name: str) -> list[Piece]:
        """From the question to the next one. With no heading, it starts where the last ended."""
        has_heading = any(name in piece.about for piece in self.pieces if not piece.is_code)
        section: list[Piece] = []
        above: list[Piece] = []
        is_within = False
        for piece in self.pieces:
            if piece.about or piece.text in self.key.provided.setups:
                is_within = name in piece.about
                section += above if is_within and not has_heading else []
                above = []
            if is_within:
                section.append(piece)
            elif not piece.is_code and not piece.about:
                above.append(piece)
        return section

    def _closing_notes(self) -> list[str]:
        last = max((at for at, piece in enumerate(self.pieces) if piece.about), default=-1)
        return [piece.text for piece in self.pieces[last + 1 :] if not piece.is_code]

    def _remarks(self, piece: Piece) -> str:
        if piece.text in self.key.provided.texts:
            return ""
        if piece.is_code:
            return "\n".join(re.findall(r"(?m)^[ \t]*#.*", piece.text))
        # The lesson may have been reworded since its release, which must not change any answer.
        ours = [WORD.findall(text) for text in self.key.provided.texts]
        return "" if get_close_matches(WORD.findall(piece.text[:LONGEST]), ours, 1) else piece.text

    def _own_lines(self, name: str, *texts: str) -> list[str]:
        empty = re.compile(rf"""(?:{re.escape(name)} *= *r?)?[\s"'.#]*""")
        return [
            line
            for text in texts
            for line in text.splitlines()
            if (bare := line.strip()) not in self.provided
            and not empty.fullmatch(bare)
            and ("#" in bare or not CHECK_LINE.fullmatch(bare))
        ]
