"""What `allennlp train` builds around a model."""

from span_aste_allennlp.plugin.training import optimization, train_model  # noqa: F401
