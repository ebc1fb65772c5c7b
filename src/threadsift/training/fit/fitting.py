"""The training loop: seeded, with a progress bar, and resumable from its checkpoint."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor

from threadsift.training.data.instances import Instance
from threadsift.training.fit.checkpoints import Checkpoint
from threadsift.training.fit.stopping import Stopping
from threadsift.training.network.encoders import mixed_precision
from threadsift.training.network.losses import label_loss
from threadsift.training.network.multitask import Network

Loss = Callable[[Network, Sequence[Instance]], Tensor]
Deal = Callable[[int], Sequence[Sequence[Instance]]]
"""Takes a seed, and gives one epoch's batches."""

# One for all bars, so that they stack.
CONSOLE = Console(stderr=True)

_WARMUP_SHARE = 0.05
_MOMENTUM = 0.9
_LARGEST_GRADIENT = 2.0


@dataclass(frozen=True)
class Schedule:
    """AdamW's rates rise and then fall to zero. SGD's stay as they are."""

    epochs: int = 2
    encoder_rate: float = 1.2e-4
    reader_rate: float = 1e-3
    optimizer: Literal["adamw", "sgd"] = "adamw"
    seed: int = 0


def fit(
    network: Network,
    deal: Deal,
    schedule: Schedule,
    *,
    loss: Loss = label_loss,
    stopping: Stopping | None = None,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Train in place. Stopped and run again, it ends with the same weights as if it had never stopped."""
    optimizer = _optimizer(network, schedule)
    parts = [network, optimizer, *([stopping] if stopping else [])]
    epoch, step = checkpoint.restore(parts) if checkpoint else (0, 0)

    with progress_bar() as bar:
        task = bar.add_task("", total=schedule.epochs)
        while epoch < schedule.epochs and not (stopping and stopping.has_stopped):
            batches = deal(schedule.seed * 1000 + epoch)
            while step < len(batches) and not (stopping and stopping.has_stopped):
                done = epoch + (step + 0.5) / len(batches)
                bar.update(task, completed=done, description=f"Epoch {epoch + 1} of {schedule.epochs}")
                torch.manual_seed(hash((schedule.seed, epoch, step)) % 2**32)
                _set_rates(optimizer, schedule, done / schedule.epochs)
                value = _descend(network, optimizer, loss, batches[step])
                step += 1
                if stopping:
                    stopping.after_step(network, value, ends_epoch=step == len(batches))
                if checkpoint and (step % checkpoint.steps_apart == 0 or step == len(batches)):
                    checkpoint.save(parts, epoch, step)
            epoch, step = epoch + 1, 0
    if stopping:
        stopping.restore_best(network)
    network.eval()


def progress_bar() -> Progress:
    return Progress(console=CONSOLE, transient=True, redirect_stdout=False, disable=not CONSOLE.is_terminal)


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    groups = [{"params": [p for p in part.parameters() if p.requires_grad]} for part in network.children()]
    if schedule.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=_MOMENTUM, fused=True)
    return torch.optim.AdamW(groups, fused=True)


def _set_rates(optimizer: torch.optim.Optimizer, schedule: Schedule, done: float) -> None:
    factor = 1 if schedule.optimizer == "sgd" else min(done / _WARMUP_SHARE, (1 - done) / (1 - _WARMUP_SHARE))
    for group, rate in zip(optimizer.param_groups, (schedule.encoder_rate, schedule.reader_rate), strict=True):
        group["lr"] = rate * factor


def _descend(network: Network, optimizer: torch.optim.Optimizer, loss: Loss, batch: Sequence[Instance]) -> float:
    if not network.training:
        network.train()
    optimizer.zero_grad()
    with mixed_precision(network.device):
        value = loss(network, batch)
    value.backward()
    torch.nn.utils.clip_grad_norm_([p for group in optimizer.param_groups for p in group["params"]], _LARGEST_GRADIENT)
    optimizer.step()
    return value.item()
