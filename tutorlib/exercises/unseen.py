"""For observers of open-ended training: keep the rows that an answer is scored on unseen.

A notebook holds the whole data set, and so the check's held-out rows too. An answer that reads the
notebook's tables or trained models, or loads the data again, could have learned from them.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn
from unittest.mock import patch

import numpy as np

from tutorlib import datasets
from tutorlib.exercises.running import Complaint
from tutorlib.language import phrase

_LONGEST_SETTING = 50  # a list of rates or of chosen columns is short, and a list of rows is not
_DEEPEST = 3
_MARKS_OF_DATA = ("__array__", "trainable_variables", "as_numpy_iterator")

FROM_THE_NOTEBOOK = phrase(
    "Your function uses `{name}`, which was made elsewhere in the notebook. The check holds out "
    "other rows than you do, so that could be a leak. Work out everything from the arguments, "
    "inside the function."
)
FROM_THE_FILE = phrase(
    "Your function loads the whole data set, which includes the rows that it is scored on. That "
    "is a leak. Learn only from the arguments."
)
DEPENDS_ON_OTHERS = phrase(
    "The answer for a row changed when we asked again, with fewer other rows. That happens if new "
    "rows are scaled by their own mean and spread, which must come from the training rows. It "
    "also happens if something random, such as dropout, is still switched on."
)


def _is_data(value: Any, depth: int = 0) -> bool:
    if isinstance(value, np.generic | type) or depth > _DEEPEST:
        return False
    if isinstance(value, np.ndarray):
        return value.size > (1 if value.dtype.kind == "f" else _LONGEST_SETTING)
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return len(items) > _LONGEST_SETTING or any(_is_data(item, depth + 1) for item in items)
    if any(hasattr(type(value), mark) for mark in _MARKS_OF_DATA):
        return True
    is_the_learners = type(value).__module__ == "__main__"
    return is_the_learners and _is_data(getattr(value, "__dict__", None), depth + 1)


def _refuse_to_load(name: str) -> NoReturn:
    raise Complaint(FROM_THE_FILE)


@contextmanager
def only_its_arguments(answer: Callable[..., Any]) -> Iterator[None]:
    """Put the notebook's arrays, tensors and models out of the answer's reach, and the data sets.

    Its functions, and settings such as numbers and short lists, stay.
    """
    notebook = getattr(inspect.unwrap(answer), "__globals__", {})
    names = [name for name, value in notebook.items() if name[:1] != "_" and _is_data(value)]
    hidden = {name: notebook.pop(name) for name in names}
    try:
        with patch.object(datasets, "path", _refuse_to_load):
            yield
    except NameError as error:
        if error.name not in hidden:
            raise
        raise Complaint(FROM_THE_NOTEBOOK, name=error.name) from None
    finally:
        notebook.update(hidden)


def answers_for(
    predictor: Any, rows: np.ndarray, read: Callable[[Any, int], np.ndarray]
) -> np.ndarray:
    """What a model or function says of each row, which must not depend on the other rows.

    `read(result, count)` makes an array of a result, with the rows along its first axis.
    """
    if not callable(predictor):
        raise Complaint(
            phrase(
                "What came back is no model or function. Return something that the check can call "
                "on new rows, not predictions or the record that `fit` gives."
            )
        )
    answers = read(predictor(rows.copy()), len(rows))
    if not np.isfinite(answers).all():
        raise Complaint(
            phrase(
                "Some of its answers are `nan` or `inf`. Look for a division by 0 or a logarithm "
                "of 0. If there is none, standardise the columns, or try a lower learning rate."
            )
        )
    unusual = np.argsort(rows[:, 0])[: len(rows) // 4]  # their means are unlike those of all
    again = read(predictor(rows[unusual]), len(unusual))
    if not np.allclose(again, answers[unusual], rtol=1e-3, atol=1e-3):
        raise Complaint(DEPENDS_ON_OTHERS)
    return answers
