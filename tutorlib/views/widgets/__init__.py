"""One folder for each part of the course, and in it one file for each widget.

`explore.name` is the function `name` in `name.py`. Files that begin with `_` are shared helpers.
"""
