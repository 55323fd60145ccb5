"""The error that stops a grading run."""


class GradingError(Exception):
    """Something the instructor must put right; the message says what and how."""
