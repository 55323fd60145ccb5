"""Optimizers: they turn gradients into changes of variables."""
