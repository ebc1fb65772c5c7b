"""Runs DEMAR and our network on reports, through the product's trainers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from filelock import FileLock

from benchmarks.papers.reports import OTHER, REQUIREMENT, Report
from threadsift import Kind, Role
from threadsift.core.files import replacing
from threadsift.training.fit import validation
from threadsift.training.fit.trainers import DemarTrainer, Trainer
from threadsift.training.network import demar
from threadsift.training.network.multitask import Network


def demar_trainer(encoder: str, reports: Sequence[Report], cache: Path) -> DemarTrainer:
    """With the reports' vectors, which are kept in the folder `cache`."""
    trainer = DemarTrainer(encoder)
    path = cache / f"{re.sub(r'[^A-Za-z0-9]+', '-', encoder).strip('-')}.pt"
    cache.mkdir(parents=True, exist_ok=True)
    vectors = trainer.encoder.vectors
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            vectors.update(zip(*torch.load(path, weights_only=True), strict=True))
        known = len(vectors)
        trainer.encode(trainer.instances([_as_read(report).example for report in reports]))
        if len(vectors) > known:
            with replacing(path) as file:
                torch.save([list(vectors), torch.stack(list(vectors.values()))], file)
    return trainer


def labels_of(trainer: Trainer, network: Network, reports: Sequence[Report], tasks: Sequence[str]) -> dict[str, str]:
    reports = [_as_read(report) for report in reports]
    logits = validation.predict(network, trainer.instances([report.example for report in reports]))
    roles = logits.role.argmax(dim=1).split([len(report.rows) for report in reports])
    labels = {}
    for report, kind, role in zip(reports, logits.kind.argmax(dim=1), roles, strict=True):
        if report.kind and "kind" in tasks:
            labels[report.id] = REQUIREMENT if list(Kind)[kind] == Kind.FEATURE else OTHER
        if "role" in tasks:
            labels |= {identifier: str(list(Role)[role[place]]) for identifier, place, _ in report.scored_rows()}
    return labels


def _as_read(report: Report) -> Report:
    """Where no role is asked for, sentences past the tenth change nothing."""
    return report if any(report.scored_rows()) else replace(report, rows=report.rows[: demar.SENTENCES])
