"""The digest's short lists in Markdown. Each shows at most `most` items."""

from collections.abc import Iterable, Iterator, Sequence

from threadsift.digest import Digest
from threadsift.reports import overview
from threadsift.reports.markdown_card import reference
from threadsift.reports.markdown_text import text

_LONGEST = 150


def changes(digest: Digest, most: int) -> Iterator[str]:
    if digest.changes:
        yield f"## What changed\n\n{overview.changes_summary(digest.changes)}"
        yield from lists(overview.changed(digest.changes), digest, most)


def table(name: str, areas: Sequence[overview.Area], digest: Digest, most: int) -> Iterator[str]:
    if not (shown := areas[:most]):
        return
    note = overview.sparkline_note(digest)
    rows = [[name, "Share" * bool(shown[0].share), "Demand", f"Trend ({note})" * bool(note)]]
    rows += [
        [
            text(area.name, _LONGEST),
            area.share,
            area.counts,
            overview.sparkline(area.trend) + " rising" * area.is_rising,
        ]
        for area in shown
    ]
    cells = [[cell for cell, title in zip(row, rows[0], strict=True) if title] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in [cells[0], ["---"] * len(cells[0]), *cells[1:]]]
    yield f"## {heading(f'{name}s', len(shown), len(areas))}\n\n" + "\n".join(lines)


def lists(blocks: Iterable[overview.Block], digest: Digest, most: int) -> Iterator[str]:
    with_project = digest.has_several_projects
    for name, items in blocks if most else ():
        yield f"**{heading(name, len(items[:most]), len(items))}**"
        yield "\n".join(
            f"- {reference(member.entry, member.url, with_project=with_project) + ' ' if member else ''}"
            f"{text(title, _LONGEST)} ({text(note, _LONGEST)})"
            for member, title, note, _ in items[:most]
        )


def heading(name: str, shown: int, total: int) -> str:
    return f"{name} ({f'first {shown:,} of ' if shown < total else ''}{total:,})"
