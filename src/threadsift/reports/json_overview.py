"""The JSON digest's themes, topics, trends and short lists. They cite a request by its address."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from threadsift.digest import Demand, Digest, Member, Request, address_of
from threadsift.digest.changes import LISTS, Changes
from threadsift.digest.trends import Trend, Trends
from threadsift.reports.untrusted import web_url

Record = dict[str, Any]


class Overview:
    """`--top` cuts every list but the themes."""

    def __init__(self, digest: Digest) -> None:
        self._digest, self._top, self._with_project = digest, digest.filters.top, digest.has_several_projects

    def records(self) -> Record:
        digest, trends = self._digest, self._digest.trends
        return {
            "themes": [
                {"name": theme.name, "share": round(theme.share, 4), "size": theme.size, "bugs": len(theme.bugs)}
                | _counts(theme.demand, trends.themes.get(theme.name) if trends else None)
                for theme in digest.themes
            ],
            "topics": [
                {"name": topic.name, "theme": topic.theme, "size": topic.size}
                | _counts(topic.demand, trends.topics.get(topic.name) if trends else None)
                for topic in digest.topics
            ],
            "trends": trends and self._trends(trends),
            "changes": digest.changes and self._changes(digest.changes),
            "bugs": [self._cited(bug.member) | _counts(bug.demand) for bug in digest.bugs[: self._top]],
            "settled_but_open": self._requests(digest.settled_but_open),
            "likely": [
                {"first": self.address(p.first.lead), "second": self.address(p.second.lead), "score": round(p.score, 4)}
                for p in digest.likely[: self._top]
            ],
            "decisions": {
                "file": digest.marks.file if digest.marks.marks or digest.marks.unreadable else None,
                "marks": len(digest.marks.marks),
                "unmatched": [{"line": mark.line, "mark": str(mark)} for mark in digest.unmatched],
                "unreadable_lines": digest.marks.unreadable,
            },
        }

    def address(self, member: Member) -> str:
        return address_of(member, with_project=self._with_project)

    def _trends(self, trends: Trends) -> Record:
        return {
            "period_days": trends.period.total_seconds() / 86_400,
            "until": trends.until.isoformat(),
            "people": trends.overall.people,
            "rising": [
                {"level": rise.level, "name": rise.name, "is_new": rise.is_new, "people": rise.trend.recent}
                | {"usual": round(rise.trend.usual, 2), "requests": self._requests(rise.requests)}
                for rise in trends.rising[: self._top]
            ],
            "new": self._requests(trends.new),
        }

    def _changes(self, changes: Changes) -> Record:
        gains = (self._cited(g.request.lead) | {"people": g.people, "reactions": g.votes} for g in changes.up)
        return {
            "since": changes.since and changes.since.isoformat(),
            **{name: self._requests(getattr(changes, name)) for name in LISTS},
            "up": list(islice(gains, self._top)),
            "older": changes.older,
            "gone": changes.gone,
        }

    def _requests(self, requests: Iterable[Request]) -> list[Record]:
        return [self._cited(request.lead) for request in islice(requests, self._top)]

    def _cited(self, member: Member) -> Record:
        thread = member.entry.thread
        return {"address": self.address(member), "id": thread.id, "title": member.title, "url": web_url(member.url)}


def _counts(demand: Demand, trend: Trend | None = None) -> Record:
    return {"people": demand.people, "reactions": demand.reactions} | ({"trend": trend.people} if trend else {})
