"""Metrics: numbers that are gathered batch by batch, for people to read."""
