"""How often a duplicate that people marked is among the five threads that are found for a thread's opening post.

The settings were tuned on other projects. The files hold no comments, so nothing that marked a thread can be seen.
"""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.analyzed import analyzed, parser_for
from benchmarks.baselines import bm25_scores, minilm_scores
from recipes.datasets.labelled import read_records
from threadsift import Analyzer
from threadsift.core.records import from_record
from threadsift.digest import similar_threads
from threadsift.digest.building import entries_of
from threadsift.digest.similarity.search import Searcher

NEAREST = 5
FILES = {"fieldtrip": "duplicates/fieldtrip", "neovim": "marked-duplicates/neovim"}


def measure(project: str, data: Path, cache: Path | None, *, baselines: bool) -> dict[str, object]:
    records = list(read_records(data, FILES[project]))
    queries = [place for place, record in enumerate(records) if record.get("duplicates")]
    texts = [f"{record.get('title') or ''}\n{record.get('body') or ''}" for record in records]
    entries, _ = entries_of(analyzed(f"duplicates-{project}", map(from_record, records), Analyzer(), cache))

    def share_found(ranked: Iterable[Sequence[int]]) -> float:
        hits = 0
        for query, places in zip(queries, ranked, strict=True):
            others = [place for place in places if place != query][:NEAREST]
            hits += any(records[place]["id"] in records[query]["duplicates"] for place in others)
        return round(hits / len(queries), 3)

    searcher, similar = Searcher(), list(similar_threads(entries, NEAREST))
    row = {
        "project": project,
        "queries": len(queries),
        "search": share_found([hit.place for hit in searcher.search(texts[q], entries, NEAREST + 1)] for q in queries),
        "similar": share_found([entries.index(match.entry) for match in similar[query]] for query in queries),
    }
    for name, scores in [("BM25", bm25_scores), ("MiniLM", minilm_scores)] if baselines else ():
        row[name] = share_found(np.argsort(-scores(texts, queries))[:, : NEAREST + 1])
    return row


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("projects", nargs="*", default=list(FILES))
    parser.add_argument("--baselines", action="store_true", help="also BM25 and the pretrained MiniLM")
    options = parser.parse_args()
    rows = [measure(name, options.data, options.cache, baselines=options.baselines) for name in options.projects]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
