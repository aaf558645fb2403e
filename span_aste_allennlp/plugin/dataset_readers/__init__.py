"""Labelled files to instances, and instances to batches."""

from span_aste_allennlp.plugin.dataset_readers import by_length, fields, sarcasm, segments, triplets  # noqa: F401
