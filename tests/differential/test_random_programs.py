"""Random programs must do the same here as on real TensorFlow.

To search for longer, set TUTORLIB_EXAMPLES to the number of programs to draw from each template.
"""

import os

import pytest
from hypothesis import HealthCheck, given, seed, settings

from tests.differential.observe import eager_difference, graph_difference
from tests.differential.programs import Operand, Program, programs
from tests.differential.templates import TEMPLATES
from tests.ops.table import INPUTS, ROWS, inputs_of
from tutorlib import tf

pytestmark = pytest.mark.tensorflow

EXAMPLES = int(os.environ.get("TUTORLIB_EXAMPLES", 60))


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.text)
def test_random_programs(real, template):
    @seed(2021)
    @settings(
        max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(programs(template))
    def agree(program):
        assert eager_difference(tf, real, program) is None
        assert graph_difference(tf, real, program) is None

    agree()


@pytest.mark.parametrize("source", ROWS)
def test_row_of_the_table(real, source):
    operands = {name: Operand(INPUTS[name], "tensor", []) for name in inputs_of(source)}
    assert eager_difference(tf, real, Program(source, operands)) is None
