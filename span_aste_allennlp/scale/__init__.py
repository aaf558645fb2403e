"""Extraction from many files on Ray. Needs the `ray` extra."""
