"""Makes threads of chat messages, on whichever day and in whichever file they came."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from threadsift.core.dates import seconds_of
from threadsift.core.threads import Post, Thread
from threadsift.sources.reading import Skip, Tally

_PAUSE = 300  # seconds, within which a person's next message goes on from the last
_SUPPORT = {"+1", "thumbsup", "heart", "tada", "rocket", "heavy_plus_sign", "100", "fire", "arrow_up", "upvote"}
_SUPPORT |= set("👍❤🎉🚀➕💯🔥⬆")


@dataclass(frozen=True, kw_only=True, slots=True)
class Channel:
    key: str | None
    project: str | None
    title: str | None = None  # of a channel that is one thread, as a forum's post is
    hides_replies: bool = False  # they stand beside the channel, as in Slack, and not in it


@dataclass(frozen=True, kw_only=True, slots=True)
class Message:
    channel: Channel
    id: str
    post: Post
    source: str | None = None
    answers: str | None = None
    stands_alone: bool = False  # as a filled form does


class Chat:
    def __init__(self) -> None:
        self._messages: dict[tuple[str | None, str | None], Message] = {}

    def add(self, message: Message, tally: Tally) -> None:
        tally.skipped[Skip.REPEAT] += (message.channel.key, message.id) in self._messages
        self._messages[message.channel.key, message.id] = message

    def has(self, channel: str, identifier: str | None) -> bool:
        return (channel, identifier) in self._messages

    def threads(self, tally: Tally) -> Iterator[Thread]:
        return conversations(self._messages.values(), tally)


def support(reactions: Iterable[tuple[str | None, int | None]]) -> int:
    """Of each reaction's name or emoji, and its count."""
    named = (((name or "").partition("::")[0].lower(), count) for name, count in reactions)
    return sum(count or 0 for name, count in named if name in _SUPPORT or name[:1] in _SUPPORT)


def conversations(messages: Iterable[Message], tally: Tally) -> Iterator[Thread]:
    """A message that answers none starts a thread, unless it goes on from its writer's last."""
    in_order = sorted(messages, key=lambda m: (m.channel.key or "", m.post.created_at or "", len(m.id), m.id))
    for channel, own in groupby(in_order, key=lambda message: message.channel):
        threads: list[list[list[Message]]] = []  # each a list of posts, and each post a list of messages
        thread_of: dict[str | None, list[list[Message]]] = {}
        above: list[list[Message]] = []  # the thread of the last message
        in_channel = list(own)
        answered = {message.answers for message in in_channel}
        for message in in_channel:
            goes_on = bool(above) and _goes_on(above[-1][-1], message)
            if channel.title and threads:
                thread = threads[0]
            elif message.answers:
                thread = thread_of.setdefault(message.answers, [])  # what it answers may be missing
            else:
                is_new = not goes_on or (channel.hides_replies and _is_apart(above, message, answered))
                thread = [] if is_new else above
            if not thread:
                threads.append(thread)
            if goes_on and thread is above and not message.answers:
                thread[-1].append(message)
            else:
                thread.append([message])
            above = thread_of[message.id] = thread
        yield from filter(None, (_thread(posts, tally) for posts in threads))


def _is_apart(above: list[list[Message]], message: Message, answered: set[str | None]) -> bool:
    """What follows a reply that is out of sight is something new, and two messages with replies are two threads."""
    return bool(above[-1][-1].answers) or (message.id in answered and any(m.id in answered for m in above[0]))


def _goes_on(last: Message, message: Message) -> bool:
    before, now = seconds_of(last.post.created_at), seconds_of(message.post.created_at)
    is_soon = before is not None and now is not None and now - before <= _PAUSE
    is_plain = not (last.stands_alone or message.stands_alone or message.post.is_bot)
    return is_soon and is_plain and bool(message.post.author) and last.post.author == message.post.author


def _thread(runs: list[list[Message]], tally: Tally) -> Thread | None:
    first, (opening, *comments) = runs[0][0], map(_post, runs)
    if not (opening.body or comments or first.channel.title):
        tally.skip(Skip.EMPTY)
        return None
    return Thread(
        id=(first.channel.hides_replies and first.answers) or first.id,
        title=first.channel.title,
        body=opening.body,
        author=opening.author,
        is_bot=opening.is_bot,
        created_at=opening.created_at,
        url=opening.url,
        reactions=opening.reactions,
        project=first.channel.project,
        updated_at=comments[-1].created_at if comments else None,
        source=first.source,
        comments=tuple(comments),
    )


def _post(messages: list[Message]) -> Post:
    """The same people often react to each part."""
    body = "\n\n".join(filter(None, (message.post.body for message in messages))) or None
    return replace(messages[0].post, body=body, reactions=max(message.post.reactions or 0 for message in messages))
