"""The digest as the plain data that the page's script reads. A thread is referred to by its place in the source."""

from collections.abc import Mapping
from typing import Any

from threadsift.core.dates import moment
from threadsift.core.threads import Post
from threadsift.digest import Digest, Entry, Member, Origin, Quote, Request, Team, brief_of
from threadsift.reports import wording
from threadsift.reports.categories import categories
from threadsift.reports.page.posts import pieces
from threadsift.reports.untrusted import inert, inert_lines, shortened, web_url
from threadsift.text.bots import is_automatic

Record = dict[str, Any]

_FEWEST_COMMENTS_FOR_A_BRIEF = 8
_LONGEST_TEXT = 2000


class Records:
    def __init__(self, digest: Digest) -> None:
        self._places = {entry: place for place, entry in enumerate(digest.entries)}
        self._with_project = digest.has_several_projects
        self._categories = categories(digest)
        self._reasons: Mapping[Entry, str] = {entry: why for why, own in digest.abstained.items() for entry in own}

    def request(self, request: Request) -> Record:
        lead, demand = request.lead, request.demand
        asked = min(filter(None, (moment(member.post.created_at) for member in request.members)), default=None)
        return _record(
            **self._member(lead),
            ask=lead.ask and self._quote(lead.ask, "Ask", lead.entry),
            found=wording.origin_note(lead),
            closed=request.is_closed,
            notes=[inert(note) for note in wording.notes(request)],
            people=demand.people,
            reactions=demand.reactions,
            threads=demand.threads,
            participants=demand.participants,
            day=asked and asked.date().isoformat(),
            latest=demand.latest and demand.latest.date().isoformat(),
            quotes=[
                self._quote(quote, wording.SECTION_NAMES[section], lead.entry)
                | {"folded": section in wording.ON_DEMAND}
                for section, quote in request.card.quotes()
            ],
            voices=[self._quote(voice, "Asks too", lead.entry) for voice in demand.voices],
            same=[self._member(member, wording.match_note(member)) for member in request.members[1:]],
            related=[self._member(near.member, f"{near.similarity:.2f}") for near in request.related],
        )

    def thread(self, entry: Entry, *, with_text: bool) -> Record:
        thread = entry.thread
        has_brief = with_text and entry.kind and len(thread.comments) >= _FEWEST_COMMENTS_FOR_A_BRIEF
        brief, names = brief_of(entry).quotes() if has_brief else [], wording.brief_names(entry)
        posts = [thread, *thread.comments] if with_text else []
        return _record(
            name=wording.reference(entry, with_project=self._with_project),
            title=thread.title or shortened(Member.of(entry).title if entry.lines else thread.body or "(no text)", 120),
            project=thread.project if self._with_project else None,
            url=web_url(thread.url),
            kind=self._categories[entry],
            reason=self._reasons.get(entry),
            closed=thread.is_closed,
            notes=[inert(wording.closed_note(thread.state_reason))] if thread.is_closed else [],
            labels=[inert(label) for label in thread.labels or ()],
            day=entry.created and entry.created.date().isoformat(),
            reactions=thread.reactions,
            comments=len(thread.comments),
            brief=[self._quote(quote, names[section], entry) for section, quote in brief],
            posts=[_post(entry, part, post) for part, post in enumerate(posts)],
            cut=None if with_text else True,
        )

    def _member(self, member: Member, note: str | None = None) -> Record:
        return _record(
            thread=self._places[member.entry],
            title=member.title,
            url=web_url(member.url),
            at=member.ask and _sentences(member.ask),
            whole=member.origin in (Origin.THREAD, Origin.MISLABELLED),
            note=note,
        )

    def _quote(self, quote: Quote, name: str, home: Entry) -> Record:
        source = wording.source_note(quote, home)
        return _record(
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


def _post(entry: Entry, part: int, post: Post) -> Record:
    is_bots = part > 0 and is_automatic(post)
    return _record(
        part=part,
        author=post.author,
        team=(Team().wrote(post) and not post.is_bot) or None,
        day=wording.day(post.created_at),
        url=web_url(post.url) if part else None,
        reactions=post.reactions or None,
        bot=is_bots or None,
        pieces=[] if is_bots else list(pieces(entry, part)),
    )


def _sentences(quote: Quote) -> tuple[int, int, int]:
    """Its post, and its range among that post's sentences."""
    entry, part = quote.entry, quote.part
    if part == "title":
        return 0, 0, 0
    first = entry.place(part, 0)
    return part, entry.place(part, quote.start) - first, entry.place(part, quote.end) - first


def _record(**fields: Any) -> Record:
    """Without what is unknown or empty, and with each text on one line."""
    return {
        key: shortened(inert(value), _LONGEST_TEXT) if isinstance(value, str) and key != "url" else value
        for key, value in fields.items()
        if value is not None and value != []
    }
