"""Translates Bugzilla's bugs, from its REST API or its XML."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from threadsift.core.labels import Markup
from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, names, records_at, text_at
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally

_OWN_KEYS = {"creation_time", "last_change_time", "is_open", "op_sys", "creator_detail", "is_confirmed"}
_XML_NAMES = {
    "id": "bug_id",
    "summary": "short_desc",
    "product": "product",
    "status": "bug_status",
    "resolution": "resolution",
    "severity": "bug_severity",
    "type": "bug_type",
    "votes": "votes",
    "creation_time": "creation_ts",
    "last_change_time": "delta_ts",
    "cf_last_resolved": "cf_last_resolved",
}


def is_bug(record: Record) -> bool:
    return "summary" in record and "id" in record and "title" not in record and not _OWN_KEYS.isdisjoint(record)


def bug_thread(bug: Record, tally: Tally, comments: Iterable[Record] | None = None, site: str | None = None) -> Thread:
    """A bug, with its comments if they were fetched apart. Comment 0 is its description."""
    if comments is None:
        comments = records_at(bug, "comments")
        tally.expect_comments((count_at(bug, "comment_count") or 1) - 1, max(0, len(comments) - 1))
    url = f"{site.rstrip('/')}/show_bug.cgi?id={text_at(bug, 'id')}" if site else None
    author = _person(bug, "creator")
    login = text_at(bug, "creator")
    description, posts = text_at(bug, "description"), []
    numbered = [(index if (n := count_at(each, "count")) is None else n, each) for index, each in enumerate(comments)]
    for number, comment in sorted(numbered, key=lambda pair: pair[0]):
        if comment.get("is_private"):
            tally.skip(Skip.PRIVATE)
        elif number == 0:
            description = text_at(comment, "text")
        else:
            writer = text_at(comment, "creator") or text_at(comment, "author")
            post = Post(
                body=text_at(comment, "text"),
                author=author if writer == login else _person(comment, "creator") or writer,
                created_at=date_at(comment, "creation_time") or date_at(comment, "time"),
                url=url and f"{url}#c{number}",
            )
            posts.append(post)
    is_open, resolution = at(bug, "is_open"), text_at(bug, "resolution")
    is_closed = not is_open if isinstance(is_open, bool) else True if resolution not in (None, "---") else None
    severity = text_at(bug, "severity")  # where there is no type, it tells requests from bugs
    return Thread(
        id=text_at(bug, "id") or "",
        title=text_at(bug, "summary"),
        body=description,
        markup=Markup.MARKDOWN if any(comment.get("is_markdown") for _, comment in numbered) else Markup.PLAIN,
        author=author,
        created_at=date_at(bug, "creation_time"),
        url=url,
        reactions=count_at(bug, "votes"),
        project=text_at(bug, "product"),
        **state_of(text_at(bug, "status"), resolution, is_closed=is_closed),
        updated_at=date_at(bug, "last_change_time"),
        closed_at=date_at(bug, "cf_last_resolved") if is_closed else None,
        labels=names(
            bug.get("type"), severity if severity in ("enhancement", "feature") else None, bug.get("keywords")
        ),
        comments=tuple(posts),
    )


def element_thread(element: Element, root: Element, tally: Tally) -> Thread | None:
    """A <bug>. None for one that the server would not show."""
    if error := element.get("error"):
        tally.skip(Skip.PRIVATE if error == "NotPermitted" else Skip.DELETED)
        return None
    bug: Record = {key: " ".join(element.findtext(tag, "").split()) for key, tag in _XML_NAMES.items()}
    bug |= _xml_person(element.find("reporter")) | {"keywords": element.findtext("keywords", "").split(",")}
    comments = [
        {
            "count": comment.findtext("comment_count"),
            "text": comment.findtext("thetext"),
            "time": comment.findtext("bug_when"),
            "is_private": comment.get("isprivate") == "1",
            **_xml_person(comment.find("who")),
        }
        for comment in element.iterfind("long_desc")
    ]
    return bug_thread(bug, tally, comments, root.get("urlbase"))


def _xml_person(element: Element | None) -> Record:
    if element is None:
        return {}
    return {"creator": (element.text or "").strip(), "creator_detail": {"real_name": element.get("name")}}


def _person(record: Record, key: str) -> str | None:
    return text_at(record, f"{key}_detail", "real_name") or text_at(record, key)
