"""The layers."""

from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.convolution import Conv1D, Conv2D, Conv2DTranspose
from tutorlib.keras.layers.dense import Dense, Embedding
from tutorlib.keras.layers.dropout import Dropout
from tutorlib.keras.layers.input import Input, InputLayer
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.keras.layers.merging import (
    Add,
    Average,
    Concatenate,
    Maximum,
    Multiply,
    Subtract,
    add,
    average,
    concatenate,
    multiply,
)
from tutorlib.keras.layers.normalization import (
    BatchNormalization,
    LayerNormalization,
    Normalization,
)
from tutorlib.keras.layers.pooling import (
    AveragePooling1D,
    AveragePooling2D,
    GlobalAveragePooling1D,
    GlobalAveragePooling2D,
    GlobalMaxPooling1D,
    GlobalMaxPooling2D,
    MaxPooling1D,
    MaxPooling2D,
)
from tutorlib.keras.layers.reshaping import Flatten, Permute, Reshape, UpSampling2D, ZeroPadding2D
from tutorlib.keras.layers.simple import (
    ELU,
    Activation,
    Identity,
    Lambda,
    LeakyReLU,
    ReLU,
    Rescaling,
    Softmax,
)
from tutorlib.tf._namespace import publish

Convolution1D, Convolution2D, Convolution2DTranspose = Conv1D, Conv2D, Conv2DTranspose
MaxPool1D, MaxPool2D = MaxPooling1D, MaxPooling2D
AvgPool1D, AvgPool2D = AveragePooling1D, AveragePooling2D
GlobalMaxPool1D, GlobalMaxPool2D = GlobalMaxPooling1D, GlobalMaxPooling2D
GlobalAvgPool1D, GlobalAvgPool2D = GlobalAveragePooling1D, GlobalAveragePooling2D

publish(globals())
