import numpy as np
import pytest

from tutorlib import datasets, tf
from tutorlib.exercises.running import Complaint
from tutorlib.exercises.unseen import only_its_arguments


def notebook_with(value):
    notebook = {"__name__": "__main__", "np": np, "tf": tf, "datasets": datasets}
    exec(
        "class Scaler:\n"
        "    def __init__(self, mean): self.mean = mean\n"
        f"kept = {value}\n"
        "def helper(): return kept\n"
        "def answer(): return helper()",
        notebook,
    )
    return notebook


@pytest.mark.parametrize(
    "value",
    [
        "np.zeros(7)",
        "np.zeros(100, int)",
        "tf.zeros([7])",
        "tf.Variable([1.0])",
        "tf.keras.Sequential([tf.keras.layers.Dense(1)])",
        "tf.data.Dataset.range(3)",
        "datasets.split(*datasets.cars())",
        "{'test': np.zeros((9, 7))}",
        "[[1.0, 2.0]] * 300",
        "Scaler(np.zeros(7))",
    ],
)
def test_data_is_out_of_reach_and_is_put_back(value):
    notebook = notebook_with(value)
    kept = notebook["kept"]
    with pytest.raises(Complaint, match="`kept`"), only_its_arguments(notebook["answer"]):
        notebook["answer"]()
    assert notebook["kept"] is kept


@pytest.mark.parametrize(
    "value",
    [
        "0.01",
        "np.float32(0.1)",
        "[16, 8]",
        "np.array([0, 3])",
        "{'rate': 0.1}",
        "tf.keras",
        "Scaler",
    ],
)
def test_settings_stay(value):
    notebook = notebook_with(value)
    with only_its_arguments(notebook["answer"]):
        assert notebook["answer"]() is notebook["kept"]


def test_data_sets_cannot_be_loaded_until_afterwards():
    with pytest.raises(Complaint, match="leak"), only_its_arguments(notebook_with("0")["answer"]):
        datasets.cars()
    assert len(datasets.cars()[1]) == 392


def test_a_misspelt_name_is_not_called_a_leak():
    notebook = notebook_with("np.zeros(7)")
    del notebook["helper"]
    with pytest.raises(NameError, match="helper"), only_its_arguments(notebook["answer"]):
        notebook["answer"]()
