"""The registered Span-ASTE model."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.modules.categories import CategoryLists, CategoryMatcher
from span_aste_allennlp.modules.layers import Classifier
from span_aste_allennlp.modules.sentences import Conventions, SentenceModule
from span_aste_allennlp.modules.triplet_loss import Gold, triplet_loss
from span_aste_allennlp.modules.triplet_network import TripletNetwork
from span_aste_allennlp.plugin.dataset_readers.fields import (
    CATEGORY_LABELS,
    CONVENTION_LABELS,
    OPINION_KINDS,
    SENTIMENT_LABELS,
    TARGET_KINDS,
)
from span_aste_allennlp.plugin.encoders import Encoder
from span_aste_allennlp.plugin.models.segments import SegmentModel
from span_aste_allennlp.plugin.parts import (
    CategoryHead,
    Decoder,
    PairScorer,
    Pruner,
    SpanRepresentation,
)
from span_aste_allennlp.triplets.task import TripletTask


@Model.register("span_aste")
class SpanAste(SegmentModel):
    """Xu, Chia and Bing (2021).

    `encoder`, `span_representation`, `pruner`, `pair_scorer`, `decoder`: the parts.
    `category_head`: a part that gives each triplet a category. There is none by default.
    `explicit_decoder`: takes the place of `decoder` when a user asks for `explicit_only`.
    `implicit_spans`: learn implicit targets and opinions, if the training data has any.
    `max_span_width`: in words.
    `hidden_dim`, `dropout`: the mention module's.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[Encoder],
        span_representation: Lazy[SpanRepresentation],
        pruner: Pruner,
        pair_scorer: Lazy[PairScorer],
        decoder: Decoder,
        category_head: Lazy[CategoryHead] | None = None,
        explicit_decoder: Decoder | None = None,
        implicit_spans: bool = True,
        max_span_width: int = 8,
        hidden_dim: int = 150,
        dropout: float = 0.4,
        **kwargs: Any,
    ) -> None:
        if max_span_width < 1:
            raise InputError(f"max_span_width is {max_span_width}; it must be 1 or more")
        sentiments, conventions, categories = (
            _labels(vocab, space)
            for space in (SENTIMENT_LABELS, CONVENTION_LABELS, CATEGORY_LABELS)
        )
        implicit_targets, implicit_opinions = (
            implicit_spans and "implicit" in _labels(vocab, space)
            for space in (TARGET_KINDS, OPINION_KINDS)
        )
        task = TripletTask(sentiments, decoder, explicit_decoder, conventions)
        super().__init__(vocab, **kwargs)
        with self.building(task, encoder) as words:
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
                implicit_targets,
            )
            if implicit_opinions:
                sizes = (words.output_dim, spans.output_dim, len(sentiments))
                self.network.sentence = SentenceModule(*sizes, dropout)
            if conventions:
                self.network.conventions = Conventions(len(conventions), words.output_dim)
            if category_head is not None:
                head = category_head.construct(
                    word_dim=words.output_dim, categories=len(categories)
                )
                self.network.categoriser = head
                if not isinstance(head, CategoryMatcher):
                    if not categories:
                        raise InputError(
                            "no training triplet has a category; "
                            "give data with categories, or set model.category_head to null"
                        )
                    task.categories = categories

    @overrides
    def loss(self, scores: Any, **labels: Any) -> torch.Tensor:
        mentions, pairs = labels["mentions"], labels["span_pairs"]
        categories, lists = labels["categories"], None
        if self.network.categoriser is not None and "pieces" in categories:
            pieces = categories["pieces"]
            lines = self.network.encoder(**pieces)
            lists = CategoryLists(lines, pieces["word_mask"], categories["offered"])
        gold = Gold(
            mentions["labels"],
            mentions["weights"],
            pairs["labels"],
            pairs["weights"],
            labels["labelled"],
            categories["labels"],
            lists,
        )
        return triplet_loss(self.network, scores, gold)


def _labels(vocab: Vocabulary, namespace: str) -> list[str]:
    if namespace not in vocab.get_namespaces():
        return []
    names = vocab.get_index_to_token_vocabulary(namespace)
    return [names[index] for index in range(len(names))]
