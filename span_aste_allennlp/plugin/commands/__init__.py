"""Replacements for AllenNLP's `train`, `evaluate` and `predict`."""

from span_aste_allennlp.plugin.commands import evaluate, predict, train  # noqa: F401
