"""What can truly be said about a wrong answer. A cause needs evidence; all else is what was seen.

recognising.py  whether it is one of the exercise's declared mistakes
clues.py        what its code and its run show, for any exercise
relations.py    how its numbers relate to the right ones
misses.py       where its wrong numbers are, and what they have in common
patterns.py     what the inputs that it fails on have in common
"""

from tutorlib.exercises.diagnosis.case import Case
from tutorlib.exercises.diagnosis.clues import clues, strays
from tutorlib.exercises.diagnosis.recognising import alike, marks_of, recognise

__all__ = ["Case", "alike", "clues", "marks_of", "recognise", "strays"]
