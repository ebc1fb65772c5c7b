"""The trackers that threadsift knows. A new one is a folder beside this file, and a line in `SERVICES`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from xml.etree.ElementTree import Element

from threadsift.core.threads import Thread
from threadsift.sources.parsing.fields import Record
from threadsift.sources.reading import Run, Tally
from threadsift.sources.trackers.bugzilla import export as bugzilla
from threadsift.sources.trackers.bugzilla import pieces as bugzilla_pieces
from threadsift.sources.trackers.discourse import export as discourse
from threadsift.sources.trackers.discourse import pieces as discourse_pieces
from threadsift.sources.trackers.github import graphql
from threadsift.sources.trackers.github import pieces as github_pieces
from threadsift.sources.trackers.github import rest as github
from threadsift.sources.trackers.gitlab import export as gitlab
from threadsift.sources.trackers.gitlab import pieces as gitlab_pieces
from threadsift.sources.trackers.jira import rest as jira
from threadsift.sources.trackers.jira import rss


@dataclass(frozen=True)
class XmlExport:
    root: str
    element: str  # that holds one thread
    thread_of: Callable[[Element, Element, Tally], Thread | None]  # takes that element and the root


@dataclass(frozen=True)
class Service:
    name: str  # of its folder
    recognizes: Callable[[Record], bool]  # a JSON record as one of its threads
    thread_of: Callable[[Record, Tally], Thread | None]
    xml: XmlExport | None = None
    collect: Callable[[Record, Run], bool] | None = None  # takes a JSON record that is a piece of a thread
    is_imitated: bool = False  # other trackers' records have its keys too, so they are tried first

    @property
    def api(self) -> ModuleType:
        """Has `locate(url, say)`. Imported on use, so that reading a file does not wait for the HTTP client."""
        return import_module(f"{__package__}.{self.name}.api")


# Of the services that an address fits equally well, the earlier is asked first.
SERVICES = (
    Service("github", github.is_issue, github.issue_thread, collect=github_pieces.collect, is_imitated=True),
    Service("gitlab", gitlab.is_issue, gitlab.issue_thread, collect=gitlab_pieces.collect),
    Service("jira", jira.is_issue, jira.issue_thread, XmlExport("rss", "item", rss.item_thread)),
    Service(
        "bugzilla",
        bugzilla.is_bug,
        bugzilla.bug_thread,
        XmlExport("bugzilla", "bug", bugzilla.element_thread),
        bugzilla_pieces.collect,
    ),
    Service("discourse", discourse.is_topic, discourse.topic_thread, collect=discourse_pieces.collect),
)
XML_EXPORTS = {service.xml.root: service.xml for service in SERVICES if service.xml}
_STRICTEST_FIRST = sorted(SERVICES, key=lambda service: service.is_imitated)
unwrapped = github_pieces.unwrapped


def own_thread(record: Record, tally: Tally) -> Thread | None:
    """The thread format has GitHub's main keys, so one reader serves both."""
    return graphql.node_thread(record, tally)


def collect(record: Record, run: Run) -> bool:
    """Whether a service took the record as a piece of a thread."""
    return any(service.collect(record, run) for service in SERVICES if service.collect)


def service_that_wrote(record: Record) -> Service | None:
    return next((service for service in _STRICTEST_FIRST if service.recognizes(record)), None)
