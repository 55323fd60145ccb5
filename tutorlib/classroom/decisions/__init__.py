"""What the instructor has decided. It is an input to grading, so no run can undo it.

records.py   the kinds of decision
file.py      decisions.toml, read and changed an entry at a time
applying.py  what decisions do to grades, and which of them no longer fit
"""
