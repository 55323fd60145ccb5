"""Ops that look along an axis: to merge its values, count them or put them in order."""
