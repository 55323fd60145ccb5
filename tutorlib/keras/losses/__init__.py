"""Losses: the numbers that training makes smaller."""
