"""Guess first: a cell's output is held back until the learner has said what it will be."""
