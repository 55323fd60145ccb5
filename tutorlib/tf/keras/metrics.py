"""Numbers gathered batch by batch, for people to read."""

from tutorlib.keras.losses.cross_entropy import (
    binary_crossentropy,
    categorical_crossentropy,
    sparse_categorical_crossentropy,
)
from tutorlib.keras.losses.functions import hinge, huber, poisson, squared_hinge
from tutorlib.keras.losses.functions import kl_divergence as kld
from tutorlib.keras.losses.functions import log_cosh as logcosh
from tutorlib.keras.losses.functions import mean_absolute_error as mae
from tutorlib.keras.losses.functions import mean_absolute_percentage_error as mape
from tutorlib.keras.losses.functions import mean_squared_error as mse
from tutorlib.keras.losses.functions import mean_squared_logarithmic_error as msle
from tutorlib.keras.metrics.accuracy import (
    Accuracy,
    BinaryAccuracy,
    CategoricalAccuracy,
    SparseCategoricalAccuracy,
    SparseTopKCategoricalAccuracy,
    TopKCategoricalAccuracy,
    binary_accuracy,
    categorical_accuracy,
    sparse_categorical_accuracy,
    sparse_top_k_categorical_accuracy,
    top_k_categorical_accuracy,
)
from tutorlib.keras.metrics.base import Mean, MeanMetricWrapper, Metric, Sum
from tutorlib.keras.metrics.confusion import (
    AUC,
    FalseNegatives,
    FalsePositives,
    Precision,
    Recall,
    TrueNegatives,
    TruePositives,
)
from tutorlib.keras.metrics.errors import (
    BinaryCrossentropy,
    CategoricalCrossentropy,
    CosineSimilarity,
    MeanAbsoluteError,
    MeanAbsolutePercentageError,
    MeanSquaredError,
    MeanSquaredLogarithmicError,
    RootMeanSquaredError,
    SparseCategoricalCrossentropy,
)
from tutorlib.keras.metrics.names import get
from tutorlib.tf._namespace import publish

KLD, MAE, MAPE, MSE, MSLE = kld, mae, mape, mse, msle
kullback_leibler_divergence = kld

publish(globals())
