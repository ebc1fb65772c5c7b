"""The JSON and CSV of DiscordChatExporter."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from threadsift.core.threads import Post
from threadsift.sources.formats.chats.conversations import Channel, Chat, Message, support
from threadsift.sources.parsing.dates import iso_date
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, records_at, stable_id, text_at
from threadsift.sources.reading import Origin, Skip

TABLE_HEADER = ["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"]

_WRITTEN = None, "Default", "Reply", "20", "23"  # the numbers are a bot's answers to commands
_REACTION = re.compile(r"([^,\s]+) \((\d{1,9})\)")


def collect(record: Record, export: Record, origin: Origin) -> bool:
    """`export` is what stands before the list of messages."""
    if not ("guild" in export and "channel" in export and "content" in record):
        return False
    chat, tally, kind = origin.run.collector(Chat), origin.run.tally, text_at(export, "channel", "type") or ""
    is_private = kind.startswith("Direct") or "Private" in kind
    if text_at(record, "type") not in _WRITTEN:
        tally.skip(Skip.SYSTEM_NOTE)
    elif not (is_private and tally.withholds(Skip.PRIVATE)):
        chat.add(_message(record, export, origin), tally)
    return True


def collect_table(rows: Iterable[Sequence[str]], origin: Origin) -> None:
    """It has no ids, so it does not say what answers what. Only its file's name says that it is private."""
    chat, tally = origin.run.collector(Chat), origin.run.tally
    name = PurePath(origin.short_name).name
    for row in rows:
        _, author, date, text, _, reactions = [*row, *[""] * 6][:6]
        if not (name.startswith("Direct Messages") and tally.withholds(Skip.PRIVATE)):
            votes = support((emoji, int(count)) for emoji, count in _REACTION.findall(reactions[:2000]))
            post = Post(body=text, author=author, created_at=iso_date(date), reactions=votes)
            channel = Channel(key=origin.name, project=None)
            chat.add(Message(channel=channel, id=stable_id(*row[:4]), post=post, source=name), tally)


def _message(record: Record, export: Record, origin: Origin) -> Message:
    guild, key = text_at(export, "guild", "id"), text_at(export, "channel", "id")
    is_thread = "Thread" in (text_at(export, "channel", "type") or "")
    identifier = text_at(record, "id") or stable_id(record)
    embedded = [text_at(embed, part) for embed in records_at(record, "embeds") for part in ("title", "description")]
    texts = [text_at(record, "content"), text_at(record, "forwardedMessage", "content")]
    reactions = records_at(record, "reactions")
    return Message(
        channel=Channel(
            key=key,
            project=text_at(export, "guild", "name"),
            title=text_at(export, "channel", "name") if is_thread else None,
        ),
        id=identifier,
        answers=text_at(record, "reference", "messageId") if record.get("type") == "Reply" else None,
        source=origin.short_name,
        post=Post(
            body="\n\n".join(filter(None, texts if any(texts) else embedded)),
            author=text_at(record, "author", "name"),
            is_bot=True if at(record, "author", "isBot") else None,
            created_at=date_at(record, "timestamp"),
            url=f"https://discord.com/channels/{guild}/{key}/{identifier}" if guild and key else None,
            reactions=support((text_at(each, "emoji", "name"), count_at(each, "count")) for each in reactions),
        ),
    )
