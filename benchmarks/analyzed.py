"""Analyses of whole data sets, kept on disk so that each is made once."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from threadsift import Analysis, Analyzer, Thread
from threadsift.core.records import from_record, to_record

RESULTS = Path(__file__).parent / "results"


def parser_for(description: str | None, *, cached: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, laid out as recipes/README.md says")
    if cached:
        parser.add_argument("--cache", type=Path, help="a folder to keep analyses in; empty it when the model changes")
    return parser


def analyzed(name: str, threads: Iterable[Thread], analyzer: Analyzer, cache: Path | None) -> list[Analysis]:
    path = cache / f"{name}.jsonl" if cache else None
    if path and path.exists():
        kept = (from_record(json.loads(line)) for line in path.read_bytes().splitlines())
        return list(analyzer.analyze(kept, keep_analyzed=True))
    analyses = list(analyzer.analyze(threads))
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(to_record(analysis)) + "\n" for analysis in analyses))
    return analyses
