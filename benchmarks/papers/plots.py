"""The papers' figures, from the predictions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.papers.demar_tables import DISCOVERERS, accuracy, discovery_sets, f1
from benchmarks.papers.folds import Table
from benchmarks.papers.layout import NAMES, spoken
from benchmarks.papers.measures import columns_of, information_types, over_seeds, where
from threadsift import InfoType

Results = Mapping[str, Table]

_SETTINGS = {"hidden": "Hidden size", "batch_size": "Batch size", "kind_share": "Lambda"}
_TYPES = [spoken(label) for label in InfoType]


def plots(results: Results) -> Iterator[tuple[str, Figure]]:
    """Those whose experiments have been run."""
    if results["demar-annotated"]:
        yield "demar-multitask", _multitask(results["demar-annotated"])
        yield "demar-discovery", _discovery(discovery_sets(results))
    if results["demar-tuning-steps"]:
        yield "demar-tuning", _tuning(results["demar-tuning-steps"], results["demar-tuning"])
    if results["discussions-leave-one-out"]:
        yield "discussions-labels", _labels(results["discussions-leave-one-out"])
    if results["discussions-split"]:
        yield "discussions-confusion", _confusions(results["discussions-split"])
    if results["discussions-common-words"]:
        yield "discussions-common-words", _common_words(results["discussions-common-words"])


def _figure(width: float, height: float, panels: int = 1, **shared: bool) -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    (axes,) = figure.subplots(1, panels, squeeze=False, **shared)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _multitask(rows: Table) -> Figure:
    figure, axes = _figure(8, 2.2, 2)
    tasks = [("Discovery F1", "demar_discovery", f1), ("Annotation accuracy", "demar_annotation", accuracy)]
    for panel, (title, single, measure) in zip(axes, tasks, strict=True):
        for name, model in [("Multitask", "demar"), ("Single task", single)]:
            seeds = [measure(rows, column) for column in columns_of(rows, model)]
            panel.plot(seeds, [name] * len(seeds), "o", alpha=0.7)
        panel.set(xlabel=f"{title}, a dot for each seed")
        panel.margins(x=0.5, y=0.5)
        panel.locator_params(axis="x", nbins=5)
    return figure


def _discovery(sets: Results) -> Figure:
    figure, axes = _figure(10, 3.6, len(sets), sharey=True)
    for panel, (name, rows) in zip(axes, sets.items(), strict=True):
        figures = [over_seeds(rows, model, f1) for model in DISCOVERERS]
        bars = panel.barh([NAMES[model] for model in DISCOVERERS], [figure or 0 for figure in figures])
        panel.bar_label(bars, ["" if figure is None else f"{figure:.2f}" for figure in figures], padding=2)
        panel.set(title=name, xlabel="Discovery F1", xlim=(0, 1))
    axes[0].invert_yaxis()
    return figure


def _tuning(steps: Table, rows: Table) -> Figure:
    figure, axes = _figure(12, 3.4, len(_SETTINGS), sharey=True)
    for panel, (setting, title) in zip(axes, _SETTINGS.items(), strict=True):
        trials = where(steps, "setting", setting)
        values = [trial["value"] for trial in trials]
        for name, measure, marker in [("Discovery F1", f1, "o"), ("Annotation accuracy", accuracy, "s")]:
            panel.plot(values, [measure(rows, trial["column"]) for trial in trials], marker=marker, label=name)
        panel.axvline(where(trials, "kept", "1")[0]["value"], color="grey", linestyle=":", label="Kept")
        panel.set(xlabel=title)
        panel.tick_params(axis="x", labelsize=8)
    axes[0].set(ylabel="On the validation projects")
    axes[0].legend(frameon=False)
    return figure


def _labels(rows: Table) -> Figure:
    figure, (panel,) = _figure(7, 3.6)
    labels, counts = zip(*reversed(Counter(spoken(row["label"]) for row in rows).most_common()), strict=True)
    panel.bar_label(panel.barh(labels, counts), padding=2)
    panel.set(xlabel="Sentences")
    return figure


def _confusions(rows: Table) -> Figure:
    figure, axes = _figure(12, 6.4, 2, sharey=True)
    for panel, model in zip(axes, ("roberta", "threadsift"), strict=True):
        counts = information_types(rows, model).counts
        matrix = np.array([[counts[label, answer] for answer in InfoType] for label in InfoType])
        _heat_map(panel, matrix, shades=matrix / matrix.sum(axis=1, keepdims=True).clip(min=1))
        panel.set(title=NAMES[model], xlabel="Predicted")
    axes[0].set(ylabel="Right label (shade: the share of its row)")
    return figure


def _common_words(rows: Table) -> Figure:
    figure, (panel,) = _figure(8, 7)
    matrix = np.array([[int(row[label]) for label in InfoType] for row in rows])
    between_classes = matrix[~np.eye(len(matrix), dtype=bool)]
    _heat_map(panel, matrix, shades=matrix / max(1, between_classes.max()))
    panel.set(title="Distinct words that two classes share")
    return figure


def _heat_map(panel: Axes, matrix: np.ndarray, shades: np.ndarray) -> None:
    panel.imshow(shades, cmap="Blues", vmin=0, vmax=1)
    panel.set_xticks(range(len(_TYPES)), _TYPES, rotation=50, ha="right", rotation_mode="anchor")
    panel.set_yticks(range(len(_TYPES)), _TYPES)
    for (row, column), count in np.ndenumerate(matrix):
        colour = "white" if shades[row, column] > 0.55 else "black"
        panel.text(column, row, str(count or ""), ha="center", va="center", fontsize=8, color=colour)
