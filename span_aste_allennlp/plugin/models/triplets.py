"""The registered Span-ASTE model."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.modules.layers import Classifier
from span_aste_allennlp.modules.triplet_network import Gold, TripletNetwork
from span_aste_allennlp.plugin.dataset_readers.fields import SENTIMENT_LABELS, TARGET_KINDS
from span_aste_allennlp.plugin.encoders import Encoder
from span_aste_allennlp.plugin.models.segments import SegmentModel
from span_aste_allennlp.plugin.parts import Decoder, PairScorer, Pruner, SpanRepresentation
from span_aste_allennlp.triplets.task import TripletTask


@Model.register("span_aste")
class SpanAste(SegmentModel):
    """Xu, Chia and Bing (2021). `hidden_dim` and `dropout` are the mention module's."""

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[Encoder],
        span_representation: Lazy[SpanRepresentation],
        pruner: Pruner,
        pair_scorer: Lazy[PairScorer],
        decoder: Decoder,
        max_span_width: int = 8,
        hidden_dim: int = 150,
        dropout: float = 0.4,
        **kwargs: Any,
    ) -> None:
        if max_span_width < 1:
            raise InputError(f"max_span_width is {max_span_width}; it must be 1 or more")
        names = vocab.get_index_to_token_vocabulary(SENTIMENT_LABELS)
        sentiments = [names[index] for index in range(len(names))]
        super().__init__(vocab, **kwargs)
        with self.building(TripletTask(sentiments, decoder), encoder) as words:
            spans = span_representation.construct(input_dim=words.output_dim)
            self.network = TripletNetwork(
                words,
                spans,
                Classifier(spans.output_dim, hidden_dim, 3, dropout),
                pruner,
                pair_scorer.construct(
                    word_dim=words.output_dim,
                    span_dim=spans.output_dim,
                    classes=1 + len(sentiments),
                ),
                max_span_width,
                implicit_targets="implicit" in vocab.get_token_to_index_vocabulary(TARGET_KINDS),
            )

    @overrides
    def loss(self, scores: Any, **labels: Any) -> torch.Tensor:
        mentions, pairs = labels["mentions"], labels["span_pairs"]
        gold = Gold(mentions["labels"], mentions["weights"], pairs["labels"], pairs["weights"])
        return self.network.loss(scores, gold)
