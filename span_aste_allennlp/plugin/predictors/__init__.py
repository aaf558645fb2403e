"""The registered predictors."""

from span_aste_allennlp.plugin.predictors import records  # noqa: F401
