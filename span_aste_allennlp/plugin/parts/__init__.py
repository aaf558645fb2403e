"""The model's parts under the names that configs use. Register a subclass to add your own."""

from span_aste_allennlp.plugin.parts.category_heads import CategoryHead
from span_aste_allennlp.plugin.parts.decoders import Decoder
from span_aste_allennlp.plugin.parts.pair_scorers import PairScorer
from span_aste_allennlp.plugin.parts.pruners import Pruner
from span_aste_allennlp.plugin.parts.span_representations import SpanRepresentation

__all__ = ["CategoryHead", "Decoder", "PairScorer", "Pruner", "SpanRepresentation"]
