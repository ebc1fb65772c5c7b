"""Threads from a Slack export: a folder for each channel, a file for each day, and users.json beside them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.parsing.fields import Record, count_at, records_at, text_at
from threadsift.sources.reading import Origin, Skip, Tally

_TIMESTAMP = re.compile(r"\d{9,11}\.\d+")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json(?:\.gz)?")
_DIRECT_MESSAGES = re.compile(r"D(?=[A-Z]*\d)[A-Z\d]{8,}|mpdm-.*")
_LISTS = re.compile(r"(?:(?:org_)?users|channels|groups|dms|mpims|canvas\w+|lists|huddle\w+|integration_logs)\.json")
_KEYS_IN_LISTS = {"profile", "members", "is_archived", "filetype", "change_type"}
_WRITTEN_SUBTYPES = {
    None,
    "bot_message",
    "thread_broadcast",
    "reply_broadcast",
    "me_message",
    "file_share",
    "file_comment",
}
_SUPPORTING_REACTIONS = {"+1", "thumbsup", "heart", "tada", "rocket", "heavy_plus_sign", "100"}
_REFERENCE = re.compile(r"<(?P<sign>[@#!]?)(?P<target>[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>")


def is_slack(record: Record, origin: Origin) -> bool:
    if "ts" in record and "title" not in record and "body" not in record:
        return bool(_TIMESTAMP.fullmatch(str(record["ts"]))) and ("type" in record or "user" in record)
    return not _KEYS_IN_LISTS.isdisjoint(record) and bool(_LISTS.fullmatch(PurePath(origin.short_name).name))


@dataclass(frozen=True, slots=True)
class _Message:
    time: str
    text: str
    user: str | None
    is_bot: bool | None
    reactions: int
    replies: int | None


class Slack:
    """A message and the replies in its thread, on whichever day they came, make one thread."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # of users and channels, by id
        self._bots: set[str] = set()
        self._private_channels: set[str | None] = set()
        self._folders_seen: set[Path] = set()
        self._threads: dict[tuple[str | None, str], dict[str, _Message]] = {}

    def add(self, record: Record, origin: Origin) -> None:
        if "ts" not in record:
            self._learn(record)
            if PurePath(origin.short_name).name == "groups.json" and (name := text_at(record, "name")):
                self._private_channels.add(name)
                origin.warn("the private channels that it lists are left out. To read one, name its folder.")
            return
        path = origin.path.absolute() if origin.path else PurePath(origin.short_name)
        channel = path.parent.name or None if _DAY_FILE.fullmatch(path.name) else path.stem if origin.path else None
        if isinstance(path, Path):
            self._look_for_users(path.parent)
        if channel and _DIRECT_MESSAGES.fullmatch(channel):
            origin.run.tally.skip(Skip.PRIVATE)
        elif (subtype := text_at(record, "subtype")) not in _WRITTEN_SUBTYPES:
            origin.run.tally.skip(Skip.DELETED if subtype in ("tombstone", "message_deleted") else Skip.SYSTEM_NOTE)
        else:
            message = self._message(record)
            messages = self._threads.setdefault((channel, text_at(record, "thread_ts") or message.time), {})
            origin.run.tally.skipped[Skip.REPEAT] += message.time in messages
            messages[message.time] = message

    def threads(self, tally: Tally) -> Iterator[Thread]:
        for (channel, start), by_time in self._threads.items():
            if channel in self._private_channels:
                tally.skipped[Skip.PRIVATE] += len(by_time)
                continue
            messages = sorted(by_time.values(), key=lambda message: float(message.time))
            opening, *comments = map(self._post, messages)
            tally.expect_comments(messages[0].replies, len(comments))
            yield Thread(
                id=start,
                body=opening.body,
                author=opening.author,
                is_bot=opening.is_bot,
                created_at=opening.created_at,
                reactions=opening.reactions,
                project=channel,
                updated_at=comments[-1].created_at if comments else None,
                comments=tuple(comments),
            )

    def _look_for_users(self, folder: Path) -> None:
        """The user may have named one channel, or one day, of an export."""
        if folder not in self._folders_seen:
            self._folders_seen.add(folder)
            for path in (
                parent / name for parent in (folder.parent, folder) for name in ("users.json", "channels.json")
            ):
                with suppress(OSError, ValueError):
                    for record in records_at({"all": json.loads(path.read_bytes())}, "all"):
                        self._learn(record)

    def _learn(self, record: Record) -> None:
        if (identifier := text_at(record, "id")) and (name := _name(record.get("profile")) or _name(record)):
            self._names[identifier] = name
            if record.get("is_bot"):
                self._bots.add(identifier)

    def _message(self, record: Record) -> _Message:
        user = text_at(record, "user")
        if user and (name := _name(record.get("user_profile"))):
            self._names.setdefault(user, name)
        sections = (text_at(block, "text", "text") for block in records_at(record, "blocks"))
        attached = (text_at(each, "text") or text_at(each, "fallback") for each in records_at(record, "attachments"))
        text = text_at(record, "text") or "\n\n".join(filter(None, [*sections, *attached]))
        for reference in _REFERENCE.finditer(text):
            if reference["sign"] and reference["label"]:
                self._names.setdefault(reference["target"], reference["label"])
        supporting = (
            count_at(reaction, "count") or 0
            for reaction in records_at(record, "reactions")
            if str(reaction.get("name")).partition("::")[0] in _SUPPORTING_REACTIONS
        )
        return _Message(
            time=str(record["ts"]),
            text=text,
            user=user or text_at(record, "username") or text_at(record, "bot_profile", "name"),
            is_bot=True if record.get("bot_id") or record.get("subtype") == "bot_message" else None,
            reactions=sum(supporting),
            replies=count_at(record, "reply_count"),
        )

    def _post(self, message: _Message) -> Post:
        return Post(
            body=self._markdown(message.text) or None,
            author=self._names.get(message.user or "", message.user),
            is_bot=True if message.user in self._bots else message.is_bot,
            created_at=from_epoch(float(message.time)),
            reactions=message.reactions,
        )

    def _markdown(self, text: str) -> str:
        parts = _REFERENCE.sub(self._spelled_out, text).split("```")
        if len(parts) % 2:  # Slack's fences need no lines of their own
            fenced = (
                f"```\n{part.strip(chr(10))}\n```" if index % 2 else part.strip() for index, part in enumerate(parts)
            )
            text = "\n".join(filter(None, fenced))
        else:
            text = "```".join(parts)
        return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    def _spelled_out(self, reference: re.Match[str]) -> str:
        sign, target, label = reference["sign"], reference["target"], reference["label"]
        if sign == "!":
            return label or f"@{target}"
        if sign:
            return sign + self._names.get(target, target)
        if not label or label == target:
            return target
        return label if target.endswith(label) else f"[{label}]({target})"


def _name(profile: object) -> str | None:
    return text_at(profile, "display_name") or text_at(profile, "real_name") or text_at(profile, "name")
