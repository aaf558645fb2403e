"""The factored network against the paper's equations, written out one span and pair at a time."""

import math
from contextlib import nullcontext

import pytest
import torch

from span_aste_allennlp.modules.categories import CategoryLists, CategoryMatcher
from span_aste_allennlp.modules.encoders import WordEncoder
from span_aste_allennlp.modules.layers import Classifier, bucket, range_max
from span_aste_allennlp.modules.pairs import ConcatenatedPairs, RichPairs
from span_aste_allennlp.modules.pruning import DualChannelPruning, SingleChannelPruning
from span_aste_allennlp.modules.sarcasm_network import SarcasmNetwork
from span_aste_allennlp.modules.sentences import Conventions, SentenceModule
from span_aste_allennlp.modules.spans import EndpointSpans, MaxPooledSpans, MeanPooledSpans
from span_aste_allennlp.modules.triplet_loss import Gold, triplet_loss
from span_aste_allennlp.modules.triplet_network import TripletNetwork

DIM = 6


class Lookup(WordEncoder):
    def __init__(self):
        super().__init__()
        self.output_dim = DIM
        self.table = torch.nn.Embedding(100, DIM)

    def encode(self, piece_ids, piece_mask):
        return self.table(piece_ids)

    def embed(self, piece_ids):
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
    torch.testing.assert_close(triplet_loss(network, scores, gold), expected, rtol=1e-5, atol=1e-4)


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


def full_network():
    network = build(pairs=RichPairs, implicit=True)
    network.sentence = SentenceModule(DIM, network.spans.output_dim, 3, 0.1)
    network.conventions, network.categoriser = Conventions(2, DIM), CategoryMatcher(DIM)
    return network.eval()


def test_implicit_pairs_and_topics_are_the_same_in_any_batch():
    network = full_network()
    together = network(*inputs(30, 7, 1), conventions=torch.zeros(3, dtype=torch.long))
    for row, length in enumerate([30, 7, 1]):
        alone = network(*inputs(length), conventions=torch.zeros(1, dtype=torch.long))
        assert (-1, -1, -1, -1) in pair_table(alone)
        torch.testing.assert_close(pair_table(together, row), pair_table(alone))
        topics = together.outputs()["pair_topics"][together.pair_spans()[:, 0] == row]
        torch.testing.assert_close(topics, alone.outputs()["pair_topics"], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("z", [0.1, 0.5, 9.0])
@pytest.mark.parametrize("pruner", [DualChannelPruning, SingleChannelPruning])
def test_sizes_worked_out_beforehand_are_the_true_ones(pruner, z):
    network, lengths = build(pruner=pruner(z), implicit=True), [30, 10, 3, 1]
    network.pruner.train()
    counted, known = network(*inputs(*lengths)), network(*inputs(*lengths), lengths=lengths)
    assert torch.equal(counted.pair_spans(), known.pair_spans())


def test_a_training_step_stays_on_its_device_and_reads_no_value_back(monkeypatch):
    """A meta tensor has no values, and cannot be mixed with a tensor of the CPU."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # it has no meta form

    def zeros(*shape, dtype=torch.long):
        return torch.zeros(shape, dtype=dtype, device="meta")

    network, batch = full_network().train().to("meta"), [t.to("meta") for t in inputs(9, 4)]
    scores = network(*batch, conventions=zeros(2), lengths=[9, 4])
    weights, flags = zeros(3, dtype=torch.float), zeros(2, 2, dtype=torch.bool)
    lists = CategoryLists(zeros(2, 2, DIM, dtype=torch.float), flags, flags)
    gold = Gold(zeros(3, 4), weights, zeros(3, 6), weights, flags, zeros(3, 6), lists)
    triplet_loss(network, scores, gold).backward()
    assert all(weight.grad.is_meta for weight in network.parameters())

    sarcasm = SarcasmNetwork(network.encoder, network.spans, Classifier(32, 8, 1, 0).to("meta"), 8)
    assert sarcasm.loss(sarcasm.to("meta")(*batch), zeros(3, 4), weights).is_meta


def test_an_unlabelled_opinion_may_be_any_span():
    network = build()
    mentions, pairs = paper(network, 9)
    target = next(iter(pairs))[:2]
    labels = torch.tensor([[0, *target, 1]]), torch.tensor([[0, *target, -1, -1, 2]])
    gold = Gold(labels[0], torch.ones(1), labels[1], torch.ones(1), torch.tensor([[True, False]]))
    expected = -sum(p[1] if span == target else p[::2].logsumexp(0) for span, p in mentions.items())
    expected -= sum(p[0] for pair, p in pairs.items() if pair[:2] != target)
    expected -= max(p[2] for pair, p in pairs.items() if pair[:2] == target)
    torch.testing.assert_close(triplet_loss(network, network(*inputs(9)), gold), expected)
