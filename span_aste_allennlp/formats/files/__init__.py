"""Bytes to lines and cells, and output that is whole or absent."""
