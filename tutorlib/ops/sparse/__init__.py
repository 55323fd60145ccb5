"""Tensors that are mostly zeros."""
