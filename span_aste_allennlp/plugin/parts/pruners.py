"""`model.pruner`."""

from abc import ABC, abstractmethod

from allennlp.common import Registrable
from torch import Tensor

from span_aste_allennlp.modules import pruning


class Pruner(Registrable, ABC):
    """A subclass of `modules.pruning.Pruning`, which has the mention loss and a top-k."""

    default_implementation = "dual_channel"

    @abstractmethod
    def forward(self, log_probs: Tensor, fits: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Masks of the target pool and of the opinion pool, each (batch, spans).

        `log_probs`, (batch, spans, 3), is for invalid, target and opinion. `fits`, (batch, spans),
        marks the spans that end inside their sentence, and `lengths`, (batch,), counts its words.
        """


@Pruner.register("dual_channel")
class DualChannel(pruning.DualChannelPruning, Pruner): ...


@Pruner.register("single_channel")
class SingleChannel(pruning.SingleChannelPruning, Pruner): ...
