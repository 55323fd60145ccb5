"""From what was handed in to students and their notebooks. Nothing here runs a student's code."""
