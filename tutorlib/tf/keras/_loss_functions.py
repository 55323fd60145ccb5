"""The functions that are both losses and metrics, under the short names that Keras gives them."""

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

KLD, MAE, MAPE, MSE, MSLE = kld, mae, mape, mse, msle
kullback_leibler_divergence = kld
