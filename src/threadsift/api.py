"""The calls that Python users and the commands go through. Each takes its command's options as keywords.

All take those of `SourceOptions`: `state`, `since`, `limit`, `refresh`, `offline`, `title_column`, `body_column`,
`columns`, `date_order`, `encoding`, `include_private` and `cache`.
Messages go to the logger "threadsift", or to a `watcher`.
A call imports what only it needs, so that none waits for another's libraries.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from datetime import timedelta
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from threadsift.core.corrections import has_labels, with_corrections
from threadsift.core.errors import ThreadsiftError
from threadsift.core.extras import needing_extra
from threadsift.core.memory import Memory, memory_in_use, remembering_in
from threadsift.core.progress import counted_by
from threadsift.core.records import to_record
from threadsift.core.threads import Analysis, Thread
from threadsift.marking.file import append_marks, decisions_path, read_marks
from threadsift.model.analyzer import Analyzer
from threadsift.model.meaning import VECTOR_BYTES, meanings_of
from threadsift.sources import Tally, Watcher
from threadsift.sources.inputs import Inputs, Source, SourceOptions, period_meant
from threadsift.store.cache import cache_if
from threadsift.store.shipped import Received

if TYPE_CHECKING:
    from threadsift.core.marks import Mark, Marks
    from threadsift.digest import Entry, Hit, results
    from threadsift.evaluation.scores import Confusion
    from threadsift.marking.desk import Desk
    from threadsift.reports.presented import Digest
    from threadsift.training.recipes import Grids, Recipe
    from threadsift.training.results import TrainedModel, Tuned

Folder = str | os.PathLike[str]

_JUDGING = "Reading threads"


def sift(
    *sources: Source,
    top: int | None = None,
    about: str | None = None,
    min_score: float | None = None,
    theme: str | None = None,
    label: str | Iterable[str] = (),
    period: str | timedelta | None = None,
    compare: Source | None = None,
    decisions: Source | None = None,
    maintainers: Iterable[str] = (),
    one_product: bool = False,
    model: Folder | None = None,
    jobs: int | None = None,
    **options: Unpack[SourceOptions],
) -> "Digest":
    """What people ask for in files, folders, "owner/repo" on GitHub or trackers' URLs, grouped and ranked."""
    from threadsift.digest import Filters, filtered
    from threadsift.digest.changes import changes_since
    from threadsift.digest.similarity.search import index_ahead
    from threadsift.digest.similarity.vectors import encoder
    from threadsift.marking.names import Names
    from threadsift.reports.earlier import read_earlier
    from threadsift.reports.presented import Digest

    if (top is not None and top < 1) or not 0 <= (min_score or 0) <= 1:
        raise ValueError("top must be 1 or more, and min_score from 0 to 1.")
    inputs, path = Inputs(sources, **options), decisions_path(decisions)
    earlier, marks = read_earlier(Path(compare)) if compare else None, read_marks(path)
    if decisions and not path.exists():
        inputs.watcher.say(f"{path} does not exist yet, so no decision applies.")
    digest = _builder(inputs, Analyzer(model, jobs=jobs), maintainers, period, one_product, once=True)(marks)
    (names := Names.of(digest)).remember(path)
    if earlier:
        digest = replace(digest, changes=changes_since(earlier, digest.listed, digest.entries))
    since = inputs.selection.since
    filters = Filters(
        top=top,
        min_score=min_score,
        about=about,
        theme=None if theme is None else names.theme(theme),
        labels=_listed(label),
        state=None if inputs.state == "all" else inputs.state,
        since=since.isoformat(timespec="minutes").removesuffix("T00:00+00:00") if since else None,
        limit=inputs.limit,
    )
    with _working_on(inputs):
        if not any(entry.came_analyzed for entry in digest.entries):  # those are digested with no encoder
            index_ahead(digest.entries, encoder(jobs))
        return Digest.of(filtered(digest, filters, jobs), sources)


def search(
    text: str,
    *sources: Source,
    top: int = 5,
    decisions: Source | None = None,
    model: Folder | None = None,
    jobs: int | None = None,
    **options: Unpack[SourceOptions],
) -> "list[Hit]":
    """Has this been asked before? The nearest threads of any kind, best first, and none if nothing is near."""
    from threadsift.digest.building import entries_of
    from threadsift.digest.obeying import Obeying
    from threadsift.digest.similarity.search import Searcher, check_search

    check_search(text, top)
    obeying = Obeying(read_marks(decisions_path(decisions)))
    inputs, analyzer = Inputs(sources, **options), Analyzer(model, jobs=jobs)
    with _working_on(inputs), ThreadPoolExecutor(1) as aside:
        if analyzer.jobs > 1:  # what the text needs, the language identifier above all, loads while the source is read
            aside.submit(copy_context().run, meanings_of, [text], 1)
        entries, _ = entries_of(_analyses(inputs, analyzer, keep_analyzed=True))
        (searcher := Searcher(jobs)).prepare(entries := obeying.entries(entries))
    return searcher.search(text, entries, top)


def show(
    source: Source,
    thread_id: str | None = None,
    *,
    decisions: Source | None = None,
    model: Folder | None = None,
    jobs: int | None = None,
    **options: Unpack[SourceOptions],
) -> "list[Entry]":
    """The threads with that id or URL (projects can share an id), or the source's only one, as a digest holds them."""
    from threadsift.digest import Entry

    marks = read_marks(decisions_path(decisions))
    threads = (inputs := Inputs([source], **options)).named(thread_id)
    analyses = Analyzer(model, jobs=jobs).judge(threads, cache_if(inputs.cache), keep_analyzed=True)
    return [Entry.of(marks.obeyed(analysis)) for analysis in analyses]


def mark(verb: str, *operands: str, decisions: Source | None = None, watcher: Watcher | None = None) -> "Mark":
    """Records a decision, as in `mark("same", "12", "40")`. A bare id is a thread of the last digest."""
    from threadsift.marking.names import Names

    names = Names.recalled(path := decisions_path(decisions))
    made = names.mark(verb, *map(str, operands))
    append_marks(path, [made])
    for target in made.targets:
        if names.threads and not names.knows(target):
            (watcher or Watcher()).say(f"The last digest has no thread {target.address()}, so check its spelling.")
    return made


def open_desk(
    *sources: Source,
    period: str | timedelta | None = None,
    decisions: Source | None = None,
    maintainers: Iterable[str] = (),
    one_product: bool = False,
    model: Folder | None = None,
    jobs: int | None = None,
    **options: Unpack[SourceOptions],
) -> "Desk":
    """A digest to look through and to mark, for `review` and `mcp`."""
    from threadsift.marking.desk import Desk

    build = _builder(
        Inputs(sources, **options), Analyzer(model, jobs=jobs), maintainers, period, one_product, once=False
    )
    return Desk(build, decisions_path(decisions))


def digest_of(threads: Iterable[Thread], analyzer: Analyzer, maintainers: Iterable[str], marks: "Marks") -> "Digest":
    """As `sift`, for a caller that syncs the threads by itself and keeps its model loaded."""
    from threadsift.digest import make_digest
    from threadsift.reports.presented import Digest

    analyses = analyzer.judge(threads, memory_in_use(), keep_analyzed=False)
    return Digest.of(make_digest(analyses, maintainers, analyzer.jobs, marks=marks), ())


def analyze_to_records(
    *sources: Source,
    similar: int | None = None,
    one_product: bool = False,
    model: Folder | None = None,
    jobs: int | None = None,
    tally: Tally | None = None,
    **options: Unpack[SourceOptions],
) -> Iterator[dict[str, Any]]:
    """Each thread judged anew, in the thread format. With `similar`, each names that many of its nearest others."""
    analyses = _analyses(Inputs(sources, **options), Analyzer(model, jobs=jobs), keep_analyzed=False, tally=tally)
    if not similar:
        return map(to_record, analyses)
    from threadsift.reports.similar_records import with_similar

    return with_similar(analyses, similar, jobs, one_product)


def evaluate(
    *sources: Source,
    map: Mapping[str, str | None] | None = None,
    unlabelled: str | None = None,
    model: Folder | None = None,
    jobs: int | None = None,
    **options: Unpack[SourceOptions],
) -> "dict[str, Confusion]":
    """A model's scores on labelled threads, by task. `map` gives the kind that a tracker's label stands for."""
    from threadsift.evaluation import scores
    from threadsift.training.data.evidence import Evidence, Predictions
    from threadsift.training.data.labelling import Labelling, tell

    inputs, analyzer = Inputs(sources, **options), Analyzer(model, jobs=jobs)
    labelling = Labelling(map or {}, unlabelled)
    evidence, kinds = Evidence(), labelling.kind_map()
    threads = (evidence.weigh(thread, kinds, Predictions.REVIEWED) for thread in inputs.threads(labels_first=True))
    right, shown = tee(filter(has_labels, threads))
    judged = zip(right, inputs.watcher.counting(analyzer.analyze(shown), _JUDGING, lambda: None), strict=True)
    confusions = scores.evaluate(judged, analyzer.labels)
    tell(evidence, labelling, Predictions.REVIEWED, inputs.watcher.say)
    tasks = [task for task, labels in analyzer.labels.items() if labels]
    if not confusions:
        raise ThreadsiftError(f"No thread has a label to score: {', '.join(tasks)}. See --map, and the thread format.")
    if untaught := [task for task in analyzer.labels if task not in tasks]:
        inputs.watcher.say(f"Not scored, since the model did not learn it: {', '.join(untaught)}.")
    return confusions


def train(
    *sources: Source,
    output: Folder,
    map: Mapping[str, str | None] | None = None,
    unlabelled: str | None = None,
    reviewed: bool = False,
    decisions: Source | None = None,
    validation: Source | None = None,
    preset: str | None = None,
    encoder: str | None = None,
    languages: Sequence[str] | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int | None = None,
    hidden: int | None = None,
    batch_size: int | None = None,
    kind_share: float | None = None,
    **options: Unpack[SourceOptions],
) -> "TrainedModel":
    """Adapts the bundled model to labelled threads, or trains a new one, and writes it to the folder `output`.

    Needs the train extra. A setting that is None is the preset's. `kind_share` is the command's `--lambda`.
    """
    with needing_extra("train"):
        from threadsift.training import runs
        from threadsift.training.data.labelling import Labelling
        from threadsift.training.preparing import recipe_from

    tunable = {"hidden": hidden, "batch_size": batch_size, "kind_share": kind_share}
    recipe = recipe_from(preset, languages, encoder=encoder, epochs=epochs, rate=rate, seed=seed, **tunable)
    labelling = Labelling(map or {}, unlabelled, reviewed, read_marks(decisions_path(decisions)))
    return runs.train(Inputs(sources, **options), labelling, recipe, validation, Path(output))


def tune(
    *sources: Source,
    output: Folder | None = None,
    map: Mapping[str, str | None] | None = None,
    unlabelled: str | None = None,
    reviewed: bool = False,
    decisions: Source | None = None,
    validation: Source | None = None,
    preset: str = "demar",
    encoder: str | None = None,
    languages: Sequence[str] | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int | None = None,
    grids: "Grids | None" = None,
    on_trial: "Callable[[Recipe, Mapping[str, float]], None]" = lambda recipe, figures: None,
    on_choice: Callable[[str, float], None] = lambda setting, value: None,
    **options: Unpack[SourceOptions],
) -> "Tuned":
    """Searches for `train`'s settings. `grids` has the values to try for `hidden`, `batch_size` and `kind_share`."""
    with needing_extra("train"):
        from threadsift.training import runs
        from threadsift.training.data.labelling import Labelling
        from threadsift.training.preparing import recipe_from

    recipe = recipe_from(preset, languages, encoder=encoder, epochs=epochs, rate=rate, seed=seed)
    inputs, labelling = (
        Inputs(sources, **options),
        Labelling(map or {}, unlabelled, reviewed, read_marks(decisions_path(decisions))),
    )
    folder = Path(output) if output else None
    return runs.tune(
        inputs, labelling, recipe, validation, folder, grids=grids or {}, on_trial=on_trial, on_choice=on_choice
    )


def _builder(
    inputs: Inputs,
    analyzer: Analyzer,
    maintainers: Iterable[str],
    period: str | timedelta | None,
    one_product: bool,
    *,
    once: bool,
) -> "Callable[[Marks], results.Digest]":
    """Unless it is called only `once`, the analyses are held: those from an analyzed file take much memory."""
    from threadsift.digest import make_digest
    from threadsift.digest.cards.demand import strangers
    from threadsift.digest.similarity.search import Searcher

    span, names, tally = None if period is None else period_meant(period), _listed(maintainers), Tally()
    stream, say = _analyses(inputs, analyzer, keep_analyzed=True, tally=tally), inputs.watcher.say
    corrected = (with_corrections(each, tally.outdated.pop((each.project, each.id), None), say) for each in stream)
    analyses = corrected if once else list(corrected)
    memory = Received(tally.vector_files, cache_if(inputs.cache), VECTOR_BYTES)
    with _working_on(inputs, memory):
        searcher = Searcher(analyzer.jobs)

    def build(marks: "Marks") -> "results.Digest":
        with _working_on(inputs, memory):
            digest = make_digest(
                analyses, names, analyzer.jobs, one_product=one_product, period=span, marks=marks, searcher=searcher
            )
        if unknown := ", ".join(strangers(names, digest.entries)):
            say(f"--maintainers: nothing here was written by {unknown}. Spell names as the source does.")
        return replace(digest, gaps=tuple(tally.gaps), votes_as_of=tally.votes_as_of)

    return build


def _listed(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _analyses(
    inputs: Inputs, analyzer: Analyzer, *, keep_analyzed: bool, tally: Tally | None = None
) -> Iterator[Analysis]:
    tally = tally or Tally()
    analyses = analyzer.judge(inputs.threads(tally), cache_if(inputs.cache), keep_analyzed=keep_analyzed)
    return inputs.watcher.counting(analyses, _JUDGING, lambda: inputs.limit or tally.expected_threads())


@contextmanager
def _working_on(inputs: Inputs, memory: Memory | None = None) -> Iterator[None]:
    with remembering_in(memory or cache_if(inputs.cache)), counted_by(inputs.watcher.counting):
        yield
