"""What was learned comes back.

noting.py    what an answer to a fresh question adds to the record
logbook.py   what a check, a hint or a solution adds to it
schedule.py  when each topic is due
sitting.py   which questions a review or a warm-up asks
plan.py      the course map, as data: how far the learner has come, and the next step
views.py     what a review and a warm-up show
"""

from tutorlib.exercises.memory.noting import remember

__all__ = ["remember"]
