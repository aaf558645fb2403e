"""Texts to extract from."""
