"""Endless quick questions. Each is a line of generated code, and the engine supplies its answer."""
