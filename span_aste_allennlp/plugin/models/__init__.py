"""The registered models."""

from span_aste_allennlp.plugin.models import sarcasm, segments, triplets  # noqa: F401
