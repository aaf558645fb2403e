"""AdamW that can train bfloat16 weights as they are.

At the batch sizes of this task a step is bound by memory traffic, not arithmetic. Keeping weights,
gradients and moments in bfloat16 halves that traffic and needs no casts.
"""

from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw


class CompensatedAdamW(torch.optim.Optimizer):
    """Clips the gradient's norm, then takes torch's fused AdamW step.

    Most updates are too small to change a bfloat16 weight. So they go to a `remainder` first, and
    the weight takes from it what it can hold (Kahan summation).
    """

    def __init__(self, groups: list[dict[str, Any]], beta2: float, max_grad_norm: float) -> None:
        super().__init__(groups, {"betas": (0.9, beta2)})
        self.max_grad_norm = max_grad_norm

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        grads = [p.grad for g in self.param_groups for p in g["params"] if p.grad is not None]
        norm = torch.nn.utils.get_total_norm(grads).float()
        divisor = (norm / self.max_grad_norm).clamp(min=1)
        for group in self.param_groups:
            # One weight at a time, so that it is still in the cache for the compensation.
            for weight in group["params"]:
                if weight.grad is not None:
                    self._update(weight, weight.grad, divisor, group)

    def _update(self, weight: Tensor, grad: Tensor, divisor: Tensor, group: dict[str, Any]) -> None:
        state, is_short = self.state[weight], weight.dtype == torch.bfloat16
        state["step"] = state.get("step", torch.zeros(())).to(weight.device)
        for name in ("mean", "square", "remainder") if is_short else ("mean", "square"):
            if name not in state:
                state[name] = torch.zeros_like(weight)
        adamw(
            [state["remainder"] if is_short else weight],
            [grad],
            [state["mean"]],
            [state["square"]],
            [],
            [state["step"]],
            fused=True,
            grad_scale=divisor,
            amsgrad=False,
            beta1=group["betas"][0],
            beta2=group["betas"][1],
            lr=group["lr"],
            weight_decay=0.0 if is_short else group["weight_decay"],
            eps=1e-8,
            maximize=False,
        )
        if is_short:
            remainder = state["remainder"].add_(weight, alpha=-group["lr"] * group["weight_decay"])
            before = grad.copy_(weight)  # the spent gradient serves as scratch space
            remainder.add_(before.sub_(weight.add_(remainder)))
