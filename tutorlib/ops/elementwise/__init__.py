"""Ops that treat each element on its own. Start with arithmetic.py."""
