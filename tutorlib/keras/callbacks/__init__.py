"""Callbacks: code that `fit` calls between batches and epochs."""
