"""Joins mails into threads."""

import re
from collections.abc import Iterator

from threadsift.core.labels import Markup
from threadsift.core.threads import Thread
from threadsift.sources.formats.mail.messages import Message
from threadsift.sources.parsing.fields import stable_id
from threadsift.sources.reading import Skip, Tally

_REPLY_PREFIX = re.compile(
    r"(?P<tag>\[[^\[\]]+\] *)?(?:(?:re|aw|sv|antw|odp|回复|答复)(?:\[\d+\])? ?[:：] *)++", re.IGNORECASE
)


class Mail:
    """Mails belong together by their references, even where the mail that they all answer is missing.

    A "Re:" that refers to nothing in the archive joins the latest thread with its subject.
    """

    def __init__(self) -> None:
        self._messages: dict[object, Message] = {}
        self._parents: dict[str, str] = {}

    def add(self, message: Message, tally: Tally) -> None:
        key = message.identifier or (message.subject, message.post.author, message.post.created_at), message.post.body
        tally.skipped[Skip.REPEAT] += key in self._messages
        self._messages.setdefault(key, message)

    def threads(self, tally: Tally) -> Iterator[Thread]:
        named = [(message.identifier or str(index), message) for index, message in enumerate(self._messages.values())]
        for name, message in named:
            for answered in message.answers:
                self._parents[self._root(answered)] = self._root(name)
        groups: dict[str, list[Message]] = {}
        for name, message in sorted(named, key=lambda pair: pair[1].post.created_at or ""):
            groups.setdefault(self._root(name), []).append(message)
        threads: list[list[Message]] = []
        by_subject: dict[tuple[str | None, str], list[Message]] = {}
        for messages in groups.values():
            messages.sort(key=lambda message: bool(message.answers))  # a wrong clock must not put an answer first
            first = messages[0]
            subject = first.mailing_list, _title(first.subject).casefold()
            if _REPLY_PREFIX.match(first.subject) and subject[1] and subject in by_subject:
                by_subject[subject] += messages
            else:
                by_subject[subject] = messages
                threads.append(messages)
        return map(_thread, threads)

    def _root(self, name: str) -> str:
        while (parent := self._parents.get(name, name)) != name:
            self._parents[name] = self._parents.get(parent, parent)
            name = parent
        return name


def _title(subject: str) -> str:
    prefix = _REPLY_PREFIX.match(subject)
    if not prefix:
        return subject
    tag, rest = prefix["tag"] or "", subject[prefix.end() :]
    return rest if rest.startswith(tag) else tag + rest


def _thread(messages: list[Message]) -> Thread:
    first, title = messages[0], _title(messages[0].subject)
    comments = sorted((message.post for message in messages[1:]), key=lambda post: post.created_at or "")
    return Thread(
        id=stable_id(first.identifier or [title, first.post.author, first.post.created_at]),
        title=title or None,
        body=first.post.body,
        markup=Markup.PLAIN,
        author=first.post.author,
        is_bot=first.post.is_bot,
        created_at=first.post.created_at,
        url=first.post.url,
        project=first.mailing_list,
        updated_at=comments[-1].created_at if comments else None,
        comments=tuple(comments),
    )
