"""The digest as Python callers get it: one that can show and save itself."""

import html
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from threadsift.core.errors import ThreadsiftError
from threadsift.digest import results
from threadsift.reports import wording
from threadsift.reports.formats import FORMATS, Report, format_named, render
from threadsift.reports.targets import check_target, replace_file


@dataclass(frozen=True, slots=True, repr=False)
class Digest(results.Digest):
    """What people ask for. `requests` is ranked by demand, with the open ones first."""

    sources: tuple[str, ...] = ()

    @classmethod
    def of(cls, digest: results.Digest, sources: Sequence[str | os.PathLike[str]]) -> Self:
        found = {field.name: getattr(digest, field.name) for field in fields(results.Digest)}
        return cls(**found, sources=tuple(os.fspath(source) for source in sources))

    def to_dict(self) -> dict[str, Any]:
        """What `digest --format json` writes."""
        document: dict[str, Any] = json.loads(render(self, "json").text)
        return document

    def save(self, path: str | os.PathLike[str]) -> Report:
        """In the format that the file's ending names. It never replaces a source, and a partial one no file."""
        target = Path(path)
        if not (format_name := format_named(target.suffix[1:])):
            raise ThreadsiftError(f"Cannot write {target}: it ends in none of .{', .'.join(FORMATS)}.")
        check_target(target, [source for source in self.sources if source != "-"])
        if self.is_partial and target.exists() and target.stat().st_size:
            raise ThreadsiftError(
                f"Left {target} as it was, since this digest is partial. Run again later, or name a new file."
            )
        report = render(self, format_name)
        replace_file(target, report.text.encode())
        return report

    def __repr__(self) -> str:
        return f"<Digest: {wording.headline(self)}>"

    def _repr_html_(self) -> str:
        """In a frame, so that the page and the notebook cannot reach each other's styles and scripts."""
        # Else the page's "#filters" resolve against the notebook's address, which the browser refuses.
        page = render(self, "html").text.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="Digest" sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(page)}"></iframe>'
        )
