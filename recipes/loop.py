"""The training loop and its counterpart."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from recipes.batches import Batch, Encoded, collate, in_order
from recipes.network import Logits, Network

_Item = TypeVar("_Item")

_WARMUP_SHARE = 0.06
_TOKENS_TO_PREDICT = 4000


def fit(
    name: str, rates: Mapping[nn.Module, float], steps: Iterable[_Item], count: int, loss: Callable[[_Item], Tensor]
) -> None:
    """AdamW, with rates that rise and then fall to zero."""
    groups: list[dict[str, Any]] = [
        {"params": [p for p in part.train().parameters() if p.requires_grad], "lr": lr} for part, lr in rates.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / count / _WARMUP_SHARE, (1 - step / count) / (1 - _WARMUP_SHARE), 1)
    )
    started, recent = time.monotonic(), []
    for number, step in enumerate(steps, start=1):
        value = loss(step)
        value.backward()
        nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append(value.detach())
        if number == 50 or number % -(-count // 6) == 0:
            mean, seconds = torch.stack(recent[-100:]).mean().item(), time.monotonic() - started
            print(f"{name}: step {number} of {count}, loss {mean:.3f}, {seconds:.0f} s", flush=True)
    for part in rates:
        part.eval()


def loaded(batches: Sequence[Sequence[Encoded]]) -> Iterator[Batch]:
    return map(collate, batches)


@torch.no_grad()
def predict(network: Network, threads: Sequence[Encoded]) -> Logits:
    outputs = map(network.eval(), loaded(in_order(threads, _TOKENS_TO_PREDICT)))
    return Logits(*map(torch.cat, zip(*outputs, strict=True)))


def without_dropout(module: nn.Module) -> None:
    """On a CPU it would take a third of the time."""
    for part in module.modules():
        if isinstance(part, nn.Dropout):
            part.p = 0.0
