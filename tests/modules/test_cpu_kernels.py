import pytest
import torch

from span_aste_allennlp.modules.cpu_kernels import prefer_bit_dropout, prefer_onednn


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_keeps_its_rate_its_scale_and_torchs_seed(rate):
    dropout, ones = torch.nn.Dropout(rate), torch.ones(333, 301, requires_grad=True)
    prefer_bit_dropout(dropout)
    torch.manual_seed(0)
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean().item() == pytest.approx(rate, abs=0.005)
    assert first.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    assert torch.equal(torch.autograd.grad(first.sum(), ones)[0], first)
    assert not torch.equal(first, second)
    torch.manual_seed(0)
    assert torch.equal(dropout(ones), first)
    assert torch.equal(dropout.eval()(ones), ones)


@torch.inference_mode()
def test_onednn_gives_the_same_product():
    layer, inputs = torch.nn.Linear(7, 5), torch.randn(2, 3, 7)
    expected = layer(inputs)
    prefer_onednn(layer)
    torch.testing.assert_close(layer(inputs), expected)


def test_the_onednn_layer_works_under_autocast():
    layer, inputs = torch.nn.Linear(4, 4), torch.ones(2, 4)
    with torch.autocast("cpu", torch.float16):
        expected = layer(inputs)
        prefer_onednn(layer)
        assert torch.equal(layer(inputs), expected)
