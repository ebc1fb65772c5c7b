"""The digest as Markdown that fits in a GitHub issue."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil

from threadsift.digest import Digest, Entry, Request
from threadsift.reports import markdown_overview, overview, wording
from threadsift.reports.formats import Report
from threadsift.reports.markdown_card import card, reference
from threadsift.reports.markdown_text import LONGEST_ISSUE, length, text

_MOST_CAUSES, _MOST_REFERENCES = 10, 20
_MOST_THEMES, _MOST_ITEMS = 30, 10
_LONGEST_NOTE = 300
_SHORTEST_CARD = 20
# Where room is short, each further list gets one card for this many of the first list's.
_FIRST_LIST_WEIGHT = 4


def render(digest: Digest, room: int = LONGEST_ISSUE) -> Report:
    """A caller that adds text of its own leaves less `room`. Each list loses cards from its end."""
    draft = _Draft(digest)
    deepest = _FIRST_LIST_WEIGHT * min(max(draft.sizes, default=0) + _MOST_REFERENCES, room // _SHORTEST_CARD)
    if draft.fits(deepest, room):
        return draft.report(deepest)
    too_deep = bisect_right(range(deepest), False, key=lambda depth: not draft.fits(depth, room))
    return draft.report(max(0, too_deep - 1))


class _Draft:
    """The digest at any depth, which is how many cards the first list may show."""

    def __init__(self, digest: Digest) -> None:
        self._sections, self._unlisted = list(wording.sections(digest)), list(wording.unlisted(digest))
        self.sizes = [len(requests) for _, requests in self._sections]
        self._with_project = digest.has_several_projects
        self._ranks = {request: rank for own in wording.lists(digest).values() for rank, request in enumerate(own, 1)}
        self._card = cache(self._ranked_card)
        self._digest, self._overview = digest, cache(self._overview_blocks)
        subject = wording.subject(digest)
        self._opening = [
            f"# What people ask for{f' in {text(subject, _LONGEST_NOTE)}' if subject else ''}",
            " ".join([f"**{wording.headline(digest)}.**", *(text(c, _LONGEST_NOTE) for c in wording.caveats(digest))]),
        ]

    def fits(self, depth: int, room: int) -> bool:
        for block in self._blocks(depth):
            room -= length(f"{block}\n\n")
            if room < 0:
                return False
        return True

    def report(self, depth: int) -> Report:
        return Report("\n\n".join(self._blocks(depth)) + "\n", self._omissions(depth))

    def _shown(self, depth: int) -> list[int]:
        further = ceil(depth / _FIRST_LIST_WEIGHT)
        return [min(size, further if place else depth) for place, size in enumerate(self.sizes)]

    def _omissions(self, depth: int) -> str | None:
        shown, total = sum(self._shown(depth)), sum(self.sizes)
        if shown == total:
            return None
        return (
            f"Cut to fit a GitHub issue: {shown:,} of {total:,} requests are shown. HTML, CSV and JSON hold them all."
        )

    def _blocks(self, depth: int) -> Iterator[str]:
        yield from self._opening
        yield from self._overview(min(depth, _MOST_THEMES))
        if omissions := self._omissions(depth):
            yield f"> {omissions}"
        for (heading, requests), shown in zip(self._sections, self._shown(depth), strict=True):
            yield f"## {markdown_overview.heading(heading, shown, len(requests))}"
            yield from map(self._card, requests[:shown])
        if self._unlisted:
            yield "## In no list"
            yield "\n".join(self._cause(cause, entries, depth) for cause, entries in self._unlisted[:_MOST_CAUSES])

    def _overview_blocks(self, most: int) -> list[str]:
        digest, few = self._digest, min(most, _MOST_ITEMS, self._digest.filters.top or most)
        highlights = list(markdown_overview.lists(overview.highlights(digest), digest, few))
        return [
            *markdown_overview.changes(digest, few),
            *markdown_overview.table("Theme", overview.themes(digest), digest, most),
            *markdown_overview.table("Topic", overview.topics(digest), digest, few),
            *(["## Worth a look", *highlights] if highlights else []),
        ]

    def _ranked_card(self, request: Request) -> str:
        return card(request, rank=self._ranks[request], with_project=self._with_project)

    def _cause(self, cause: str, entries: Sequence[Entry], depth: int) -> str:
        listed = entries[: min(depth, _MOST_REFERENCES)]
        names = ", ".join(reference(entry, entry.thread.url, with_project=self._with_project) for entry in listed)
        more = f" and {len(entries) - len(listed):,} more" if len(listed) < len(entries) else ""
        return f"- {text(cause, _LONGEST_NOTE)} ({len(entries):,})" + (f": {names}{more}" if names else "")
