"""Keeping a learner's work when the lessons change, or when it moves to another folder.

saved      reads a notebook, whichever program saved it
editions   knows which cells a lesson came with, and so which ones the learner typed
matching   finds each cell of a copy in its own edition, and in the current one
merge      makes the current lesson with the typed cells in their places
upgrade    does that to a folder; restore does it with a bundle, which chooser asks for
assignment does it for an instructor's release that has changed
"""
