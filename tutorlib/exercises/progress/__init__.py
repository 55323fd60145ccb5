"""What a learner has done, kept beside their notebooks.

facts.py     what happened at one exercise, and what that says about how it was solved
contents.py  a whole record: how two merge, and the file's format
store.py     reading and writing a folder's record, with no lock
clock.py     the learner's own date and time
"""

from tutorlib.exercises.progress.contents import (
    NewerFormatError,
    Progress,
    encode,
    parse,
    parse_or_empty,
)
from tutorlib.exercises.progress.facts import Fact, History, How, Standing
from tutorlib.exercises.progress.store import FILE_NAME, read, save, trouble

__all__ = [
    "FILE_NAME",
    "Fact",
    "History",
    "How",
    "NewerFormatError",
    "Progress",
    "Standing",
    "encode",
    "parse",
    "parse_or_empty",
    "read",
    "save",
    "trouble",
]
