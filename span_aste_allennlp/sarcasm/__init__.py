"""Sarcasm target identification, as the ALTA 2019 shared task defines it."""
