"""Who wants a request, in counts that a reader can check against the threads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from threadsift.core.dates import moment
from threadsift.core.labels import CardLine, Kind
from threadsift.core.people import without_address
from threadsift.core.threads import Post
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.cards.sentences import one_a_post
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote
from threadsift.text.bots import is_automatic

_TEAM_ASSOCIATIONS = {"OWNER", "MEMBER", "COLLABORATOR"}
_NOBODY = {"ghost", "anonymous", "a google user"}  # what trackers and stores put for a name that they do not give


class Team:
    """The project's own people: those whom the tracker marks so, and the `maintainers` by name."""

    def __init__(self, maintainers: Iterable[str] = ()) -> None:
        self._names = set(map(person, maintainers))

    def wrote(self, post: Post) -> bool:
        association = (post.author_association or "").upper()
        return association in _TEAM_ASSOCIATIONS or person(post.author or "") in self._names or bool(post.is_bot)


@dataclass(frozen=True, slots=True)
class Demand:
    people: int  # who asked in a thread of their own or voiced the need in a comment, each once
    reactions: int | None  # None where the source gives none
    threads: int
    participants: int  # who commented without asking
    voices: tuple[Quote, ...]  # for each commenter among `people`, the sentence that counted
    latest: datetime | None  # when somebody last asked
    dates: tuple[datetime, ...] = ()  # when each of `people` first asked, oldest first; votes have no dates

    @property
    def weight(self) -> int:
        """What requests are ranked by."""
        return self.people + (self.reactions or 0)

    @property
    def rank(self) -> tuple[int, int, float]:
        """The greater comes first."""
        return self.weight, self.threads, self.latest.timestamp() if self.latest else -1e18


def demand_of(members: Sequence[Member], team: Team) -> Demand:
    posts = {(member.entry, member.part): member.post for member in members}
    askers = {_who(post, place) for place, post in posts.items()}
    commenters: set[object] = set()
    voices = []
    for entry in dict.fromkeys(m.entry for m in members if m.is_the_thread):
        voiced = {line.part: line for line in one_a_post(CardLine.VOICE, entry)}
        for part, comment in enumerate(entry.thread.comments, 1):
            if is_automatic(comment):
                continue
            commenters.add(who := _who(comment, (entry, part)))
            if part in voiced and who not in askers and not team.wrote(comment):
                askers.add(who)
                voices.append(Quote.of(entry, voiced[part]))
    reactions = {(member.entry, member.part): member.votes for member in members if member.votes is not None}
    asking = [*posts.items(), *(((voice.entry, voice.part), voice.post) for voice in voices)]
    dated = [(when, _who(post, place)) for place, post in asking if (when := moment(post.created_at))]
    dated.sort(key=lambda pair: pair[0], reverse=True)
    return Demand(
        people=len(askers),
        reactions=sum(reactions.values()) if reactions else None,
        threads=len({member.entry for member in members}),
        participants=len(commenters - askers),
        voices=tuple(voices),
        latest=dated[0][0] if dated else None,
        dates=tuple(sorted({who: when for when, who in dated}.values())),
    )


def list_for(members: Sequence[Member], demand: Demand, team: Team) -> str:
    """A task becomes a request once somebody outside the team asks for it too, or it has a vote."""
    if not any(_is_in_plain_sight(member) for member in members):
        return "buried"
    is_teams_own = all(team.wrote(member.post) for member in members) and not demand.voices and not demand.reactions
    return "team" if is_teams_own else "requests"


def strangers(names: Sequence[str], entries: Iterable[Entry]) -> list[str]:
    """Those who wrote none of the posts."""
    posts = (post for entry in entries for post in (entry.thread, *entry.thread.comments))
    authors = {person(post.author or "") for post in posts} if names else set()
    return [name for name in names if person(name) not in authors]


def person(name: str) -> str:
    return without_address(name.strip().lstrip("@")).casefold()


def _who(post: Post, place: object) -> object:
    """A post with no author counts as a person of its own."""
    name = person(post.author or "")
    return name if name and name not in _NOBODY else place


def _is_in_plain_sight(member: Member) -> bool:
    """A request, or a further ask of a review that is one."""
    return member.origin is Origin.THREAD or (member.origin is Origin.FEEDBACK and member.entry.kind == Kind.FEATURE)
