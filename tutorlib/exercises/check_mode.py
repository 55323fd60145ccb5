"""Whether checks are run for a learner, or by one of the tools."""

import os

# Unset for a learner. Otherwise no progress is read or kept, and it is one of:
#   unrecorded  nothing else changes (building lessons, nbval)
#   strict      a check that is not correct raises (building solved lessons, --check-exercises)
#   off         checks do nothing (the grader, which checks for itself)
MODE_VARIABLE = "TUTORLIB_CHECKS"


def mode() -> str:
    return os.environ.get(MODE_VARIABLE, "")
