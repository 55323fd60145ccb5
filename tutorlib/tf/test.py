"""Ask about graphics cards. Tutorlib computes on the CPU alone."""

from tutorlib.tf._namespace import publish


def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: object = None) -> bool:
    """Can ops run on a graphics card?

    >>> tf.test.is_gpu_available()
    False
    """
    return False


def gpu_device_name() -> str:
    """The name of a graphics card, or "" if there is none."""
    return ""


def is_built_with_cuda() -> bool:
    """Could this build use an NVIDIA graphics card?"""
    return False


is_built_with_gpu_support = is_built_with_cuda

publish(globals())
