"""Threads from a Slack export: a folder for each channel, a file for each day, and users.json beside them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.chats.conversations import Channel, Message, conversations, support
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.parsing.fields import Record, count_at, records_at, text_at
from threadsift.sources.reading import Origin, Skip, Tally

_TIMESTAMP = re.compile(r"\d{9,11}\.\d+")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json(?:\.gz)?")
_DIRECT_MESSAGES = re.compile(r"D[A-Z\d]{8,}|mpdm-.*")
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
_SUBMITTER = re.compile(
    r"^(?:.{0,100}?\b(?:from|by):?\*?\s|(?=<@[^<>]*> (?:has )?submitted\b))<@(?P<user>\w+)[^<>]*>"
    r"(?: (?:has )?submitted\b[^:\n]{0,60}:|[:.])?",
    re.IGNORECASE | re.MULTILINE,
)
_QUESTION = re.compile(r"^\*([^*\n]{1,100})\*:? *$", re.MULTILINE)
_REFERENCE = re.compile(r"<(?P<sign>[@#!]?)(?P<target>[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>")


def collect(record: Record, origin: Origin) -> bool:
    if "ts" in record and "title" not in record and "body" not in record:
        is_slacks = bool(_TIMESTAMP.fullmatch(str(record["ts"]))) and ("type" in record or "user" in record)
    else:
        is_slacks = not _KEYS_IN_LISTS.isdisjoint(record) and bool(_LISTS.fullmatch(PurePath(origin.short_name).name))
    if is_slacks:
        origin.run.collector(Slack).add(record, origin)
    return is_slacks


class Slack:
    """Messages wait for the lists, which give people's names and say which conversations are private."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # of users and channels, by id
        self._bots: set[str] = set()
        self._is_private: dict[str | None, bool] = {}  # by the name of a conversation's folder
        self._folders_seen: set[Path] = set()
        self._messages: dict[tuple[str | None, str], Message] = {}
        self._stated_replies = 0

    def add(self, record: Record, origin: Origin) -> None:
        if "ts" not in record:
            self._learn(record, PurePath(origin.short_name).name)
            return
        path = origin.path.absolute() if origin.path else PurePath(origin.short_name)
        channel = path.parent.name or None if _DAY_FILE.fullmatch(path.name) else path.stem if origin.path else None
        if isinstance(path, Path):
            self._look_for_lists(path.parent)
        if (subtype := text_at(record, "subtype")) not in _WRITTEN_SUBTYPES:
            origin.run.tally.skip(Skip.DELETED if subtype in ("tombstone", "message_deleted") else Skip.SYSTEM_NOTE)
            return
        message = self._message(record, Channel(key=channel, project=None, hides_replies=True))
        is_repeat = (channel, message.id) in self._messages
        origin.run.tally.skipped[Skip.REPEAT] += is_repeat
        self._stated_replies += 0 if is_repeat else count_at(record, "reply_count") or 0
        self._messages[channel, message.id] = message

    def threads(self, tally: Tally) -> Iterator[Thread]:
        tally.expect_comments(self._stated_replies, sum(bool(message.answers) for message in self._messages.values()))
        shown = (
            replace(message, post=self._post(message.post))
            for (channel, _), message in self._messages.items()
            if not (self._hides(channel) and tally.withholds(Skip.PRIVATE))
        )
        return conversations(shown, tally)

    def _hides(self, channel: str | None) -> bool:
        """A channel's name has no capitals, so a folder that no list names is judged by its own."""
        return self._is_private.get(channel, bool(_DIRECT_MESSAGES.fullmatch(channel or "")))

    def _look_for_lists(self, folder: Path) -> None:
        """The user may have named one channel, or one day. A private channel that is named so is read."""
        for parent in {folder.parent, folder} - self._folders_seen:
            self._folders_seen.add(parent)
            for name in ("users.json", "channels.json", "dms.json", "mpims.json"):
                with suppress(OSError, ValueError):
                    for record in records_at(json.loads((parent / name).read_bytes())):
                        self._learn(record, name)

    def _learn(self, record: Record, file: str) -> None:
        if file in ("channels.json", "groups.json", "dms.json", "mpims.json"):
            for folder in filter(None, (text_at(record, "name"), text_at(record, "id"))):
                self._is_private[folder] = file != "channels.json" or bool(record.get("is_private"))
        if (identifier := text_at(record, "id")) and (name := _name(record.get("profile")) or _name(record)):
            self._names[identifier] = name
            if record.get("is_bot"):
                self._bots.add(identifier)

    def _message(self, record: Record, channel: Channel) -> Message:
        user, time = text_at(record, "user"), str(record["ts"])
        if user and (name := _name(record.get("user_profile"))):
            self._names.setdefault(user, name)
        attachments = records_at(record, "attachments")
        forwarded = [each for each in attachments if each.get("is_share") or each.get("is_msg_unfurl")]
        blocks = records_at(record, "blocks")
        sections = [text_at(part, "text") for b in blocks for part in (b.get("text"), *records_at(b, "fields"))]
        own = text_at(record, "text")
        is_bot = bool(record.get("bot_id") or record.get("subtype") == "bot_message")
        # An app's text is only what a notification shows.
        texts = sections if any(sections) and (is_bot or not own) else [own]
        texts += [text_at(each, "text") or text_at(each, "fallback") for each in (forwarded if own else attachments)]
        texts += [text_at(file, "plain_text") for file in records_at(record, "files")]  # a forwarded mail
        text = "\n\n".join(filter(None, texts))
        for reference in _REFERENCE.finditer(text):
            if reference["sign"] and reference["label"]:
                self._names.setdefault(reference["target"], reference["label"])
        author = user or text_at(record, "username") or text_at(record, "bot_profile", "name")
        submitter = _SUBMITTER.search(text) if is_bot else None
        if is_form := bool(submitter or (is_bot and record.get("workflow_id"))):
            author = submitter["user"] if submitter else None
            answers = text.replace(submitter[0], "", 1).strip() if submitter else ""
            text = _QUESTION.sub(r"### \1", answers or text).strip()
        elif shared := next((each for each in forwarded if each.get("is_share")), None):
            author = text_at(shared, "author_id") or text_at(shared, "author_name") or author
            self._names.setdefault(author or "", text_at(shared, "author_name") or author or "")
        reactions = ((text_at(each, "name"), count_at(each, "count")) for each in records_at(record, "reactions"))
        return Message(
            channel=channel,
            id=time,
            source=channel.key,
            answers=parent if (parent := text_at(record, "thread_ts")) != time else None,
            stands_alone=is_form or bool(forwarded),
            post=Post(
                body=text,
                author=author,
                is_bot=True if is_bot and not is_form else None,
                created_at=from_epoch(float(time)),
                reactions=support(reactions),
            ),
        )

    def _post(self, post: Post) -> Post:
        return replace(
            post,
            body=self._markdown(post.body or ""),
            author=self._names.get(post.author or "", post.author),
            is_bot=True if post.author in self._bots else post.is_bot,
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
