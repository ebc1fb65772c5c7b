"""The training loop: seeded, with a progress bar, and resumable from its checkpoint."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from tokenizers import Tokenizer
from torch import Tensor

from threadsift.errors import ThreadsiftError
from threadsift.training.examples import Example
from threadsift.training.instances import Instance, epoch_batches
from threadsift.training.losses import label_loss
from threadsift.training.network import Network

Loss = Callable[[Network, Sequence[Instance]], Tensor]


@dataclass(frozen=True)
class Schedule:
    epochs: int = 2
    sentences_per_batch: int = 120
    encoder_rate: float = 1.2e-4
    reader_rate: float = 1e-3
    warmup_share: float = 0.05
    steps_per_checkpoint: int = 100
    seed: int = 0


def fit(
    network: Network,
    examples: Sequence[Example],
    tokenizer: Tokenizer,
    schedule: Schedule,
    checkpoint: Path,
    loss: Loss = label_loss,
    after_epoch: Callable[[int], None] | None = None,
) -> None:
    """Train in place. Stopped and run again, it ends with the same weights as if it had never stopped."""
    optimizer = torch.optim.AdamW(
        [{"params": network.encoder.parameters()}, {"params": network.reader.parameters()}], fused=True
    )
    fingerprint = _fingerprint(examples, schedule)
    first_epoch, first_step = _restore(checkpoint, fingerprint, network, optimizer)

    def save(epoch: int, step: int) -> None:
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save(state | {"fingerprint": fingerprint, "place": (epoch, step)}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)

    for epoch in range(first_epoch, schedule.epochs):
        batches = epoch_batches(examples, tokenizer, schedule.sentences_per_batch, schedule.seed * 1000 + epoch)
        start = first_step if epoch == first_epoch else 0
        network.train()
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar:
            title = f"{checkpoint.stem}, epoch {epoch + 1} of {schedule.epochs}"
            task = bar.add_task(title, total=len(batches), completed=start)
            for step in range(start, len(batches)):
                torch.manual_seed(hash((schedule.seed, epoch, step)) % 2**32)
                _set_rates(optimizer, schedule, done=(epoch + (step + 0.5) / len(batches)) / schedule.epochs)
                optimizer.zero_grad()
                loss(network, batches[step]).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), max_norm=2.0)
                optimizer.step()
                bar.advance(task)
                if (step + 1) % schedule.steps_per_checkpoint == 0:
                    save(epoch, step + 1)
        save(epoch + 1, 0)
        if after_epoch:
            after_epoch(epoch + 1)
    network.eval()


def _set_rates(optimizer: torch.optim.Optimizer, schedule: Schedule, done: float) -> None:
    """A linear rise, then a linear fall to zero."""
    factor = min(done / schedule.warmup_share, (1 - done) / (1 - schedule.warmup_share))
    for group, rate in zip(optimizer.param_groups, (schedule.encoder_rate, schedule.reader_rate), strict=True):
        group["lr"] = rate * factor


def _fingerprint(examples: Sequence[Example], schedule: Schedule) -> str:
    return hashlib.sha256(repr((schedule, examples)).encode()).hexdigest()


def _restore(path: Path, fingerprint: str, network: Network, optimizer: torch.optim.Optimizer) -> tuple[int, int]:
    if not path.exists():
        return 0, 0
    state = torch.load(path, weights_only=True)
    if state["fingerprint"] != fingerprint:
        raise ThreadsiftError(f"{path} is from a run with other threads or settings. Delete it to start over.")
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    epoch, step = state["place"]
    return epoch, step
