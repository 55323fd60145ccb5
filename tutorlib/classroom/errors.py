"""The errors that stop a grading run."""

import errno


class GradingError(Exception):
    """Something the instructor must put right; the message says what and how."""


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
