"""Choices and loops inside a graph: nodes that hold graphs of their own."""
