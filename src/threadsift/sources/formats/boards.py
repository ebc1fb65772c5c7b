"""The records of app stores, Trello and Reddit, flattened so that they can be read as a table's rows."""

import re
from collections.abc import Iterator
from html import unescape

from threadsift.sources.formats.tables.flat_records import post_of
from threadsift.sources.parsing.fields import Record, at, records_at, text_at
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.parsing.states import means_closed
from threadsift.sources.reading import Run

_TRELLO_ID = re.compile(r"[0-9a-f]{24}")


def flat_records(record: Record, run: Run) -> list[Record] | None:
    """None for any other record."""
    if "im:rating" in record or "im:name" in record:
        return [_from_apples_feed(record)] if "im:rating" in record else []  # the other is the app itself
    if isinstance(attributes := record.get("attributes"), dict) and "rating" in attributes:  # App Store Connect
        return [{"id": record.get("id")} | attributes]
    if "reviewId" in record and any("userComment" in entry for entry in records_at(record, "comments")):
        return [_from_google_play(record)]
    if "idList" in record or any("idList" in card for card in records_at(record, "cards")[:1]):
        return list(_from_trello(record))
    if record.get("kind") in ("Listing", "t1", "t3", "more") and isinstance(record.get("data"), dict):
        return [flat for thing in _things(record) for flat in _from_reddit(thing, run)]
    if "subreddit" in record and ("selftext" in record or "link_id" in record):
        return _from_reddit(record, run)
    return None


def _from_trello(board: Record) -> Iterator[Record]:
    """Or one card. The board has all the comments, the newest first."""
    lists = {text_at(each, "id"): each for each in records_at(board, "lists")}
    actions: dict[str | None, list[Record]] = {}
    for action in reversed(records_at(board, "actions")):
        actions.setdefault(text_at(action, "data", "card", "id"), []).append(action)
    for card in records_at(board, "cards") or [board]:
        identifier, stage = text_at(card, "id") or "", lists.get(text_at(card, "idList"), {})
        own = actions.get(identifier) or records_at(card, "actions")[::-1]
        made = next((action for action in own if action.get("type") in ("createCard", "copyCard", "emailCard")), {})
        is_archived = (card.get("closed") or stage.get("closed")) and not means_closed(text_at(stage, "name"))
        yield {
            "id": card.get("idShort") or identifier,
            "title": card.get("name"),
            "description": card.get("desc"),
            "project": board.get("name") if card is not board else None,
            "author": at(made, "memberCreator", "username"),
            # An id begins with the time that it was made at.
            "created": made.get("date") or (int(identifier[:8], 16) if _TRELLO_ID.fullmatch(identifier) else None),
            "updated": card.get("dateLastActivity"),
            "url": card.get("shortUrl") or card.get("url"),
            "status": "archived" if is_archived else stage.get("name") or "open",
            "labels": [label.get("name") for label in records_at(card, "labels")],
            "votes": at(card, "badges", "votes") or len(card.get("idMembersVoted") or ()),
            "comment count": at(card, "badges", "comments"),
            "comments": [
                {"text": at(action, "data", "text"), "author": action.get("memberCreator"), "date": action.get("date")}
                for action in own
                if action.get("type") == "commentCard"
            ],
        }


def _things(listing: Record) -> Iterator[Record]:
    """The posts and comments in an answer of Reddit's API."""
    waiting = [listing]
    while waiting:
        thing = waiting.pop()
        if thing.get("kind") in ("t1", "t3") and isinstance(thing.get("data"), dict):
            yield thing["data"]
        waiting += reversed(records_at(at(thing, "data", "replies") or thing, "data", "children"))


def _from_reddit(thing: Record, run: Run) -> list[Record]:
    """Comments name their post, and may come anywhere after it. "hidden" is only the reader's own setting."""
    run.streams = False
    link = text_at(thing, "permalink") or ""
    flat = {key: thing.get(key) for key in ("id", "author", "created_utc")}
    flat["votes"] = thing.get("score", thing.get("ups"))
    flat["url"] = f"https://www.reddit.com{link}" if link.startswith("/") else link or thing.get("url")
    if "title" in thing:
        texts = {key: unescape(text_at(thing, key) or "") for key in ("title", "selftext")}
        others = {key: thing.get(key) for key in ("subreddit", "link_flair_text", "num_comments", "comments")}
        return [flat | texts | others]
    if post := post_of(flat | {"body": unescape(text_at(thing, "body") or "")}, run.tally):
        name = None, (text_at(thing, "link_id") or "").removeprefix("t3_")
        run.collector(LooseComments).add_post(name, text_at(thing, "id") or post, post)
    return []


def _from_apples_feed(entry: Record) -> Record:
    return {key: text_at(entry, key, "label") for key in ("id", "title", "content")} | {
        "rating": text_at(entry, "im:rating", "label"),
        "votes": text_at(entry, "im:voteSum", "label"),
        "author": text_at(entry, "author", "name", "label"),
        "date": text_at(entry, "updated", "label"),
    }


def _from_google_play(review: Record) -> Record:
    comments = {kind: comment for entry in records_at(review, "comments") for kind, comment in entry.items()}
    own = comments["userComment"]
    title, _, body = (text_at(own, "originalText") or text_at(own, "text") or "").rpartition("\t")
    return {
        "id": review["reviewId"],
        "title": title,
        "body": body,
        "author": review.get("authorName"),
        "rating": at(own, "starRating"),
        "votes": at(own, "thumbsUpCount"),
        "date": at(own, "lastModified", "seconds"),
        "reply": at(comments, "developerComment", "text"),
    }
