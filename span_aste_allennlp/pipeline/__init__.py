"""Texts to batches to records, over any back end."""
