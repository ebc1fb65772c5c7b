"""Translates Bugzilla's bugs, from its REST API or its XML."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from threadsift.core.labels import Markup
from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import (
    Record,
    at,
    count_at,
    date_at,
    issue_address,
    names,
    person,
    records_at,
    text_at,
)
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally

_OWN_KEYS = {"creation_time", "last_change_time", "is_open", "op_sys", "creator_detail", "is_confirmed"}
_XML_NAMES = {
    "id": "bug_id",
    "summary": "short_desc",
    "product": "product",
    "component": "component",
    "target_milestone": "target_milestone",
    "dupe_of": "dup_id",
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


def is_closed(bug: Record) -> bool | None:
    is_open = at(bug, "is_open")
    return not is_open if isinstance(is_open, bool) else text_at(bug, "resolution") not in (None, "---") or None


def bug_thread(
    bug: Record, tally: Tally, comments: Iterable[Record] | None = None, site: str | None = None
) -> Thread | None:
    """A bug, with its comments if they were fetched apart. Comment 0 is its description. None for a group's bug."""
    if bug.get("groups") and tally.withholds_thread(text_at(bug, "id"), text_at(bug, "summary")):
        return None
    if comments is None:
        comments = records_at(bug, "comments")
        tally.expect_comments((count_at(bug, "comment_count") or 1) - 1, max(0, len(comments) - 1))
    url = f"{site.rstrip('/')}/show_bug.cgi?id={text_at(bug, 'id')}" if site else None
    description, posts = text_at(bug, "description"), []
    numbered = [(index if (n := count_at(each, "count")) is None else n, each) for index, each in enumerate(comments)]
    for number, comment in sorted(numbered, key=lambda pair: pair[0]):
        if comment.get("is_private") and tally.withholds(Skip.PRIVATE):
            description = description if number else None
        elif number == 0:
            description = text_at(comment, "text")
        elif {"spam", "abuse", "abusive"} & {tag.lower() for tag in names(comment.get("tags"))}:
            tally.skip(Skip.SPAM)
        else:
            post = Post(
                body=text_at(comment, "text"),
                author=_person(comment),
                created_at=date_at(comment, "creation_time") or date_at(comment, "time"),
                url=url and f"{url}#c{number}",
                reactions=count_at(comment, "reactions", "+1"),
            )
            posts.append(post)
    severity = text_at(bug, "severity")  # where there is no type, it tells requests from bugs
    kinds = names(bug.get("type"), severity if severity in ("enhancement", "feature") else None)
    milestone, linked = text_at(bug, "target_milestone"), filter(None, map(issue_address, names(bug.get("see_also"))))
    return Thread(
        id=text_at(bug, "id") or "",
        title=text_at(bug, "summary"),
        body=description,
        markup=Markup.MARKDOWN if any(comment.get("is_markdown") for _, comment in numbered) else Markup.PLAIN,
        author=_person(bug),
        created_at=date_at(bug, "creation_time"),
        url=url,
        reactions=count_at(bug, "votes"),
        project=text_at(bug, "product"),
        **state_of(text_at(bug, "status"), text_at(bug, "resolution"), is_closed=is_closed(bug)),
        updated_at=date_at(bug, "last_change_time"),
        closed_at=date_at(bug, "cf_last_resolved") if is_closed(bug) else None,
        labels=names(list(kinds), bug.get("keywords")),
        components=names(bug.get("component")) or None,
        issue_type=next(iter(kinds), None),
        milestone=None if milestone in ("---", "--") else milestone,
        duplicate_of=text_at(bug, "dupe_of"),
        pull_request=next((link[0] for link in linked if link["kind"] in ("pull", "merge_requests")), None),
        comments=tuple(posts),
    )


def element_thread(element: Element, root: Element, tally: Tally) -> Thread | None:
    """A <bug>. None for one that the server would not show."""
    if error := element.get("error"):
        tally.skip(Skip.PRIVATE_THREAD if error == "NotPermitted" else Skip.DELETED)
        return None
    bug: Record = {key: " ".join(element.findtext(tag, "").split()) for key, tag in _XML_NAMES.items()}
    bug |= _xml_person(element.find("reporter")) | {"keywords": element.findtext("keywords", "").split(",")}
    bug |= {"groups": element.findall("group"), "see_also": [link.text for link in element.iterfind("see_also")]}
    comments = [
        {
            "count": comment.findtext("comment_count"),
            "text": comment.findtext("thetext"),
            "time": comment.findtext("bug_when"),
            "is_private": comment.get("isprivate") == "1",
            "tags": [tag.text for tag in comment.iter("tag")],
            **_xml_person(comment.find("who")),
        }
        for comment in element.iterfind("long_desc")
    ]
    return bug_thread(bug, tally, comments, root.get("urlbase"))


def _xml_person(element: Element | None) -> Record:
    """Unlike REST, XML gives the real name on comments too."""
    return {} if element is None else {"creator": (element.get("name") or element.text or "").strip()}


def _person(record: Record) -> str | None:
    """By the login, an e-mail address: it is all that a comment has, so a real name would make two people of one."""
    return person(text_at(record, "creator") or text_at(record, "author"))
