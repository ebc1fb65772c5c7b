"""Requests and threads as the plain data that the page's script reads. Each is referred to by its place in its list."""

from collections.abc import Mapping
from heapq import nlargest
from typing import Any

from threadsift.core.dates import moment
from threadsift.core.labels import Kind
from threadsift.core.threads import Post
from threadsift.digest import Demand, Digest, Entry, Member, Origin, Quote, Request, Team, brief_of
from threadsift.reports import wording
from threadsift.reports.categories import categories
from threadsift.reports.page.facets import Facets
from threadsift.reports.page.posts import pieces
from threadsift.reports.untrusted import inert, inert_lines, shortened, web_url
from threadsift.text.bots import is_automatic

Record = dict[str, Any]

_FEWEST_COMMENTS_FOR_A_BRIEF = 8
_MOST_BRIEFS = 30  # they take far longer to make than the rest of a thread
_LONGEST_TEXT = 2000
_TEAM = Team()


class Records:
    def __init__(self, digest: Digest) -> None:
        self._places = {entry: place for place, entry in enumerate(digest.entries)}
        self._names_sources = len(set(map(wording.source_name, digest.entries))) > 1
        self._categories = categories(digest)
        self._reasons: Mapping[Entry, str] = {entry: why for why, own in digest.abstained.items() for entry in own}
        self._themes = {bug: theme.name for theme in digest.themes for bug in theme.bugs}
        self._facets = Facets(digest)
        long = (e for e in digest.entries if e.kind and len(e.thread.comments) >= _FEWEST_COMMENTS_FOR_A_BRIEF)
        self._briefed = set(nlargest(_MOST_BRIEFS, long, lambda e: (not e.thread.is_closed, len(e.thread.comments))))

    def request(self, request: Request) -> Record:
        lead = request.lead
        return self.ranked(request.members, request.demand) | record(
            ask=lead.ask and self._quote(lead.ask, "Ask", lead.entry),
            found=wording.origin_note(lead),
            notes=[inert(note) for note in wording.notes(request)],
            has=self._facets.of(request),
            theme=request.theme,
            topic=request.topic,
            quotes=[
                self._quote(quote, wording.SECTION_NAMES[section], lead.entry)
                | {"folded": section in wording.ON_DEMAND}
                for section, quote in request.card.quotes()
            ],
            voices=[self._quote(voice, "Asks too", lead.entry) for voice in request.demand.voices],
            same=[self.member(member, wording.match_note(member)) for member in request.members[1:]],
            related=[self.member(near.member, f"{near.similarity:.2f}") for near in request.related],
        )

    def ranked(self, members: tuple[Member, ...], demand: Demand) -> Record:
        """What requests and bugs have in common."""
        asked = min(filter(None, (moment(member.post.created_at) for member in members)), default=None)
        return (
            self.member(members[0])
            | demand_record(demand)
            | record(
                closed=members[0].is_closed,
                theme=self._themes.get(members[0].entry),
                people=demand.people,
                threads=demand.threads,
                participants=demand.participants,
                day=asked and asked.date().isoformat(),
                latest=demand.latest and demand.latest.date().isoformat(),
            )
        )

    def thread(self, entry: Entry) -> Record:
        thread = entry.thread
        return record(
            name=wording.reference(entry),
            source=wording.source_name(entry) or "unnamed source" if self._names_sources else None,
            title=thread.title or shortened(Member.of(entry).title if entry.lines else thread.body or "(no text)", 120),
            lang=thread.language,
            url=web_url(thread.url),
            kind=self._categories[entry],
            reason=self._reasons.get(entry),
            theme=self._themes.get(entry),
            closed=thread.is_closed,
            notes=[inert(note) for note in _notes(entry)],
            labels=[inert(label) for label in thread.labels or ()],
            day=wording.day(thread.created_at) if entry.created else None,
            reactions=thread.reactions,
            comments=len(thread.comments),
        )

    def text(self, entry: Entry) -> Record:
        thread = entry.thread
        brief, names = brief_of(entry).quotes() if entry in self._briefed else [], wording.brief_names(entry)
        return {
            "brief": [self._quote(quote, names[section], entry) for section, quote in brief],
            "posts": [_post(entry, part, post) for part, post in enumerate([thread, *thread.comments])],
        }

    def member(self, member: Member, note: str | None = None) -> Record:
        return record(
            thread=self._places[member.entry],
            title=member.title,
            address=None if member.is_the_thread else wording.cited(member).rpartition(":")[2],
            url=web_url(member.url),
            at=member.ask and _sentences(member.ask),
            whole=member.origin in (Origin.THREAD, Origin.MISLABELLED),
            note=note,
        )

    def _quote(self, quote: Quote, name: str, home: Entry) -> Record:
        source = wording.source_note(quote, home)
        return record(
            name=name,
            text=quote.text,
            thread=self._places[quote.entry],
            at=_sentences(quote),
            source=source or None,
            url=web_url(quote.url) if source else None,
            items=[inert(item.text) for item in quote.items],
            code=quote.code and inert_lines(quote.code.text),
            cut=quote.is_cut or None,
        )


def demand_record(demand: Demand) -> Record:
    return {"weight": demand.weight, "sum": wording.rank_note(demand).partition(" = ")[2]}


def _post(entry: Entry, part: int, post: Post) -> Record:
    is_bots = part > 0 and is_automatic(post)
    return record(
        part=part,
        author=post.author,
        team=(_TEAM.wrote(post) and not post.is_bot) or None,
        day=wording.day(post.created_at),
        url=web_url(post.url) if part else None,
        reactions=post.reactions or None,
        bot=is_bots or None,
        pieces=[] if is_bots else list(pieces(entry, part)),
    )


def _notes(entry: Entry) -> list[str]:
    outcome = wording.thread_outcome(entry) if entry.kind == Kind.FEATURE else None
    closed = "closed" if outcome else wording.closed_note(entry.thread.state_reason)
    return list(filter(None, [closed if entry.thread.is_closed else None, outcome]))


def _sentences(quote: Quote) -> tuple[int, int, int]:
    """Its post, and its range among that post's sentences."""
    entry, part = quote.entry, quote.part
    if part == "title":
        return 0, 0, 0
    first = entry.place(part, 0)
    return part, entry.place(part, quote.start) - first, entry.place(part, quote.end) - first


def record(**fields: Any) -> Record:
    """Without what is unknown or empty, and with each text on one line."""
    return {
        key: shortened(inert(value), _LONGEST_TEXT) if isinstance(value, str) and key != "url" else value
        for key, value in fields.items()
        if value is not None and value != []
    }
