"""One file for each widget: `explore.name` is the function `name` in `name.py`."""
