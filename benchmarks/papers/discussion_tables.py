"""Mehder and Aydemir's tables, from the predictions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean, pstdev

from scipy import stats

from benchmarks.papers import published
from benchmarks.papers.discussions import MODELS
from benchmarks.papers.folds import Table
from benchmarks.papers.layout import NAMES, markdown, shown, spoken
from benchmarks.papers.measures import columns_of, information_types, scores_of, where
from threadsift import InfoType


def tables(results: Mapping[str, Table]) -> Iterator[tuple[str, str]]:
    split, left_out = results["discussions-split"], results["discussions-leave-one-out"]
    yield "discussions-data", _data(results["discussions-statistics"])
    yield "discussions-split", _weighted_f1(split)
    yield "discussions-classes", _by_class(split)
    yield "discussions-tests", _tests(split)
    yield "discussions-leave-one-out", _leave_one_out(left_out)
    yield "discussions-spread", _spread_by_class(left_out)


def _run(rows: Table) -> list[str]:
    return [model for model in MODELS if columns_of(rows, model)]


def _data(features: Table) -> str:
    lines = [
        [row["feature"], f"{row['train']} [{train}]", f"{row['test']} [{test}]"]
        for row, (train, test) in zip(features, published.SENTENCE_FEATURES, strict=False)
    ]
    return markdown(["", "Training", "Test"], lines)


def _weighted_f1(rows: Table) -> str:
    lines = []
    for model in _run(rows):
        confusion = information_types(rows, model)
        # As scikit-learn averages: a label that is given, but right nowhere, counts too.
        macro_f1 = sum(scores.f1 for scores in confusion.by_class.values()) / (len(confusion.by_class) or 1)
        figures = (shown(figure, digits=3) for figure in (confusion.weighted_f1, macro_f1))
        lines.append([NAMES[model], published.WEIGHTED_F1.get(model, "–"), *figures])
    return markdown(["", "Published weighted F1", "Weighted F1", "Macro F1"], lines)


def _by_class(rows: Table) -> str:
    confusions = {model: information_types(rows, model) for model in _run(rows)}
    lines = []
    for label in InfoType:
        paper = dict(zip(published.WEIGHTED_F1, published.BY_CLASS[label], strict=True))
        cells = []
        for model, confusion in confusions.items():
            scores = scores_of(confusion, label)
            cell = "/".join(f"{100 * figure:.0f}" for figure in (scores.precision, scores.recall, scores.f1))
            cells.append(f"{cell} [{'/'.join(map(str, paper[model]))}]" if model in paper else cell)
        lines.append([spoken(label), len(where(rows, "label", label)), *cells])
    return markdown(["", "Rows", *(NAMES[model] for model in confusions)], lines)


def _tests(rows: Table) -> str:
    """The paper does not say what its samples were, so here are both of the likely ones."""
    models = [model for model in _run(rows) if not model.startswith("threadsift_")]
    samples = [
        {model: [scores_of(information_types(rows, model), label).f1 for label in InfoType] for model in models},
        {model: [float(row[model] == row["label"]) for row in rows] for model in models},
    ]
    lines = []
    if len(four := [model for model in published.WEIGHTED_F1 if model in models]) > 2:
        values = (_p_value(stats.friedmanchisquare, [sample[model] for model in four]) for sample in samples)
        lines.append(["Friedman, the paper's four models", *values, "under 0.05"])
    for pair in combinations(models, 2):
        values = (_p_value(stats.wilcoxon, [sample[model] for model in pair]) for sample in samples)
        paper = "–" if "threadsift" in pair else "significant" if "logreg" in pair else "not significant"
        lines.append([f"Wilcoxon, {NAMES[pair[0]]} and {NAMES[pair[1]]}", *values, paper])
    return markdown(["p", "On the 13 classes' F1", "On each row, right or wrong", "The paper"], lines)


def _p_value(test, samples: Sequence[Sequence[float]]) -> str:
    if all(sample == samples[0] for sample in samples):
        return "1.000"
    value = test(*samples).pvalue
    return "under 0.001" if value < 0.001 else f"{value:.3f}"


def _leave_one_out(rows: Table) -> str:
    lines = [_over_folds(NAMES[model], rows, model) for model in _run(rows)]
    for partial in (model for model in _run(rows) if not all(row[model] for row in rows)):
        same = [row for row in rows if row[partial]]
        lines += [_over_folds(f"{NAMES[m]}, on the same", same, m) for m in _run(rows) if m != partial]
    return markdown(["Weighted F1", "Folds", "Predictions pooled", "Mean of the folds", "Standard deviation"], lines)


def _over_folds(name: str, rows: Table, model: str) -> list[object]:
    folds = [information_types(fold, model).weighted_f1 for fold in _folds(rows, model)]
    figures = information_types(rows, model).weighted_f1, fmean(folds), pstdev(folds) if len(folds) > 1 else None
    return [name, len(folds), *(shown(figure, digits=3) for figure in figures)]


def _spread_by_class(rows: Table) -> str:
    """As in the paper, a class that a thread lacks counts as 0 there."""
    complete = [model for model in _run(rows) if all(row[model] for row in rows)]
    confusions = {model: [information_types(fold, model) for fold in _folds(rows, model)] for model in complete}
    lines = []
    for label in InfoType:
        cells = []
        for folds in confusions.values():
            f1 = [100 * scores_of(fold, label).f1 for fold in folds]
            cells.append(_range(fmean(f1), pstdev(f1), min(f1), max(f1)))
        arya, *roberta = published.LEAVE_ONE_OUT[label]
        lines.append([spoken(label), *cells, f"[{'/'.join(map(str, arya))}]", f"[{_range(*roberta)}]"])
    return markdown(
        ["", *(NAMES[model] for model in complete), "Arya et al.: precision/recall/F1", "The paper's RoBERTa"], lines
    )


def _folds(rows: Table, model: str) -> list[Table]:
    return [where(rows, "thread", thread) for thread in dict.fromkeys(row["thread"] for row in rows if row[model])]


def _range(mean: float, deviation: float, least: float, greatest: float) -> str:
    return f"{mean:.0f} ± {deviation:.0f} ({least:.0f} to {greatest:.0f})"
