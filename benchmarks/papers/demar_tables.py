"""DEMAR's tables, from the predictions."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean, stdev

from benchmarks.papers import published
from benchmarks.papers.demar import MODELS, UNSEEN_FOLD
from benchmarks.papers.folds import Table
from benchmarks.papers.layout import NAMES, markdown, shown, spoken
from benchmarks.papers.measures import annotation, columns_of, discovery, over_seeds, scores_of, where
from benchmarks.papers.published import ROLES
from benchmarks.papers.reports import OTHER, REQUIREMENT
from threadsift.training.network.demar import SENTENCES

Results = Mapping[str, Table]
Figure = Callable[[Table, str], float]

DISCOVERERS = [model for model in MODELS["annotated"] if model not in ("demar_annotation", "fra")]
ANNOTATORS = [model for model in MODELS["annotated"] if model not in ("demar_discovery", "cnc")]
_DISCOVERY: dict[str, Figure] = {
    name: lambda rows, column, name=name: getattr(discovery(rows, column), name)
    for name in ("precision", "recall", "f1")
}
_ROLE_HEADER = [spoken(role).capitalize() for role in ROLES]
_LARGEST_PROJECTS = 8


def f1(rows: Table, column: str) -> float:
    return discovery(rows, column).f1


def accuracy(rows: Table, column: str) -> float:
    return annotation(rows, column).accuracy


def discovery_sets(results: Results) -> dict[str, Table]:
    herzig = results["demar-jcr"]
    return {
        "annotated-train": results["demar-annotated"],
        "JCR": [row for row in herzig if row["fold"] != UNSEEN_FOLD],
        "HTTPCLIENT, unseen": where(herzig, "fold", UNSEEN_FOLD),
    }


def tables(results: Results) -> Iterator[tuple[str, str]]:
    shi, annotated = results["demar-shi"], results["demar-annotated"]
    largest = [name for name, _ in Counter(r["project"] for r in annotated if not r["place"]).most_common()]
    largest = largest[:_LARGEST_PROJECTS]
    yield "demar-data", _data(results, largest)
    yield "demar-multitask", _multitask(annotated)
    yield "demar-discovery", _discovery(discovery_sets(results))
    yield "demar-annotation-shi", _annotation(shi, MODELS["shi"])
    yield "demar-annotation", _annotation(annotated, ANNOTATORS)
    yield "demar-projects-shi", _by_project(shi, MODELS["shi"], published.PROJECTS, accuracy, has_published=True)
    yield "demar-projects-discovery", _by_project(annotated, DISCOVERERS, largest, f1)
    yield "demar-projects-published", _published_discovery()
    yield "demar-projects-annotation", _by_project(annotated, ANNOTATORS, largest, accuracy)
    yield "demar-side-effect", _side_effect(annotated)
    yield "demar-tuning", _tuning(results["demar-tuning-steps"], results["demar-tuning-test"])
    yield "demar-channels", _channels(results["demar-channels"])


def _data(results: Results, largest: Sequence[str]) -> str:
    def counts(name: str, rows: Table) -> list[object]:
        reports = Counter(row["report"] for row in rows if not row["place"])
        roles = Counter(row["label"] for row in rows if row["place"])
        return [name, reports.total(), reports[REQUIREMENT], reports[OTHER], *(roles[role] or "–" for role in ROLES)]

    def beside_the_papers(project: str) -> list[object]:
        _, *ours = counts(project, where(shi, "project", project))
        return [project, *(f"{a} [{b}]" for a, b in zip(ours, published.DEMAR_DATA_BY_PROJECT[project], strict=True))]

    shi, sets = results["demar-shi"], discovery_sets(results)
    annotated = sets.pop("annotated-train")
    rows = [
        ["**The paper's data**", *published.DEMAR_DATA],
        counts("**Shi et al.**", shi),
        *map(beside_the_papers, published.PROJECTS),
        counts("**annotated-train**", annotated),
        *(counts(project, where(annotated, "project", project)) for project in largest),
        *(counts(f"**{name}**", part) for name, part in sets.items()),
    ]
    return markdown(["", "Reports", "R", "NR", *_ROLE_HEADER], rows)


def _multitask(rows: Table) -> str:
    def line(name: str, key: str, single: str, figure: Figure) -> list[str]:
        alone, both = ([figure(rows, column) for column in columns_of(rows, model)] for model in (single, "demar"))
        gains = [100 * (together - apart) for together, apart in zip(both, alone, strict=False)]
        claimed = published.MULTITASK_GAIN.get(key)
        cells = _spread(alone, ".3f"), _spread(both, ".3f"), _spread(gains, "+.1f")
        return [name, *cells, "–" if claimed is None else f"{claimed:+}"]

    lines = [line(f"Discovery, {k.replace('f1', 'F1')}", k, "demar_discovery", v) for k, v in _DISCOVERY.items()]
    lines.append(line("Annotation, accuracy", "accuracy", "demar_annotation", accuracy))
    lines += [line(f"F1 of {spoken(role)}", role, "demar_annotation", _role_f1(role)) for role in ROLES]
    return markdown(["", "Single task", "Multitask", "Gain, in points", "The paper's gain"], lines)


def _discovery(sets: Results) -> str:
    def cell(rows: Table, model: str) -> str:
        figures = [over_seeds(rows, model, figure) for figure in _DISCOVERY.values()]
        return "–" if None in figures else " / ".join(map(shown, figures))

    lines = [
        [
            NAMES[model],
            *(cell(rows, model) for rows in sets.values()),
            _bracketed(published.DISCOVERY_BY_PROJECT[model][-1]) if model in published.DISCOVERY_BY_PROJECT else "–",
        ]
        for model in DISCOVERERS
    ]
    return markdown(["Precision / recall / F1", *sets, "The paper's mean F1"], lines)


def _annotation(rows: Table, models: Sequence[str]) -> str:
    first_ten = [row for row in rows if int(row["place"] or 0) < SENTENCES]
    lines = [
        [
            NAMES[model],
            *_role_cells(rows, model, (REQUIREMENT,), published.ANNOTATION.get(model)),
            shown(over_seeds(first_ten, model, accuracy), digits=3),
        ]
        for model in models
    ]
    return markdown(["F1", *_ROLE_HEADER, "Accuracy", "On the first ten"], lines)


def _side_effect(rows: Table) -> str:
    lines = [[" and ".join(of), *_role_cells(rows, "demar", of, paper)] for of, paper in published.SIDE_EFFECT.items()]
    return markdown(["F1", *_ROLE_HEADER, "Accuracy"], lines)


def _role_cells(rows: Table, model: str, reports: Sequence[str], paper: Sequence[float | None] | None) -> list[str]:
    *by_role, overall = paper or [None] * (len(ROLES) + 1)
    present = {row["label"] for row in rows}
    cells = [
        shown(over_seeds(rows, model, _role_f1(role, reports)), theirs) if role in present else "–"
        for role, theirs in zip(ROLES, by_role, strict=True)
    ]
    ours = over_seeds(rows, model, lambda rows, column: annotation(rows, column, reports).accuracy)
    return [*cells, shown(ours, overall, digits=3)]


def _by_project(
    rows: Table, models: Sequence[str], projects: Sequence[str], figure: Figure, *, has_published: bool = False
) -> str:
    parts = [where(rows, "project", project) for project in projects]
    lines = []
    for model in (model for model in models if model != "demar_published_stop"):
        ours = [over_seeds(part, model, figure) for part in parts]
        ours.append(None if None in ours or not ours else fmean(ours))
        paper = has_published and published.ANNOTATION_BY_PROJECT.get(model.replace("_annotation", ""))
        lines.append([NAMES[model], *map(shown, ours, paper or [None] * len(ours))])
    return markdown(["", *(project.rpartition("/")[2] for project in projects), "Mean"], lines)


def _published_discovery() -> str:
    lines = [[NAMES[model], *map(_bracketed, f1s)] for model, f1s in published.DISCOVERY_BY_PROJECT.items()]
    return markdown(["", *published.PROJECTS, "Mean"], lines)


def _bracketed(percent: float) -> str:
    return f"[{percent / 100:.2f}]"


def _tuning(steps: Table, test: Table) -> str:
    kept = [step["value"] for step in steps if step["kept"] == "1"]
    lines = [
        [name, *settings, *(shown(over_seeds(test, column, figure), digits=3) for figure in (f1, accuracy))]
        for name, column, settings in [("The paper's", "published", (256, 32, 0.5)), ("Found here", "tuned", kept)]
    ]
    return markdown(["Settings", "Hidden", "Batch", "Lambda", "Discovery F1", "Annotation accuracy"], lines)


def _channels(rows: Table) -> str:
    lines = []
    for channel in dict.fromkeys(row["fold"] for row in rows):
        part = where(rows, "fold", channel)
        requests = len(where(part, "label", REQUIREMENT))
        cells = [
            " / ".join(shown(over_seeds(part, reading, figure)) for figure in _DISCOVERY.values())
            for reading in ("opening_post", "whole_text")
        ]
        lines.append([channel, len(part), requests, *cells, shown(2 * requests / (requests + len(part)))])
    header = ["Precision / recall / F1", "Threads", "Requests", "Opening post", "Whole text", "F1 of always yes"]
    return markdown(header, lines)


def _role_f1(role: str, reports: Sequence[str] = (REQUIREMENT,)) -> Figure:
    return lambda rows, column: scores_of(annotation(rows, column, reports), role).f1


def _spread(values: Sequence[float], form: str) -> str:
    if len(values) < 2:
        return format(values[0], form) if values else "–"
    return f"{fmean(values):{form}} ± {stdev(values):{form.lstrip('+')}}"
