import os

import pytest


@pytest.fixture(scope="session")
def real():
    """Real TensorFlow, in this process beside ours."""
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    # Intel's kernels depend on the processor, and some of them crash on a wrong shape.
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
    import tensorflow

    tensorflow.get_logger().setLevel("ERROR")
    return tensorflow
