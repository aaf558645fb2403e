import pytest
import torch

from span_aste_allennlp.modules.adamw import CompensatedAdamW


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.05)])
def test_steps_follow_torchs_adamw_even_when_each_is_too_small_for_the_weight(dtype, tolerance):
    torch.manual_seed(0)
    start = (torch.randn(64, 64) / 10 + 1).bfloat16().float()  # neighbours are 0.004 or more apart
    reference, weight = (torch.nn.Parameter(start.to(t, copy=True)) for t in (torch.float32, dtype))
    settings = {"lr": 1e-3, "weight_decay": 0.1}
    torchs = torch.optim.AdamW([reference], betas=(0.9, 0.98), **settings)
    ours = CompensatedAdamW([{"params": [weight], **settings}], beta2=0.98, max_grad_norm=5)
    drift = torch.randn(64, 64)
    for step in range(200):
        reference.grad = (drift + torch.randn(64, 64)) * (1 if step % 2 else 0.01)
        weight.grad = reference.grad.to(dtype, copy=True)
        torch.nn.utils.clip_grad_norm_(reference, 5)
        torchs.step()
        ours.step()
    assert (weight - reference).norm() < tolerance * (reference - start).norm()


def test_a_scaler_changes_no_step_and_skips_one_that_overflowed():
    torch.manual_seed(0)
    plain, scaled = (torch.nn.Parameter(torch.ones(8)) for _ in range(2))
    torchs = torch.optim.AdamW([plain], lr=0.1, betas=(0.9, 0.98))
    ours = CompensatedAdamW([{"params": [scaled], "lr": 0.1}], beta2=0.98, max_grad_norm=5)
    scaler = torch.amp.GradScaler("cpu")
    for size in (0.1, 100, float("inf"), 1, 30):
        gradient = torch.randn(8) * size
        ours.zero_grad()
        scaler.scale((scaled * gradient).sum()).backward()
        scaler.step(ours)
        scaler.update()
        if gradient.isfinite().all():
            plain.grad = gradient
            torch.nn.utils.clip_grad_norm_(plain, 5)
            torchs.step()
        torch.testing.assert_close(scaled, plain)
