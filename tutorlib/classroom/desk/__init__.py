"""`tutorlib mark`: the page on which an instructor decides what grading cannot.

snapshot.py  what grading leaves for the page
groups.py    like answers
server.py    the page's server; static/ is the page
updating.py  bringing the results into step with the decisions
"""
