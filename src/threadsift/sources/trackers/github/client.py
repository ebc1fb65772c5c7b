"""A client for GitHub's REST and GraphQL APIs."""

from collections.abc import Callable
from typing import Any

from threadsift.sources.parsing.fields import Record, at, records_at, text_at
from threadsift.sources.remote.access import Login, login_from, site_in
from threadsift.sources.remote.faults import MissingError, TrackerError
from threadsift.sources.remote.http import Answer, Http

PUBLIC_API = "https://api.github.com"
API_VERSION = "2022-11-28"  # the one that Enterprise servers know too


class GitHub(Http):
    def __init__(self, root: str, login: Login, say: Callable[[str], None]) -> None:
        headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": API_VERSION}
        super().__init__(root, login, say, headers)

    @classmethod
    def from_environment(cls, say: Callable[[str], None]) -> "GitHub":
        """For the GitHub that `owner/repo` means."""
        advice = "Set GITHUB_TOKEN, as in: export GITHUB_TOKEN=$(gh auth token)"
        return cls(default_api(), login_from(["GH_TOKEN", "GITHUB_TOKEN"], advice), say)

    def query(self, query: str, **variables: Any) -> Record:
        """The data of a GraphQL query. A partial result is an error."""
        url = f"{self.root.removesuffix('/v3')}/graphql"
        answer = self.request("POST", url, body={"query": query, "variables": variables}, reads=True)
        kinds = _error_kinds(answer)
        if kinds & {"FORBIDDEN", "INSUFFICIENT_SCOPES"}:
            raise self.refusal(answer)
        if kinds:
            error = MissingError if kinds == {"NOT_FOUND"} else TrackerError
            raise error(f"{self.host} refused a query{self.reason(answer)}.")
        if not isinstance(data := at(answer.data, "data"), dict):
            raise self.strange_answer()
        return data

    def limit_wait(self, answer: Answer, waits: int) -> float | None:
        status, headers = answer.response.status_code, answer.response.headers
        says_so = "rate limit" in self.reason(answer).lower() or any("RATE_LIMIT" in k for k in _error_kinds(answer))
        is_refused = status == 403 and ("retry-after" in headers or headers.get("x-ratelimit-remaining") == "0")
        if status == 429 or is_refused or (status in (200, 403) and says_so):
            return self.stated_wait(headers) or 60.0 * 2**waits
        return super().limit_wait(answer, waits)

    def passing_fault(self, answer: Answer) -> str:
        # A query that timed out comes back with status 200, and an error that has no type and blames no field.
        errors = records_at(answer.data, "errors") if answer.response.status_code == 200 else []
        kinds = {text_at(error, "type") or text_at(error, "extensions", "code") for error in errors}
        if kinds & {None, "INTERNAL", "SERVICE_UNAVAILABLE"}:
            return f"could not finish a query{self.reason(answer)}"
        return super().passing_fault(answer)


def default_api() -> str:
    return site_in("GITHUB_API_URL") or PUBLIC_API


def _error_kinds(answer: Answer) -> set[str]:
    return {text_at(error, "type") or "OTHER" for error in records_at(answer.data, "errors")}
