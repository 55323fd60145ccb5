"""Records of progress, written briefly."""

import json

from tutorlib.exercises import progress


def version_1(lessons):
    return progress.parse(json.dumps({"version": 1, "lessons": lessons}).encode())


def states(folder):
    """A folder's record, in the words of version 1."""
    return {
        lesson: {name: "solved" if history.how else "tried" for name, history in histories.items()}
        for lesson, histories in progress.read(folder).lessons.items()
    }
