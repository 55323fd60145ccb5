"""Run a module of this very tutorlib, in a Python that may have another or none.

python -P launch.py LENT_FOLDERS MODULE ARGUMENTS...
"""

import importlib
import json
import runpy
import site
import sys
from pathlib import Path

if __name__ == "__main__":
    _, lent, *sys.argv = sys.argv
    # Only for this one import: what lies beside tutorlib must not hide that Python's own packages.
    sys.path.insert(0, str(Path(__file__).parents[3]))
    importlib.import_module("tutorlib")
    del sys.path[0]
    for folder in json.loads(lent):
        site.addsitedir(folder)
    runpy.run_module(sys.argv[0], run_name="__main__")
