"""The paper's optimiser and schedule, with settings that are easy to override."""

from typing import Any

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler, LinearWithWarmup
from allennlp.training.optimizers import Optimizer

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.modules.adamw import CompensatedAdamW


@Optimizer.register("encoder_adamw")
class EncoderAdamW(Optimizer, CompensatedAdamW):
    """AdamW with one rate and decay for the encoder, and a plain rate for the rest."""

    def __init__(
        self,
        model_parameters: list[Any],
        lr: float = 1e-3,
        encoder_lr: float = 5e-5,
        encoder_weight_decay: float = 0.01,
        beta2: float = 0.98,
        max_grad_norm: float = 5.0,
    ) -> None:
        encoder = [value for name, value in model_parameters if "network.encoder." in name]
        rest = [value for name, value in model_parameters if "network.encoder." not in name]
        groups = [
            {"params": encoder, "lr": encoder_lr, "weight_decay": encoder_weight_decay},
            {"params": rest, "lr": lr, "weight_decay": 0.0},
        ]
        super().__init__(groups, beta2, max_grad_norm)


@LearningRateScheduler.register("warmup_fraction")
class WarmupFraction(LinearWithWarmup):
    """Linear warm-up over a fraction of all steps, then linear decay to 0."""

    def __init__(
        self,
        optimizer: torch.optim.Optimizer,
        num_epochs: int,
        num_steps_per_epoch: int | None,
        fraction: float = 0.1,
    ) -> None:
        if num_steps_per_epoch is None:
            raise InputError(
                "the learning rate's schedule needs the number of batches; "
                "set data_loader.batches_per_epoch, or leave max_instances_in_memory out"
            )
        warmup_steps = round(fraction * num_epochs * num_steps_per_epoch)
        super().__init__(optimizer, num_epochs, num_steps_per_epoch, warmup_steps)
