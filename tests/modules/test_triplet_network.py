"""The factored network against the paper's equations, written out one span and pair at a time."""

import math

import pytest
import torch

from span_aste_allennlp.modules.encoders import WordEncoder
from span_aste_allennlp.modules.layers import Classifier, bucket, range_max
from span_aste_allennlp.modules.pairs import ConcatenatedPairs, RichPairs
from span_aste_allennlp.modules.pruning import DualChannelPruning, SingleChannelPruning
from span_aste_allennlp.modules.spans import EndpointSpans, MaxPooledSpans, MeanPooledSpans
from span_aste_allennlp.modules.triplet_network import Gold, TripletNetwork

DIM = 6


class Lookup(WordEncoder):
    def __init__(self):
        super().__init__()
        self.table = torch.nn.Embedding(100, DIM)

    def encode(self, piece_ids, piece_mask):
        return self.table(piece_ids)


def build(spans=EndpointSpans, pairs=ConcatenatedPairs, pruner=None, implicit=False):
    torch.manual_seed(0)
    spans = spans(DIM)
    mention = Classifier(spans.output_dim, 32, 3, 0.4)
    scorer = pairs(DIM, spans.output_dim, 4)
    pruner = pruner or DualChannelPruning()
    return TripletNetwork(Lookup(), spans, mention, pruner, scorer, 8, implicit).eval()


def inputs(*lengths):
    """Word w of every sentence has the pieces 2w and 2w + 1."""
    word_mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    piece_mask = word_mask.repeat_interleave(2, dim=1)
    ids = torch.arange(piece_mask.size(1)).expand_as(piece_mask)
    return ids, piece_mask, torch.where(piece_mask, ids // 2, -1), word_mask


def pair_table(scores, row=0):
    pairs = [(scores.targets[t].tolist(), scores.opinions[o].tolist()) for t, o in scores.pairs]
    return {
        (*target[1:], *opinion[1:]): log_probs
        for (target, opinion), log_probs in zip(pairs, scores.pair_log_probs, strict=True)
        if target[0] == row
    }


def paper_bucket(value):
    return value if value <= 4 else min(9, int(math.log2(value)) + 3)


def paper(network, length):
    def net(classifier, *parts):
        hidden = classifier.second(classifier.first(torch.cat(parts)).relu()).relu()
        return classifier.output(hidden).log_softmax(-1)

    words = network.encoder.table.weight[: 2 * length].view(length, 2, DIM).mean(1)
    spans = {
        (a, b): torch.cat([words[a], words[b], network.spans.width.weight[paper_bucket(b - a)]])
        for a in range(length)
        for b in range(a, min(a + 8, length))
    }
    mentions = {span: net(network.mention, vector) for span, vector in spans.items()}
    targets, opinions = (
        sorted(spans, key=lambda span: -mentions[span][role].item())[: math.ceil(length / 2)]
        for role in (1, 2)
    )
    scorer = network.pair_scorer
    pairs = {
        (a, b, c, d): net(
            scorer.classifier,
            spans[a, b],
            spans[c, d],
            scorer.distance.weight[paper_bucket(min(abs(b - c), abs(a - d)))],
        )
        for a, b in targets
        for c, d in opinions
    }
    return mentions, pairs


@pytest.mark.parametrize("length", [1, 2, 9, 21])
def test_scores_and_loss_are_the_papers(length):
    network = build()
    mentions, pairs = paper(network, length)
    scores = network(*inputs(length))
    torch.testing.assert_close(pair_table(scores), pairs)
    torch.testing.assert_close(
        scores.mention_log_probs[scores.fits], torch.stack(list(mentions.values()))
    )

    labelled_pair, unreachable = list(pairs)[-1], (0, 30, 0, 0)
    gold = Gold(
        torch.tensor([[0, 0, 0, 2], [0, 0, 30, 1]]),
        torch.ones(2),
        torch.tensor([[0, *labelled_pair, 3], [0, *unreachable, 1]]),
        torch.ones(2),
    )
    expected = -sum(scores[2 if span == (0, 0) else 0] for span, scores in mentions.items())
    expected -= sum(scores[3 if pair == labelled_pair else 0] for pair, scores in pairs.items())
    torch.testing.assert_close(network.loss(scores, gold), expected, rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize("spans", [EndpointSpans, MaxPooledSpans, MeanPooledSpans])
@pytest.mark.parametrize("pairs", [ConcatenatedPairs, RichPairs])
def test_a_sentence_scores_the_same_in_any_batch(spans, pairs):
    network = build(spans, pairs, implicit=True)
    together = network(*inputs(30, 7, 1))
    for row, length in enumerate([30, 7, 1]):
        torch.testing.assert_close(pair_table(together, row), pair_table(network(*inputs(length))))


@pytest.mark.parametrize(("z", "sizes"), [(0.5, [15, 2]), (0.1, [3, 1]), (4.0, [120, 6])])
@pytest.mark.parametrize("pruner", [DualChannelPruning, SingleChannelPruning])
def test_pools_follow_each_sentences_own_length(pruner, z, sizes):
    scores = build(pruner=pruner(z))(*inputs(30, 3))
    assert scores.targets[:, 0].bincount().tolist() == sizes
    assert scores.opinions[:, 0].bincount().tolist() == sizes
    assert torch.equal(scores.targets, scores.opinions) is (pruner is SingleChannelPruning)


def test_no_candidates_is_no_error():
    scores = build(pairs=RichPairs, pruner=DualChannelPruning(min_probability=1.1))(*inputs(5))
    assert scores.outputs()["pair_probs"].shape == (0, 4)


def test_buckets():
    values = [0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 63, 64, 500]
    assert bucket(torch.tensor(values)).tolist() == [0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]


def test_pooled_spans_and_ranges():
    torch.manual_seed(0)
    words = torch.randn(2, 256, DIM)
    first, last = torch.randint(256, (2, 200)).sort(0).values
    rows = torch.randint(2, (200,))
    parts = [words[row, a : b + 1] for row, a, b in zip(rows, first, last, strict=True)]
    assert torch.equal(range_max(words, rows, first, last), torch.stack([p.amax(0) for p in parts]))
    means = MeanPooledSpans(DIM, width_dim=0)(words, torch.stack([rows, first, last], 1))
    torch.testing.assert_close(means, torch.stack([part.mean(0) for part in parts]))
