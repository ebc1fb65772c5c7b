"""Packs the page's data, and cuts the longest threads if it would outgrow its size. Cards are never cut."""

import base64
import json
import zlib
from bisect import bisect_right
from collections.abc import Sequence

from threadsift.core.plurals import counted
from threadsift.digest import Digest
from threadsift.reports import wording
from threadsift.reports.categories import NAMES
from threadsift.reports.page.opening import opening
from threadsift.reports.page.records import Record, Records

LARGEST_PAGE, BYTES_A_THREAD = 15_000_000, 1_500  # the second holds beyond 10,000 threads
_ROOM_FOR_THE_REST = 400_000
_WEIGHT_OF_A_POST = 60  # its author, date and link, as so many characters of prose
_MARGIN = 0.9
_QUICK, _THOROUGH = 2, 6  # levels of deflate


def packed(digest: Digest) -> tuple[str, str, str | None]:
    """The lists and the threads' text, each as deflated JSON in Base64, and a sentence on what they leave out."""
    records = Records(digest)
    listed = {request: name for name, own in wording.lists(digest).items() for request in own}
    data = _encoded(
        opening(digest, records)
        | {
            "kindNames": NAMES,
            "requests": [records.request(request) | {"list": name} for request, name in listed.items()],
            "bugs": [records.ranked((bug.member,), bug.demand) for bug in digest.bugs],
            "threads": [records.thread(entry) for entry in digest.entries],
        }
    )
    cited = {member.entry for request in listed for member in request.members}
    # Somebody who shares a filtered page does not mean to share the text of every other thread.
    whole = [records.text(e) if e in cited or not digest.filtered_out else {"cut": True} for e in digest.entries]
    room = max(0, max(LARGEST_PAGE, BYTES_A_THREAD * len(whole)) - _ROOM_FOR_THE_REST - len(data))

    weights = [_weight(thread) for thread in whole]
    allowance, threads = max(weights, default=0), whole
    level = _QUICK if sum(weights) < room else _THOROUGH
    while len(texts := _encoded(threads, level)) > room and allowance:
        allowance = _allowance(weights, sum(min(w, allowance) for w in weights) * room / len(texts) * _MARGIN)
        threads = [_cut(t, allowance) if weight > allowance else t for t, weight in zip(whole, weights, strict=True)]

    notes = ["Only the threads of the requests shown have their text in the page."] if digest.filtered_out else []
    if cut := sum(weight > allowance for weight in weights):
        notes.append(f"To keep the page small, the text of {counted(cut, 'long thread')} is cut.")
    return data, texts, " ".join(notes) or None


def _encoded(data: object, level: int = _THOROUGH) -> str:
    compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    return base64.b64encode(zlib.compress(compact.encode(), level)).decode()


def _weight(thread: Record) -> int:
    posts = thread.get("posts", ())
    prose = sum(len(piece.text) for post in posts for piece in post.get("pieces", ()))
    return _brief_weight(thread) + _WEIGHT_OF_A_POST * len(posts) + prose


def _brief_weight(thread: Record) -> int:
    return sum(len(quote["text"]) + _WEIGHT_OF_A_POST for quote in thread.get("brief", ()))


def _allowance(weights: Sequence[int], total: float) -> int:
    """The most that any one thread may keep, for all together to stay within `total`."""
    candidates = range(max(weights))
    return max(0, bisect_right(candidates, total, key=lambda most: sum(min(w, most) for w in weights)) - 1)


def _cut(thread: Record, allowance: int) -> Record:
    """Its brief, which stands for the rest, and then its text from the start."""
    has_brief = _brief_weight(thread) <= allowance / 2
    left = allowance - (_brief_weight(thread) if has_brief else 0)
    posts = []
    for post in thread["posts"]:
        left -= _WEIGHT_OF_A_POST
        kept = []
        for piece in post.get("pieces", ()):
            if (left := left - len(piece.text)) >= 0:
                kept.append(piece)
        if kept or left >= 0:
            posts.append(post | {"pieces": kept})
    return thread | {"posts": posts, "brief": thread.get("brief", []) if has_brief else [], "cut": True}
