"""The span model for sarcasm targets, and the sequence labeller that is its baseline."""

from typing import Any, NamedTuple

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp_models.tagging.models.crf_tagger import CrfTagger
from overrides import overrides
from torch import Tensor

from span_aste_allennlp.modules.layers import Classifier
from span_aste_allennlp.modules.sarcasm_network import SarcasmNetwork
from span_aste_allennlp.plugin.encoders import Encoder
from span_aste_allennlp.plugin.models.segments import SegmentModel
from span_aste_allennlp.plugin.parts import SpanRepresentation
from span_aste_allennlp.sarcasm.task import SarcasmTask


@Model.register("sarcasm")
class SarcasmSpans(SegmentModel):
    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[Encoder],
        span_representation: Lazy[SpanRepresentation],
        max_span_width: int = 12,
        hidden_dim: int = 150,
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        with self.building(SarcasmTask(), encoder) as words:
            spans = span_representation.construct(input_dim=words.output_dim)
            mention = Classifier(spans.output_dim, hidden_dim, 1, dropout)
            self.network = SarcasmNetwork(words, spans, mention, max_span_width)

    @overrides
    def loss(self, scores: Any, **labels: Any) -> Tensor:
        return self.network.loss(scores, **labels["mentions"])


class _EncodedWords(TextFieldEmbedder):
    """Hands the tagger the vectors that our encoder has already made."""

    def forward(self, text: dict[str, dict[str, Tensor]], **_: Any) -> Tensor:
        return text["words"]["vectors"]

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.dim = dim

    def get_output_dim(self) -> int:
        return self.dim


class _Tagged(NamedTuple):
    tagger: Any
    text: dict[str, dict[str, Tensor]]

    def outputs(self) -> dict[str, Tensor]:
        """The runs of tagged words on the Viterbi path."""
        rows = enumerate(self.tagger(self.text)["tags"])
        spans: list[list[int]] = []
        for row, index in ((row, i) for row, tags in rows for i, tag in enumerate(tags) if tag):
            first = spans.pop()[1] if spans and spans[-1][::2] == [row, index - 1] else index
            spans.append([row, first, index])
        return {"spans": torch.tensor(spans), "span_probs": torch.ones(len(spans))}


class _TaggerNetwork(torch.nn.Module):
    max_span_width = 256  # a run of tags has no limit but the segment's

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        tags, dim = Vocabulary(tokens_to_add={"labels": ["O", "T"]}), encoder.output_dim
        self.encoder = encoder
        self.tagger = CrfTagger(tags, _EncodedWords(dim), PassThroughEncoder(dim))

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        piece_words: Tensor,
        word_mask: Tensor,
        **_: object,
    ) -> _Tagged:
        vectors = self.encoder(piece_ids, piece_mask, piece_words, word_mask)
        words = {"vectors": vectors, "mask": word_mask}
        return _Tagged(self.tagger, {"words": words})


@Model.register("sarcasm_crf")
class SarcasmCrf(SegmentModel):
    """The CRF tagger of allennlp-models. An answer with no tagged word is OUTSIDE."""

    def __init__(self, vocab: Vocabulary, encoder: Lazy[Encoder], **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        with self.building(SarcasmTask(spans_are_final=True), encoder) as words:
            self.network = _TaggerNetwork(words)

    @overrides
    def loss(self, scores: Any, **labels: Any) -> Tensor:
        tags = torch.zeros_like(scores.text["words"]["mask"], dtype=torch.long)
        for row, first, last, _ in labels["mentions"]["labels"].tolist():
            if first >= 0:
                tags[row, first : last + 1] = 1
        return scores.tagger(scores.text, tags)["loss"]
