"""The short records that the tools answer with. What people wrote is always under the key "quoted"."""

from typing import Any

from threadsift.digest import Digest, Entry, Hit, Likely, Member, Request, address_of, outcome_of
from threadsift.reports import wording
from threadsift.reports.overview import Item
from threadsift.reports.untrusted import inert, shortened, web_url

Record = dict[str, Any]

_LONGEST_TITLE, _LONGEST_QUOTE, _LONGEST_POST = 200, 280, 1500
_MOST_OTHERS = 5


class Records:
    def __init__(self, digest: Digest) -> None:
        self._digest, self._with_project = digest, digest.has_several_projects

    def address(self, member: Member) -> str:
        return address_of(member, with_project=self._with_project)

    def item(self, item: Item) -> Record:
        quoted = {"title": _cut(item.title, _LONGEST_TITLE), "note": _cut(item.note)}
        return _known(id=item.member and self.address(item.member), quoted=quoted)

    def request(self, request: Request) -> Record:
        card, demand = request.card, request.demand
        quotes = {"ask": card.asks or card.opening, "why": card.reasons, "status": (card.status,)}
        quoted = {name: _cut(own[0].text) for name, own in quotes.items() if own and own[0]}
        return _known(
            id=self.address(request.lead),
            url=web_url(request.lead.url),
            is_closed=request.is_closed,
            outcome=request.outcome,
            people=demand.people,
            votes=demand.reactions,
            threads=demand.threads,
            same=[self.address(member) for member in request.members[1 : 1 + _MOST_OTHERS]] or None,
            theme=request.theme,
            topic=request.topic,
            quoted={"title": _cut(request.title, _LONGEST_TITLE), **quoted},
        )

    def hit(self, hit: Hit) -> Record:
        quoted = {"title": _cut(hit.title, _LONGEST_TITLE), "quote": _cut(hit.quote), "state": hit.state}
        return _known(
            id=self.address(Member.of(self._digest.entries[hit.place])),
            url=web_url(hit.url),
            kind=hit.kind,
            outcome=hit.outcome,
            verdict=hit.verdict,
            score=round(hit.score, 2),
            quoted=_known(**quoted),
        )

    def pair(self, pair: Likely) -> Record:
        return {"a": self.address(pair.first.lead), "b": self.address(pair.second.lead), "score": round(pair.score, 2)}

    def gist(self, request: Request) -> Record:
        """Enough to tell it from a sibling."""
        lead = request.lead
        asks = [line.text for line in lead.lines()] if lead.is_the_thread else [f"(in: {lead.entry.title})"]
        return _known(title=_cut(request.title, _LONGEST_TITLE), text=_cut(" ".join(asks)) or None)

    def thread(self, entry: Entry) -> Record:
        thread = entry.thread
        asking = (request for request in self._digest.listed if any(m.entry is entry for m in request.members))
        return _known(
            id=self.address(Member.of(entry)),
            url=web_url(thread.url),
            kind=thread.kind,
            is_closed=thread.is_closed,
            outcome=outcome_of(entry),
            in_requests=[self.address(request.lead) for request in asking] or None,
            quoted=_known(title=_cut(thread.title or "", _LONGEST_TITLE) or None, labels=thread.labels or None),
        )

    def post(self, entry: Entry, part: int) -> Record:
        post = entry.post(part)
        quoted = _known(author=post.author, date=wording.day(post.created_at), text=_cut(post.body, _LONGEST_POST))
        return _known(part=part, votes=post.reactions or None, quoted=quoted)


def _cut(text: str | None, length: int = _LONGEST_QUOTE) -> str:
    return shortened(inert(text or ""), length)


def _known(**values: object) -> Record:
    return {key: value for key, value in values.items() if value is not None}
