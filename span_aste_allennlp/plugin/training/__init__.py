"""What `allennlp train` builds around a model."""

from span_aste_allennlp.plugin.training import optimization, train_model, trainer, workers  # noqa: F401
