"""Tensors of text."""
