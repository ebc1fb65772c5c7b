"""Reads back a JSON digest, of this format or an older one, to compare with."""

import json
from pathlib import Path
from typing import Any

from threadsift.core.dates import moment
from threadsift.core.errors import ThreadsiftError
from threadsift.digest.changes import Before, Earlier, Place, place_of
from threadsift.reports.json_digest import FORMAT_VERSION


def read_earlier(path: Path) -> Earlier:
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] > FORMAT_VERSION:
            raise ThreadsiftError(f"{path} is from a newer threadsift. Upgrade this one to compare with it.")
        return _earlier(document)
    except OSError as error:
        raise ThreadsiftError(f"Cannot read {path} to compare with: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ThreadsiftError(f"{path} is not a JSON digest. Make one with: threadsift digest … -o FILE.json") from None


def _earlier(document: dict[str, Any]) -> Earlier:
    summary, requests = document["summary"], [*document["requests"], *document["buried"], *document["team"]]
    asks, voices = {}, [voice for request in requests for voice in request["demand"]["voices"]]
    for request in requests:
        outcome = (request["outcome"] or "") if "outcome" in request else None
        for member in request["members"]:
            votes = None if member["reactions"] is None else int(member["reactions"])
            asks[_place(member)] = Before(votes, request["is_closed"], outcome)
    members = [member for request in requests for member in request["members"]]
    # Format 1 does not say how new its source was. The posts that it quotes come closest.
    threads = [summary.get("newest_thread"), *(member["created_at"] for member in members if not member["part"])]
    quoted = [*members, *voices, *filter(None, (request["status"] for request in requests))]
    posts = [summary.get("newest_post"), *threads, *(post["created_at"] for post in quoted)]
    newest_post, newest_thread = (max(filter(None, map(moment, dates)), default=None) for dates in (posts, threads))
    is_whole = not (summary["filtered_out"] or document.get("partial"))
    return Earlier(newest_post, newest_thread, asks, frozenset(map(_place, voices)), is_whole)


def _place(post: dict[str, Any]) -> Place:
    return place_of(post["project"], post["id"], post["part"])
