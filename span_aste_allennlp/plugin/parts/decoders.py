"""`model.decoder`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from allennlp.common import Registrable

from span_aste_allennlp.records import Labels
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment
from span_aste_allennlp.triplets import decoding, points


class Decoder(Registrable, ABC):
    """Runs on NumPy arrays. A user's `--threshold` is set on a copy of it."""

    default_implementation = "greedy"
    threshold: float | None

    @abstractmethod
    def decode(
        self, outputs: Arrays, segments: Sequence[Segment], sentiments: Sequence[str]
    ) -> list[Labels]:
        """The labels of each row of a batch.

        `mentions`, `targets` and `opinions` list spans, (spans, 3), with `mention_probs`,
        (mentions, 3). `pairs`, (pairs, 2), indexes the targets and the opinions, with
        `pair_probs`, (pairs, 1 + sentiments).
        """


@Decoder.register("greedy")
class Greedy(decoding.TripletDecoder, Decoder): ...


@Decoder.register("points")
class Points(points.PointDecoder, Decoder): ...
