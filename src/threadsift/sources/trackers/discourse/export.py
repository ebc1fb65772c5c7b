"""Translates Discourse's topics."""

import re
from collections.abc import Iterable, Iterator

from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, names, records_at, text_at
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.reading import Skip, Tally

_MODERATOR_ACTION, _SMALL_ACTION, _WHISPER = 2, 3, 4
_LIKE = 2
# Old forums wrote these as moderator actions; today that type marks a moderator's own words.
_OLD_NOTICE = re.compile(
    r"(?:<p>)?(?:This topic (?:is|was|has)|(?:I moved )?(?:\d+|an?) posts? (?:w|to))", re.IGNORECASE
)


def is_topic(record: Record) -> bool:
    return "post_stream" in record or ("posts_count" in record and "slug" in record)


def is_further_page(record: Record) -> bool:
    """The answer of /t/12/posts.json, for the posts that the topic did not carry."""
    posts = records_at(record, "post_stream", "posts")
    return "title" not in record and bool(posts) and all((count_at(post, "post_number") or 1) > 1 for post in posts)


def further_posts(page: Record, tally: Tally) -> Iterator[tuple[str, str | None, Post]]:
    """Each with its topic's id and its own."""
    for post in records_at(page, "post_stream", "posts"):
        if not _is_left_out(post, tally):
            yield text_at(post, "topic_id") or text_at(page, "id") or "", text_at(post, "id"), _post(post, None)


def is_private(topic: Record) -> bool:
    """A message, an unlisted topic, or one in a category that only some groups may read."""
    is_hidden = topic.get("archetype") == "private_message" or topic.get("visible") is False
    return is_hidden or bool(at(topic, "category", "read_restricted"))


def is_closed(topic: Record) -> bool:
    """A solved one is not: the accepted answer to a request is often a workaround."""
    return bool(topic.get("closed") or topic.get("archived"))


def votes(topic: Record) -> int | None:
    """None where there is no voting, and likes stand in. A forum with the plugin says 0 there."""
    count = count_at(topic, "vote_count")
    return count if count or topic.get("can_vote") is not False else None


def topic_thread(
    topic: Record, tally: Tally, posts: Iterable[Record] | None = None, site: str | None = None
) -> Thread | None:
    """A topic, with all its posts if they were fetched apart. None for a private one.

    The API gives only a `category_id`. The connector adds the `category`, as some export scripts do.
    """
    if is_private(topic) and tally.withholds(Skip.PRIVATE_THREAD):
        return None
    if posts is None:
        posts = records_at(topic, "post_stream", "posts")
        tally.expect_comments(count_at(topic, "posts_count"), max(1, len(posts)))
    identifier = text_at(topic, "id") or text_at(next(iter(records_at(topic, "post_stream", "posts")), {}), "topic_id")
    url = f"{site.rstrip('/')}/t/{text_at(topic, 'slug') or '-'}/{identifier}" if site else None
    excerpt = text_at(topic, "excerpt")
    opening = Post(body=excerpt and to_markdown(excerpt), author=text_at(topic, "details", "created_by", "username"))
    comments = []
    for index, record in enumerate(sorted(posts, key=lambda post: count_at(post, "post_number") or 0), start=1):
        if _is_left_out(record, tally):
            continue
        if (count_at(record, "post_number") or index) == 1:
            opening = _post(record, None)
        else:
            comments.append(_post(record, url))
    is_solved = bool(topic.get("accepted_answer") or topic.get("has_accepted_answer"))
    return Thread(
        id=identifier or "",
        title=text_at(topic, "title"),
        body=opening.body,
        author=opening.author,
        author_association=opening.author_association,
        is_bot=opening.is_bot,
        created_at=date_at(topic, "created_at") or opening.created_at,
        url=url,
        reactions=opening.reactions if votes(topic) is None else votes(topic),
        state="closed" if is_closed(topic) else "open",
        state_reason="solved" if is_solved and is_closed(topic) else None,
        updated_at=date_at(topic, "last_posted_at"),
        labels=names(topic.get("tags"), topic.get("category")),
        issue_type=next(iter(names(topic.get("category"))), None),
        comments=tuple(comments),
    )


def _is_left_out(post: Record, tally: Tally) -> bool:
    kind = count_at(post, "post_type")
    is_notice = post.get("username") == "system" or _OLD_NOTICE.match(text_at(post, "cooked") or "")
    if kind == _SMALL_ACTION or post.get("action_code") or (kind == _MODERATOR_ACTION and is_notice):
        tally.skip(Skip.SYSTEM_NOTE)
    elif post.get("hidden"):  # by flags
        tally.skip(Skip.SPAM)
    elif post.get("deleted_at") or post.get("user_deleted"):
        tally.skip(Skip.DELETED)
    else:
        return kind == _WHISPER and tally.withholds(Skip.PRIVATE)
    return True


def _post(post: Record, topic_url: str | None) -> Post:
    cooked = text_at(post, "cooked")
    likes = [action for action in records_at(post, "actions_summary") if count_at(action, "id") == _LIKE]
    return Post(
        body=to_markdown(cooked) if cooked else text_at(post, "raw"),
        author=text_at(post, "username"),
        author_association="MEMBER" if post.get("staff") or post.get("moderator") or post.get("admin") else None,
        is_bot=True if type(user := at(post, "user_id")) is int and user < 0 else None,
        created_at=date_at(post, "created_at"),
        url=topic_url and f"{topic_url}/{post.get('post_number')}",
        reactions=sum(count_at(action, "count") or 0 for action in likes),
    )
