"""The reviews that app stores' APIs give, as flat records."""

from threadsift.sources.parsing.fields import Record, at, records_at, text_at


def flat_review(record: Record) -> Record | None:
    """None for any other record."""
    if "im:rating" in record or "im:name" in record:
        return _from_apples_feed(record)
    if isinstance(attributes := record.get("attributes"), dict) and "rating" in attributes:  # App Store Connect
        return {"id": record.get("id")} | attributes
    if "reviewId" in record and any("userComment" in entry for entry in records_at(record, "comments")):
        return _from_google_play(record)
    return None


def _from_apples_feed(entry: Record) -> Record:
    if "im:rating" not in entry:  # the app itself
        return {"title": None, "content": None}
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
