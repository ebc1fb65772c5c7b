"""Checks a folder of real exports against its expected.json: a list of `file`, `threads`, `comments`, `first_title`."""

import argparse
import json
import sys
from pathlib import Path

from threadsift import ThreadsiftError, read


def differences(folder: Path, expected: dict) -> list[str]:
    try:
        threads = list(read(folder / expected["file"]))
    except ThreadsiftError as error:
        return [str(error)]
    found = {"threads": len(threads), "comments": sum(len(thread.comments) for thread in threads)}
    if threads and threads[0].title is not None:  # chat messages and reviews have none
        found["first_title"] = threads[0].title
    return [
        f"{key} {value!r}, not {expected[key]!r}" for key, value in found.items() if expected.get(key, value) != value
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    files = json.loads((folder / "expected.json").read_bytes())
    wrong = {expected["file"]: found for expected in files if (found := differences(folder, expected))}
    for name, found in wrong.items():
        print(f"{name}: {'; '.join(found)}")
    print(f"{len(files) - len(wrong)} of {len(files)} files are as expected")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
