"""The base of the encoders that a config can name."""

from abc import abstractmethod
from pathlib import Path

from allennlp.common import Registrable

from span_aste_allennlp.modules.encoders import WordEncoder
from span_aste_allennlp.text.pieces import PieceSplitter

MAX_PIECES = 512
"""No segment is given more, however many an encoder could take."""


class Encoder(WordEncoder, Registrable):
    """Gives a vector for each word: (batch, words, output_dim).

    A subclass sets `output_dim` and `splitter`, which turns words into piece ids, and implements
    `encode`, from (batch, pieces) to (batch, pieces, output_dim), and `save`.

    Beside its settings, the constructor may take `vocab`, and must take `stored`. That is None for
    a new model. When the weights are about to come from an archive, it is the folder that `save`
    wrote, and the constructor must read nothing else.
    """

    default_implementation = "transformer"
    splitter: PieceSplitter

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write all that rebuilds the encoder but its weights. This part writes the splitter."""
        self.splitter.save(folder)
