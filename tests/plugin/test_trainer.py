"""The GPU's path, as far as a CPU can take it, and data workers."""

import json

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from span_aste_allennlp.plugin.models.segments import SegmentModel
from span_aste_allennlp.plugin.training import trainer

QUICK = {"trainer.checkpointer": None, "data_loader.batch_size": 12}


def metrics_of(run):
    return json.loads((run / "metrics.json").read_bytes())


class Readings(TorchDispatchMode):
    """Counts the values that the trainer reads from a tensor, each of which waits for a GPU."""

    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.count += function is torch.ops.aten._local_scalar_dense.default
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize("precision", ["float32", "float16"])
def test_the_trainer_reads_the_loss_once_an_epoch_and_reports_its_mean(
    allennlp, train_arguments, learned, tmp_path, monkeypatch, precision
):
    losses, readings = iter([1.0, 2.0, 6.0]), Readings()
    epoch = trainer.SteadyTrainer._train_epoch

    def forward(self, **_):
        weight = next(p for p in self.parameters() if p.requires_grad)
        return {"loss": weight.sum() * 0 + next(losses)}

    def watched(self, number):
        assert (self._scaler is not None) == (precision == "float16")
        self.data_loader = list(self.data_loader)  # batches are made on the host, so not watched
        with readings:
            return epoch(self, number)

    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_READINGS", 1e9)
    monkeypatch.setattr(SegmentModel, "forward", forward)
    monkeypatch.setattr(trainer.SteadyTrainer, "_train_epoch", watched)
    settings = {
        "trainer.checkpointer": None,
        "validation_data_path": None,
        "model.precision": precision,
    }
    assert allennlp(*train_arguments(tmp_path, learned, settings)).status == 0
    assert (readings.count, metrics_of(tmp_path)["training_loss"]) == (1, 3.0)


@pytest.mark.parametrize(
    ("training", "setting"),
    [(True, "lower data_loader.batch_size"), (False, "lower validation_data_loader.batch_size")],
)
def test_running_out_of_gpu_memory_names_the_setting(
    allennlp, train_arguments, learned, tmp_path, monkeypatch, training, setting
):
    forward = SegmentModel.forward

    def hungry(self, **batch):
        if self.training == training:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return forward(self, **batch)

    monkeypatch.setattr(SegmentModel, "forward", hungry)
    result = allennlp(*train_arguments(tmp_path, learned, QUICK))
    assert result.status == 2 and setting in result.err


def test_a_loss_that_is_no_number_stops_the_run_before_it_is_saved(
    allennlp, train_arguments, learned, tmp_path
):
    result = allennlp(*train_arguments(tmp_path, learned, {"trainer.optimizer.lr": 1e30}))
    assert "lower trainer.optimizer.encoder_lr" in result.err
    assert not list(tmp_path.glob("*.th"))


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_data_workers_read_each_sentence_once_and_report_bad_files(
    allennlp, train_arguments, learned, fixtures, tmp_path
):
    loader = {"type": "multiprocess", "batch_size": 4, "num_workers": 2}
    settings = {"data_loader": loader, "validation_data_loader": loader}
    assert allennlp(*train_arguments(tmp_path / "run", learned, settings)).status == 0
    state = torch.load(tmp_path / "run/training_state_e1_b0.th")
    assert state["optimizer"]["state"][0]["step"] == 24 / 4
    gold = sum(len(json.loads(line)["triplets"]) for line in learned.read_bytes().splitlines())
    assert metrics_of(tmp_path / "run")["validation_aste_gold"] == gold
    bad = fixtures / "bad_labels/cut_short.txt"
    result = allennlp(*train_arguments(tmp_path / "bad", bad, settings))
    assert result.status == 2 and f"{bad}, line 2: " in result.err
