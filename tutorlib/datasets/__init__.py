"""Two small, classic data sets, as NumPy arrays. They come with the course: nothing is downloaded.

Both are from the UCI Machine Learning Repository (CC BY 4.0), as distributed with scikit-learn:

- Iris, by R. A. Fisher, doi:10.24432/C56C76.
- Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak, doi:10.24432/C50P49.
"""

from pathlib import Path

import numpy as np

Examples = tuple[np.ndarray, np.ndarray]

IRIS_MEASUREMENTS = ("sepal length", "sepal width", "petal length", "petal width")
IRIS_SPECIES = ("setosa", "versicolor", "virginica")


def _load(name: str, header_lines: int) -> Examples:
    path = Path(__file__).with_name(name)
    table = np.loadtxt(path, np.float32, delimiter=",", skiprows=header_lines, encoding="utf-8")
    return table[:, :-1].copy(), table[:, -1].astype(np.int32)


def iris() -> Examples:
    """150 flowers, sorted by species: four measurements in centimetres, and a species 0 to 2.

    >>> measurements, species = iris()
    >>> measurements.shape, species.shape
    ((150, 4), (150,))
    """
    return _load("iris.csv", header_lines=1)


def digits() -> Examples:
    """1,797 handwritten digits: 8×8 pixels from 0 (blank) to 16 (full ink), and the digit shown.

    >>> images, labels = digits()
    >>> images.shape, labels[:3]
    ((1797, 8, 8), array([0, 1, 2], dtype=int32))
    """
    pixels, labels = _load("digits.csv.gz", header_lines=0)
    return pixels.reshape(-1, 8, 8), labels


def split(
    features: np.ndarray, labels: np.ndarray, held_out: float = 0.2, seed: int = 0
) -> tuple[Examples, Examples]:
    """Shuffle the examples and set a share of them aside for testing, the same way every time.

    >>> (x_train, y_train), (x_test, y_test) = split(*iris())
    >>> len(x_train), len(x_test)
    (120, 30)
    """
    if len(features) != len(labels):
        raise ValueError(f"There are {len(features)} examples but {len(labels)} labels.")
    if not 0 <= held_out <= 1:
        raise ValueError(f"held_out is a share from 0 to 1, not {held_out}.")
    order = np.random.RandomState(seed).permutation(len(labels))  # the same in every NumPy
    test, train = np.split(order, [round(len(order) * held_out)])
    return (features[train], labels[train]), (features[test], labels[test])
