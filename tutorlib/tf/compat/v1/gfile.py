"""Files and folders, by TensorFlow 1's names. Python's pathlib does all of this too."""

import os as _os
from glob import glob as Glob
from os import listdir as ListDirectory
from os import remove as Remove
from os.path import exists as Exists
from os.path import isdir as IsDirectory
from shutil import rmtree as DeleteRecursively
from typing import IO, Any

from tutorlib.tf._namespace import publish


def MakeDirs(dirname: str) -> None:
    """Make a folder and the folders above it, unless they exist."""
    _os.makedirs(dirname, exist_ok=True)


def GFile(name: str, mode: str = "r") -> IO[Any]:
    """Open a file. Text is UTF-8."""
    return open(name, mode, encoding=None if "b" in mode else "utf-8")


Open = FastGFile = GFile

publish(globals())
