"""Learning rates that change as training goes on."""

from tutorlib.keras.optimizers import schedules
from tutorlib.tf._namespace import publish

publish(globals(), [schedules])
