"""Translates the items of Jira's XML export, which is an RSS feed with HTML in it."""

import re
from xml.etree.ElementTree import Element

from threadsift.core.records import RecordError
from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.dates import iso_date
from threadsift.sources.parsing.fields import count_at, names, person
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.trackers.jira.rest import category_is_closed, original_among

_HEADLINE = re.compile(r"\[(?P<key>[^\]\s]+-\d+)\] *(?P<summary>.*)", re.DOTALL)
_UNRESOLVED = "-1"


def item_thread(item: Element, root: Element, tally: Tally) -> Thread | None:
    def text(tag: str) -> str | None:
        return item.findtext(tag, "").strip() or None

    def attribute(tag: str, name: str) -> str | None:
        element = item.find(tag)
        return None if element is None else element.get(name)

    headline = _HEADLINE.fullmatch(text("title") or "")
    if not (key := text("key") or (headline and headline["key"])):
        raise RecordError("this is an RSS feed, but not Jira's list of issues. In Jira, choose Export, then XML")
    if text("security") and tally.withholds_thread(key, text("summary")):
        return None
    url = text("link")
    resolution = attribute("resolution", "id")
    is_closed = category_is_closed(attribute("statusCategory", "key"))
    if is_closed is None and resolution:
        is_closed = resolution != _UNRESOLVED
    # A comment names its author by account alone.
    people = {
        user.get("accountid") or user.get("username"): (user.text or "").strip()
        for user in (*item.iterfind("reporter"), *item.iterfind("assignee"))
    }
    comments = []
    for comment in item.iterfind("comments/comment"):
        if any(map(comment.get, ("level", "rolelevel", "grouplevel"))) and tally.withholds(Skip.RESTRICTED):
            comments.append(Post())
            continue
        post = Post(
            body=to_markdown(comment.text or "") or None,
            author=person(people.get(comment.get("author")) or comment.get("author")),
            created_at=iso_date(comment.get("created", "")),
            url=f"{url}?focusedCommentId={comment.get('id')}" if url and comment.get("id") else None,
        )
        comments.append(post)
    links = [
        (kind.findtext("name"), side.tag == "outwardlinks", side.get("description"), other.text)
        for kind in item.iterfind("issuelinks/issuelinktype")
        for side in kind
        for other in side.iterfind("issuelink/issuekey")
    ]
    return Thread(
        id=key,
        title=text("summary") or (headline["summary"] if headline else None),
        body=to_markdown(text("description") or "") or None,
        author=person(text("reporter")),
        created_at=iso_date(text("created") or ""),
        url=url,
        reactions=count_at(text("votes")),
        project=attribute("project", "key") or key.rpartition("-")[0],
        **state_of(text("status"), None if resolution == _UNRESOLVED else text("resolution"), is_closed=is_closed),
        updated_at=iso_date(text("updated") or ""),
        closed_at=iso_date(text("resolved") or ""),
        labels=names(text("type"), [label.text for label in item.iterfind("labels/label")]),
        components=names([component.text for component in item.iterfind("component")]) or None,
        issue_type=text("type"),
        milestone=text("fixVersion"),
        duplicate_of=original_among(key, links),
        comments=tuple(comments),
    )
