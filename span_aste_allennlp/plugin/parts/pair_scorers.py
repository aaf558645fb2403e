"""`model.pair_scorer`."""

from abc import ABC, abstractmethod

from allennlp.common import Registrable
from torch import Tensor

from span_aste_allennlp.modules import pairs
from span_aste_allennlp.modules.pairs import Pool


class PairScorer(Registrable, ABC):
    """A torch module that is built with `word_dim`, `span_dim` and `classes`."""

    default_implementation = "concatenated"

    @abstractmethod
    def forward(self, words: Tensor, targets: Pool, opinions: Pool, pairs: Tensor) -> Tensor:
        """Logits for invalid and for each sentiment: (pairs, classes).

        `words` is (batch, words, word_dim). A pool has `spans`, (kept, 3), and `vectors`,
        (kept, span_dim). `pairs`, (pairs, 2), indexes the two pools.
        """


@PairScorer.register("concatenated")
class Concatenated(pairs.ConcatenatedPairs, PairScorer): ...


@PairScorer.register("rich")
class Rich(pairs.RichPairs, PairScorer): ...
