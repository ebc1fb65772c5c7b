"""Scores logits against the held-back labels, register by register."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from sklearn.metrics import average_precision_score, f1_score
from torch import Tensor

from recipes.batches import Encoded, collate
from recipes.losses import FEATURE, unpacked, with_voices_by_post
from recipes.network import Logits
from threadsift.core.labels import CardLine

_FEWEST_LABELS = 15


def report(title: str, logits: Logits, threads: Sequence[Encoded]) -> None:
    batch = collate(threads)
    registers = np.array([f"{one.example.register} {one.example.language}" for one in threads])
    logits = logits._replace(line=with_voices_by_post(logits.line, batch.posts))
    for register in sorted(set(registers)):
        chosen = torch.from_numpy(registers == register)
        figures = _figures(logits, batch.thread_labels, batch.labels, chosen, chosen[batch.threads])
        print(f"{title}, {register} ({int(chosen.sum())}):", ", ".join(f"{n} {v:.3f}" for n, v in figures), flush=True)


def _figures(
    logits: Logits, of_threads: Tensor, of_units: Tensor, threads: Tensor, units: Tensor
) -> Iterator[tuple[str, float]]:
    (kinds, outcomes), (parts, roles, types, lines, judged) = of_threads.T, of_units.T
    if (known := threads & (kinds >= 0)).any():
        yield "feature F1", f1_score(kinds[known] == FEATURE, logits.kind[known].argmax(1) == FEATURE, zero_division=0)
    if (known := threads & (outcomes >= 0)).any() and (parts[units] > 0).any():
        yield "outcome", (outcomes == logits.outcome.argmax(dim=1))[known].float().mean().item()
    if (known := units & (roles > 0) & (parts == 0)).any():  # titles are easy
        yield "role", ((roles >> logits.role.argmax(dim=1)) & 1)[known].float().mean().item()
    if (known := units & (types > 0)).any():
        right = unpacked(types[known], logits.info_type.shape[1]).argmax(dim=1)
        yield "type F1", f1_score(right, logits.info_type[known].argmax(dim=1), average="weighted")
    for place, line in enumerate(CardLine):
        known = units & ((judged >> place) & 1 > 0)
        if (right := (lines[known] >> place) & 1).sum() >= _FEWEST_LABELS:
            yield f"{line} AP", average_precision_score(right, logits.line[known, place])
