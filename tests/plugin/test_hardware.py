import pytest
import torch

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.plugin.hardware import cuda_number, number_format, shorten_weights
from span_aste_allennlp.plugin.predictors.loading import load_predictor


def pretend_gpus(monkeypatch, count):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: count > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)


@pytest.mark.parametrize(
    ("gpus", "device", "number"),
    [(0, None, -1), (2, None, 0), (2, "cpu", -1), (2, "cuda", 0), (2, "cuda:1", 1)],
)
def test_a_device_has_allennlps_number(monkeypatch, gpus, device, number):
    pretend_gpus(monkeypatch, gpus)
    assert cuda_number(device) == number


@pytest.mark.parametrize(
    ("gpus", "device", "message"),
    [
        (0, "cuda", "can't be used: torch"),
        (2, "cuda:2", "the last GPU is cuda:1"),
        (2, "gpu", "use cpu, cuda"),
        (2, "cuda:-1", "use cpu, cuda"),
    ],
)
def test_an_unusable_device_is_refused(monkeypatch, fixtures, gpus, device, message):
    pretend_gpus(monkeypatch, gpus)
    with pytest.raises(InputError, match=message):
        load_predictor(fixtures / "absent.tar.gz", device=device)


@pytest.mark.parametrize(
    ("capability", "expected"),
    [((6, 1), torch.float32), ((7, 5), torch.float16), ((9, 0), torch.bfloat16)],
)
def test_a_card_gets_the_format_that_it_has(monkeypatch, capability, expected):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert number_format("auto", torch.device("cuda")) == expected


def test_only_a_cpu_gets_short_weights():
    for device, expected in [("cpu", torch.bfloat16), ("meta", torch.float32)]:
        layer = torch.nn.Linear(2, 2, device=device)
        shorten_weights(layer, "bfloat16", for_training=True)
        assert layer.weight.dtype == expected
