"""Extraction over HTTP. Needs the `serve` extra."""
