"""The model's parts under the names that configs use. Register a subclass to add your own."""

from allennlp.common import Registrable

from span_aste_allennlp.modules import pairs, pruning, spans
from span_aste_allennlp.triplets import decoding


class SpanRepresentation(Registrable):
    """Built with `input_dim`. See `modules.spans.Spans`."""

    default_implementation = "endpoint"


class Pruner(Registrable):
    """See `modules.pruning.Pruning`."""

    default_implementation = "dual_channel"


class PairScorer(Registrable):
    """Built with `word_dim`, `span_dim` and `classes`. See `modules.pairs.ConcatenatedPairs`."""

    default_implementation = "concatenated"


class Decoder(Registrable):
    """See `decoding.TripletDecoder`."""

    default_implementation = "greedy"


@SpanRepresentation.register("endpoint")
class Endpoint(spans.EndpointSpans, SpanRepresentation): ...


@SpanRepresentation.register("max_pooling")
class MaxPooling(spans.MaxPooledSpans, SpanRepresentation): ...


@SpanRepresentation.register("mean_pooling")
class MeanPooling(spans.MeanPooledSpans, SpanRepresentation): ...


@Pruner.register("dual_channel")
class DualChannel(pruning.DualChannelPruning, Pruner): ...


@Pruner.register("single_channel")
class SingleChannel(pruning.SingleChannelPruning, Pruner): ...


@PairScorer.register("concatenated")
class Concatenated(pairs.ConcatenatedPairs, PairScorer): ...


@PairScorer.register("rich")
class Rich(pairs.RichPairs, PairScorer): ...


@Decoder.register("greedy")
class Greedy(decoding.TripletDecoder, Decoder): ...
