"""Runs the installed `threadsift` command."""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from threadsift import Thread
from threadsift.core.records import from_record, to_record

THREADSIFT = str(Path(sys.executable).with_name("threadsift"))


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, laid out as recipes/README.md says")
    data: Path = parser.parse_args().data
    if not (data / "corpus").is_dir():
        parser.error(f"{data} has no corpus/ folder")
    return data


def analyze(threads: Sequence[Thread]) -> list[Thread]:
    """The command's answers. It is shown no labels."""
    unlabelled = "".join(json.dumps(to_record(replace(t, kind=None, sentences=()))) + "\n" for t in threads)
    done = subprocess.run([THREADSIFT, "analyze", "-"], input=unlabelled, stdout=subprocess.PIPE, text=True, check=True)
    return [from_record(json.loads(line)) for line in done.stdout.splitlines()]
