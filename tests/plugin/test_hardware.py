import pytest
import torch

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.plugin.hardware import cuda_number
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
