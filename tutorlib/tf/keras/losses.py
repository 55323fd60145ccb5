"""The numbers that training makes smaller."""

from tutorlib.keras.losses import classes
from tutorlib.keras.losses.base import Loss, Reduction
from tutorlib.keras.losses.functions import cosine_similarity
from tutorlib.tf._namespace import publish
from tutorlib.tf.keras._loss_functions import *

publish(globals(), [classes])
