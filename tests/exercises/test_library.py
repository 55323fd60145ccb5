"""Every way of importing our `tf` is swapped for real TensorFlow, and nothing else is."""

import pytest

from tutorlib.exercises.library import on_tensorflow

BOTH = "import tensorflow as tf; from tutorlib import datasets"


@pytest.mark.parametrize(
    ("ours", "real"),
    [
        ("from tutorlib import tf  # here", "import tensorflow as tf  # here"),
        ("from tutorlib import tf as flow", "import tensorflow as flow"),
        ("from tutorlib import datasets, tf", BOTH),
        ("from tutorlib import tf, datasets", BOTH),
        ("from tutorlib import (\n    datasets,  # iris, digits\n    tf,\n)", BOTH + "\n\n\n"),
        ("def f():\n    from tutorlib import datasets, tf", f"def f():\n    {BOTH}"),
        ("import tutorlib.tf.compat.v1 as tf", "import tensorflow.compat.v1 as tf"),
        ("    import tutorlib.tf as tf", "    import tensorflow as tf"),
        ("from tutorlib.tf.keras import layers", "from tensorflow.keras import layers"),
        ("from tutorlib.tf import *", "from tensorflow import *"),
    ],
)
def test_an_import_is_swapped_and_later_lines_keep_their_numbers(ours, real):
    assert on_tensorflow(f"{ours}\nx = 1") == f"{real}\nx = 1"


@pytest.mark.parametrize(
    "line",
    [
        "from tutorlib import explore, show",
        "from tutorlib import datasets  # not tf",
        "from tutorlib.exercises import drill",
        'print("from tutorlib import tf")',
    ],
)
def test_other_lines_are_left_alone(line):
    assert on_tensorflow(line) == line
