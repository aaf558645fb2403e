"""The registered metrics."""

from span_aste_allennlp.plugin.metrics import records  # noqa: F401
