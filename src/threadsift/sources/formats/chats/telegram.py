"""The result.json of Telegram Desktop: one chat, or all those of an account."""

from threadsift.core.threads import Post
from threadsift.sources.formats.chats.conversations import Channel, Chat, Message, support
from threadsift.sources.parsing.fields import Record, count_at, date_at, records_at, stable_id, text_at
from threadsift.sources.reading import Origin, Skip


def collect(record: Record, export: Record, origin: Origin, *, is_one_of_many: bool) -> bool:
    """`export` is what stands before the messages. A closed group is read only if it was exported by itself."""
    is_marked = not {"date_unixtime", "from_id", "actor_id", "text_entities"}.isdisjoint(record)
    if not (is_marked and record.get("type") in ("message", "service")):
        return False
    chat, tally, kind = origin.run.collector(Chat), origin.run.tally, text_at(export, "type") or ""
    is_direct = bool(kind) and not kind.endswith(("group", "channel"))
    is_private = is_direct or (is_one_of_many and not kind.startswith("public"))
    if record["type"] == "service":
        tally.skip(Skip.SYSTEM_NOTE)
    elif not (is_private and tally.withholds(Skip.PRIVATE)):
        text = record.get("text")
        post = Post(
            body="".join(map(_piece, text if isinstance(text, list) else [text])),
            author=text_at(record, "forwarded_from") or text_at(record, "from") or text_at(record, "from_id"),
            created_at=date_at(record, "date_unixtime") or date_at(record, "date"),
            reactions=support((text_at(r, "emoji"), count_at(r, "count")) for r in records_at(record, "reactions")),
        )
        answers = text_at(record, "reply_to_message_id")
        message = Message(
            channel=Channel(key=text_at(export, "id") or origin.name, project=text_at(export, "name")),
            id=text_at(record, "id") or stable_id(record),
            # In a forum, every message answers the note that opened its topic.
            answers=answers if chat.has(text_at(export, "id") or origin.name, answers) else None,
            post=post,
            source=origin.short_name,
        )
        chat.add(message, tally)
    return True


def _piece(piece: object) -> str:
    text, kind = text_at(piece) or text_at(piece, "text") or "", text_at(piece, "type")
    if kind == "text_link":
        return f"[{text}]({text_at(piece, 'href')})"
    return f"\n```\n{text}\n```\n" if kind == "pre" else f"`{text}`" if kind == "code" else text
