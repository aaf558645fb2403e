"""torch's fused AdamW, which here can train bfloat16 weights too."""

from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw


class CompensatedAdamW(torch.optim.AdamW):
    """Clips the gradient's norm, then takes torch's fused AdamW step.

    Only a CPU is given bfloat16 weights. Most updates are too small to change one, so they go to a
    `remainder` first, and the weight takes from it what it can hold (Kahan summation).
    """

    def __init__(self, groups: list[dict[str, Any]], beta2: float, max_grad_norm: float) -> None:
        super().__init__(groups, betas=(0.9, beta2), fused=True)
        self.max_grad_norm = max_grad_norm

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        learning = [(p, g) for g in self.param_groups for p in g["params"] if p.grad is not None]
        norm = torch.nn.utils.get_total_norm([weight.grad for weight, _ in learning]).float()
        # The fused step divides gradients by `grad_scale`, which a float16 scaler may have set.
        scale = getattr(self, "grad_scale", None)
        self.grad_scale: Any = (norm / self.max_grad_norm).clamp(min=1 if scale is None else scale)
        for weight, group in learning:
            if weight.dtype == torch.bfloat16:
                self._compensated_step(weight, weight.grad, group)
                weight.grad = None
        super().step()
        self.grad_scale = scale

    # torch's AdamW under autocast is as quick, but needs float32 weights. For BERT that is 1.3 GB
    # of weights, gradients and moments against 0.8, and checkpoints and archives grow likewise.
    def _compensated_step(self, weight: Tensor, grad: Tensor, group: dict[str, Any]) -> None:
        state = self.state[weight]
        if not state:
            state["step"] = torch.zeros(())
            state |= {name: torch.zeros_like(weight) for name in ("exp_avg", "exp_avg_sq")}
        if "remainder" not in state:
            state["remainder"] = torch.zeros_like(weight)
        adamw(
            [state["remainder"]],
            [grad],
            [state["exp_avg"]],
            [state["exp_avg_sq"]],
            [],
            [state["step"]],
            fused=True,
            grad_scale=self.grad_scale,
            amsgrad=False,
            beta1=group["betas"][0],
            beta2=group["betas"][1],
            lr=group["lr"],
            weight_decay=0.0,
            eps=group["eps"],
            maximize=False,
        )
        remainder = state["remainder"].add_(weight, alpha=-group["lr"] * group["weight_decay"])
        before = grad.copy_(weight)  # the spent gradient serves as scratch space
        remainder.add_(before.sub_(weight.add_(remainder)))
