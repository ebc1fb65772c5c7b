"""From what a person typed to the trackers that it may mean."""

import re
from collections.abc import Callable

from threadsift.core.errors import SourceError
from threadsift.sources.reading import source_name
from threadsift.sources.remote.access import web_address
from threadsift.sources.remote.tracker import Fit, Tracker
from threadsift.sources.syncing import REPOSITORY
from threadsift.sources.trackers.github import api as github
from threadsift.sources.trackers.registry import SERVICES

_PARAMETERS_THAT_FILTER_NOTHING = re.compile(r"utm_.*|tab|page|sort|order|u|list_id|query_format|focused.*|atlOrigin")


def candidates(source: str, say: Callable[[str], None]) -> list[Tracker]:
    """The likeliest first. Several if the address could be on any of them, as a company's own server can."""
    if REPOSITORY.fullmatch(source):
        return [github.named(source, say)]
    url = web_address(_as_url(source), source_name(source))
    found = [tracker for service in SERVICES if (tracker := service.api.locate(url, say))]
    if not found:
        raise unknown_address(source)
    found.sort(key=lambda tracker: -tracker.fit)
    unused = [name for name in url.params if name not in found[0].used_parameters]
    if unused := [name for name in unused if not _PARAMETERS_THAT_FILTER_NOTHING.fullmatch(name)]:
        say(f"Ignoring the address's {', '.join(unused)}. To narrow the threads, use --state, --since and --limit.")
    return [tracker for tracker in found if tracker.fit == Fit.BY_HOST] or found


def unknown_address(source: str) -> SourceError:
    return SourceError(
        f"{source_name(source)} is not a project that threadsift can find on GitHub, GitLab, Jira, Bugzilla or "
        "Discourse. Give the address of its issue list or of one issue, or download an export."
    )


def _as_url(source: str) -> str:
    if remote := re.fullmatch(r"git@([^:]+):/?(.*)", source):
        return f"https://{remote[1]}/{remote[2]}"
    return source.strip() if "://" in source else f"https://{source.strip()}"
