"""Shi et al. 2017: feature requests of eight projects, with a role on each sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from recipes.datasets.assembly import Row, assemble
from threadsift.core.labels import Markup, Role
from threadsift.core.threads import Thread

TEST_PROJECTS = {"log4j", "swt"}

# With the files' typos. Sentences with a rarer label stay in the thread without one.
_ROLES = {
    "want": Role.INTENT,
    "wnat": Role.INTENT,
    "benefit": Role.BENEFIT,
    "drawback": Role.DRAWBACK,
    "painpoint": Role.DRAWBACK,
    "example": Role.EXAMPLE,
    "reference": Role.EXAMPLE,
    "explanation": Role.EXPLANATION,
    "useless": Role.TRIVIA,
    "uesless": Role.TRIVIA,
}
_LINE = re.compile(r"^([A-Za-z-]+)\d* ?=(.*\S)", re.MULTILINE)


def read_shi(data: Path) -> Iterator[Thread]:
    """They get no kind: all are requests, and their placeholders for links and code would give that away."""
    for project, identifier, rows in read_requests(data):
        yield assemble(rows, id=identifier, project=project, markup=Markup.PLAIN)


def read_requests(data: Path) -> Iterator[tuple[str, str, list[Row]]]:
    """Each request's project, id and sentences."""
    for path in sorted((data / "fra").glob("*.txt")):
        requests: list[list[Row]] = []
        for label, text in _LINE.findall(path.read_text(encoding="utf-8-sig")):
            if label == "title":
                requests.append([Row("title", text.strip())])
            else:
                requests[-1].append(Row(0, text.strip(), _ROLES.get(label.lower())))
        for number, rows in enumerate(requests, start=1):
            yield path.stem, f"{path.stem}#{number}", rows
