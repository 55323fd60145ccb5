"""The layers."""

from tutorlib.keras.layers import merging, normalization, pooling, reshaping, simple
from tutorlib.keras.layers.base import Layer
from tutorlib.keras.layers.convolution import Conv1D, Conv2D, Conv2DTranspose
from tutorlib.keras.layers.dense import Dense, Embedding
from tutorlib.keras.layers.dropout import Dropout
from tutorlib.keras.layers.input import Input, InputLayer
from tutorlib.keras.layers.input_spec import InputSpec
from tutorlib.tf._namespace import publish

Convolution1D, Convolution2D, Convolution2DTranspose = Conv1D, Conv2D, Conv2DTranspose
MaxPool1D, MaxPool2D = pooling.MaxPooling1D, pooling.MaxPooling2D
AvgPool1D, AvgPool2D = pooling.AveragePooling1D, pooling.AveragePooling2D
GlobalMaxPool1D, GlobalMaxPool2D = pooling.GlobalMaxPooling1D, pooling.GlobalMaxPooling2D
GlobalAvgPool1D, GlobalAvgPool2D = pooling.GlobalAveragePooling1D, pooling.GlobalAveragePooling2D

publish(globals(), [merging, normalization, pooling, reshaping, simple])
