"""Narrows a digest to the requests that a reader asked for. The ranking stays as it is."""

from dataclasses import replace

from threadsift.digest.asks.members import Member
from threadsift.digest.results import Digest, Filters, Request
from threadsift.digest.similarity.search import members_about
from threadsift.digest.similarity.vectors import encoder


def filtered(digest: Digest, filters: Filters, jobs: int | None = None) -> Digest:
    members = [*(m for request in digest.listed for m in request.members), *(bug.member for bug in digest.bugs)]
    about = members_about(filters.about, members, encoder(jobs)) if filters.about else set()

    def is_wanted(request: Request) -> bool:
        if request.score < (filters.min_score or 0) or filters.theme not in (None, request.theme):
            return False
        if not any(_is_labelled(member, filters.labels) for member in request.members):
            return False
        return not filters.about or not about.isdisjoint(request.members)

    def is_wanted_bug(bug: Member) -> bool:
        is_in_theme = not filters.theme or bug.entry in themes_bugs
        return is_in_theme and _is_labelled(bug, filters.labels) and (not filters.about or bug in about)

    themes_bugs = {bug for theme in digest.themes if theme.name == filters.theme for bug in theme.bugs}
    before = digest.requests, digest.buried, digest.team
    requests, buried, team = after = [tuple(filter(is_wanted, listed))[: filters.top] for listed in before]
    hidden = tuple(count + len(was) - len(now) for count, was, now in zip(digest.hidden, before, after, strict=True))
    shown = {*requests, *buried, *team}
    topics = (replace(topic, requests=tuple(filter(shown.__contains__, topic.requests))) for topic in digest.topics)
    themes = (replace(theme, requests=tuple(filter(shown.__contains__, theme.requests))) for theme in digest.themes)
    return replace(
        digest,
        requests=requests,
        buried=buried,
        team=team,
        topics=tuple(topic for topic in topics if topic.requests),
        themes=tuple(themes),
        likely=tuple(pair for pair in digest.likely if pair.first in shown and pair.second in shown),
        bugs=tuple(bug for bug in digest.bugs if is_wanted_bug(bug.member)),
        trends=digest.trends and digest.trends.narrowed(is_wanted),
        settled_but_open=tuple(filter(is_wanted, digest.settled_but_open)),
        changes=digest.changes and digest.changes.narrowed(is_wanted),
        filters=filters,
        hidden=hidden,
        unfiltered=digest.unfiltered or digest,
    )


def _is_labelled(member: Member, labels: tuple[str, ...]) -> bool:
    thread = member.entry.thread
    own = {label.casefold() for label in (*(thread.labels or ()), *(thread.components or ()))}
    return not labels or any(label.casefold() in own for label in labels)
