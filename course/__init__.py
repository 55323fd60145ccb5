"""The course source: each lesson's text and exercises."""
