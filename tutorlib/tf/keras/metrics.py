"""Numbers gathered batch by batch, for people to read."""

from tutorlib.keras.metrics import accuracy, confusion, errors
from tutorlib.keras.metrics.base import Mean, MeanMetricWrapper, Metric, Sum
from tutorlib.keras.metrics.names import get
from tutorlib.tf._namespace import publish
from tutorlib.tf.keras._loss_functions import *

publish(globals(), [accuracy, confusion, errors])
