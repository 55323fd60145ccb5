"""Work on the leaves of nested lists, tuples and dictionaries."""

from tutorlib.core.nest import (
    assert_same_structure,
    flatten,
    is_nested,
    map_structure,
    pack_sequence_as,
)
from tutorlib.tf._namespace import publish

publish(globals())
