"""Servers on loopback that behave as the trackers are documented to. All serve the same made-up `Issue`s."""

from tests.standins.bugzilla import Bugzilla, StockBugzilla
from tests.standins.chat import Chat
from tests.standins.discourse import Discourse
from tests.standins.discussions import Discussions
from tests.standins.github import GitHub
from tests.standins.github_writes import WritableGitHub
from tests.standins.gitlab import GitLab
from tests.standins.jira import JiraCloud, JiraDataCenter
from tests.standins.server import Reply, Server

__all__ = [
    "Bugzilla",
    "Chat",
    "Discourse",
    "Discussions",
    "GitHub",
    "GitLab",
    "JiraCloud",
    "JiraDataCenter",
    "Reply",
    "Server",
    "StockBugzilla",
    "WritableGitHub",
]
