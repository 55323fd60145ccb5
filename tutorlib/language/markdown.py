"""Translate Markdown, a paragraph at a time. Of its code, only the comments change."""

import ast
import re
from functools import partial

from tutorlib.language.anchors import anchor, anchored
from tutorlib.language.messages import Say, said
from tutorlib.language.python import with_comments_translated
from tutorlib.language.wrapping import unwrapped

_BLOCK = re.compile(
    r"""^(?P<opening>(?P<fence>`{3,})(?P<kind>[^\n]*)\n) (?P<code>.*?) ^(?P=fence)
      | ^(?P<table>\|[^\n]* (?:\n\|[^\n]*)*)
      | ^(?P<paragraph>[ ]*\S[^\n]* (?:\n(?!```|\|)[ ]*\S[^\n]*)*)""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_STARTS_A_LINE = re.compile(r"\n(?= *(?:[-*] |\d+\. |>|#))")
_TABLE_CELL = re.compile(r"(?<=\| )(?:`[^`]*`|\\\||[^|\n])+?(?= +\|)")


def translated_markdown(text: str, say: Say, note: str = "") -> str:
    return _BLOCK.sub(partial(_block, say, note), text)


def _block(say: Say, note: str, block: re.Match[str]) -> str:
    if block["fence"]:
        code = block["code"]
        if block["kind"].startswith("python") or _is_python(code):
            code = with_comments_translated(code, say)
        else:
            code = said(say, code.rstrip("\n"), "text in a fixed-width font") + "\n"
        return block["opening"] + code + block["fence"]
    if block["table"]:
        return _TABLE_CELL.sub(lambda cell: said(say, cell[0], "a cell of a table"), block[0])
    # Where the author's lines happen to end is no part of a message.
    lines = _STARTS_A_LINE.split(re.sub(r"(?<=[^>\n])\n> (?![-*] |\d+\. )", " ", block[0]))
    message = "\n".join(line[: len(line) - len(line.lstrip())] + unwrapped(line) for line in lines)
    translation = said(say, message, note)
    if translation == message:
        return block[0]
    return anchored(translation, anchor(message)) if message.startswith("## ") else translation


def _is_python(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True
