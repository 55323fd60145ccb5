"""The functions that bend a layer's output."""

from tutorlib.keras import activations
from tutorlib.keras.activations import get as deserialize
from tutorlib.keras.activations import silu as swish
from tutorlib.tf._namespace import publish

publish(globals(), [activations])
