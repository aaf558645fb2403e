"""AllenNLP's trainer, with steps that never wait for a GPU and checkpoints that lose nothing."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import torch
from allennlp.nn.util import dist_reduce_sum
from allennlp.training import GradientDescentTrainer, Trainer
from allennlp.training.trainer import TrainerCheckpoint
from overrides import overrides

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.plugin.hardware import number_format

_SECONDS_BETWEEN_READINGS = 1.0


@contextmanager
def naming_the_setting(setting: str) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise InputError(
            f"the GPU ran out of memory; lower {setting} with -o, and train again with --force"
        ) from None


@Trainer.register("span_aste", constructor="from_partial_objects")
class SteadyTrainer(GradientDescentTrainer):
    """Takes the settings of `gradient_descent`. A float16 model gets a gradient scaler."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if number_format(self.model.precision, self.cuda_device) == torch.float16:
            self._scaler = torch.amp.GradScaler(self.cuda_device.type)
        self._loss_sum = torch.zeros((), device=self.cuda_device)  # over the epoch so far
        self._shown_loss, self._shown_at = 0.0, monotonic()

    @overrides
    def read_loss(self, loss: torch.Tensor) -> float:
        """For the progress bar. Reading makes the host wait for the GPU, so it is seldom done."""
        self._loss_sum += loss.detach()
        if monotonic() - self._shown_at >= _SECONDS_BETWEEN_READINGS:
            self._checked_loss_sum()
            self._shown_loss, self._shown_at = loss.item(), monotonic()
        return self._shown_loss

    def _checked_loss_sum(self) -> float:
        if math.isnan(total := self._loss_sum.item()):
            raise InputError(
                "the loss is no longer a number; lower trainer.optimizer.encoder_lr and "
                "trainer.optimizer.lr, or set model.precision to float32"
            )
        return total

    @overrides
    def _train_epoch(self, epoch: int) -> dict[str, float]:
        self._shown_at = monotonic()
        with naming_the_setting("data_loader.batch_size"):
            metrics = super()._train_epoch(epoch)
        if self._epochs_completed >= self._start_after_epochs_completed:
            steps = dist_reduce_sum(self._batches_in_epoch_completed)
            metrics["loss"] = dist_reduce_sum(self._checked_loss_sum()) / max(steps, 1)
            self._loss_sum.zero_()
        return metrics

    @overrides(check_signature=False)
    def _validation_loss(self, epoch: int) -> Any:
        with naming_the_setting("validation_data_loader.batch_size"):
            return super()._validation_loss(epoch)

    @overrides
    def train(self) -> dict[str, Any]:
        metrics = super().train()
        if "epoch" in metrics or not self._start_after_epochs_completed:
            return metrics
        # The run was recovered after its last epoch.
        last = f"metrics_epoch_{self._start_after_epochs_completed - 1}.json"
        path = Path(self._serialization_dir, last)
        return json.loads(path.read_bytes()) if path.exists() else metrics

    @overrides(check_signature=False)
    def get_checkpoint_state(self) -> TrainerCheckpoint | None:
        if checkpoint := super().get_checkpoint_state():
            on_gpu = self.cuda_device.type == "cuda"
            checkpoint.trainer_state.update(
                loss_sum=self._checked_loss_sum(),
                scaler=self._scaler and self._scaler.state_dict(),
                random=torch.get_rng_state(),
                gpu_random=torch.cuda.get_rng_state(self.cuda_device) if on_gpu else None,
            )
        return checkpoint

    @overrides(check_signature=False)
    def load_own_state(self, training_state: dict[str, Any]) -> None:
        """With these, a recovered run takes the steps that it would have taken."""
        if "random" not in training_state:
            raise InputError("an earlier release began this run; start it again with --force")
        self._loss_sum.fill_(training_state["loss_sum"])
        torch.set_rng_state(training_state["random"])
        if self._scaler and training_state["scaler"]:
            self._scaler.load_state_dict(training_state["scaler"])
        if self.cuda_device.type == "cuda" and training_state["gpu_random"] is not None:
            torch.cuda.set_rng_state(training_state["gpu_random"], self.cuda_device)
