"""Older names for getting data ready."""

from tutorlib.tf._namespace import publish

publish(globals(), submodules="sequence".split())
