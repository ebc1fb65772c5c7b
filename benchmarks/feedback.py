"""Scores the installed command on what non-developers write: reviews, plain feedback and chat, in nine languages."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import scoring
from benchmarks.accuracy import print_table
from benchmarks.command import analyze, data_folder
from recipes.datasets.labelled import names_in, read_records
from threadsift import Analysis, Kind, Thread
from threadsift.model.manifest import bundled_manifest


def is_request(analysis: Analysis) -> bool:
    return analysis.kind == Kind.FEATURE


def holds_request(analysis: Analysis) -> bool:
    """A chat is labelled for a request anywhere in it."""
    least = bundled_manifest().thresholds["buried"]
    return is_request(analysis) or any(s.scores.get("card", {}).get("buried", 0) >= least for s in analysis.sentences)


def rows_of(data: Path, title: str, names: list[str], finds: Callable[[Analysis], bool]) -> Iterator[list[object]]:
    by_language = defaultdict(list)
    for name in names:
        records = [record for record in read_records(data, name) if record.get("kind")]
        for record, answer in zip(records, analyze(list(map(Thread.from_dict, records))), strict=True):
            by_language[record.get("language", "en")].append((record["kind"], "feature" if finds(answer) else "other"))
    pooled = {"all": [pair for pairs in by_language.values() for pair in pairs]}
    for language, pairs in (pooled | (by_language if len(by_language) > 1 else {})).items():
        found = scoring.confusion(pairs).by_class[Kind.FEATURE]
        yield [title if language == "all" else f"… in {language}", len(pairs), found.precision, found.recall, found.f1]


def main() -> None:
    data = data_folder(__doc__)
    plain, chats = names_in(data, "plain"), [name for name in names_in(data, "other-channels") if "chat" in name]
    sets = [
        ("Mini-BAR English", ["feedback/test/minibar-en"], is_request),
        ("Mini-BAR French", ["feedback/test/minibar-fr"], is_request),
        ("Plain English feedback", [name for name in plain if "/en-" in name], is_request),
        ("Plain feedback in nine languages", ["plain/languages"], is_request),
        *((name.partition("/")[2], [name], holds_request) for name in chats),
        ("Both chats", chats, holds_request),
    ]
    print_table(
        ["Requests in", "Texts", "Precision", "Recall", "F1"], (r for each in sets for r in rows_of(data, *each))
    )


if __name__ == "__main__":
    main()
