"""The formats that a digest can be saved in. Nothing heavy is imported here, since `--help` lists them."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threadsift.digest import Digest

# Each name is also the file's ending, and each module has a `render(digest)`.
FORMATS = {"html": "page", "md": "markdown", "csv": "spreadsheet", "json": "json_digest"}
_OTHER_SPELLINGS = {"htm": "html", "markdown": "md"}


@dataclass(frozen=True, slots=True)
class Report:
    text: str = field(repr=False)
    omissions: str | None = None  # a sentence on what was cut to fit


def format_named(name: str) -> str | None:
    name = _OTHER_SPELLINGS.get(name.lower(), name.lower())
    return name if name in FORMATS else None


def render(digest: "Digest", format_name: str) -> Report:
    report: Report = import_module(f"threadsift.reports.{FORMATS[format_name]}").render(digest)
    return report
