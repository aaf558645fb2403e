"""Drop-in layers for where torch's own CPU kernels are slow."""

import numpy as np
import torch
from torch import Tensor, nn


class _BitDropout(nn.Dropout):
    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu and 0 < self.p < 1):
            return super().forward(inputs)
        # Seeded from torch, so that torch's seed still decides the run.
        generator = np.random.SFC64(int(torch.randint(2**62, ())))
        bits = generator.random_raw(inputs.numel() // 4 + 1).view(np.int16)[: inputs.numel()]
        mask = inputs.new_empty(inputs.shape)
        torch.ge(torch.from_numpy(bits).view_as(mask), int((self.p - 0.5) * 2**16), out=mask)
        return inputs * mask.div_(1 - self.p)


class _OneDnnLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        if torch.is_autocast_enabled("cpu"):  # which can't cast oneDNN's own tensors
            return super().forward(inputs)
        return super().forward(inputs.to_mkldnn()).to_dense()


def prefer_bit_dropout(module: nn.Module) -> None:
    """For training: drawing torch's dropout masks takes nearly a tenth of a step."""
    for layer in module.modules():
        if type(layer) is nn.Dropout:
            layer.__class__ = _BitDropout


def prefer_onednn(module: nn.Module) -> None:
    """For prediction: torch's default float32 products are half as fast on AMD's processors."""
    if torch.backends.mkldnn.is_available():
        for layer in module.modules():
            is_plain = type(layer) is nn.Linear
            if is_plain and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
                layer.__class__ = _OneDnnLinear
