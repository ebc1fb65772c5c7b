"""A client for GitHub's REST and GraphQL APIs."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from threadsift.sources.parsing.fields import Record, at, records_at, text_at
from threadsift.sources.remote.access import Login, login_from, site_in
from threadsift.sources.remote.faults import MissingError, TrackerError
from threadsift.sources.remote.http import Answer, Http

PUBLIC_API = "https://api.github.com"
API_VERSION = "2022-11-28"  # the one that Enterprise servers know too

_TOO_HEAVY = "RESOURCE_LIMITS_EXCEEDED"
_QUERIES_BEFORE_GROWING = 10


class GitHub(Http):
    def __init__(self, root: str, login: Login, say: Callable[[str], None]) -> None:
        headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": API_VERSION}
        super().__init__(root, login, say, headers)
        self._halvings = 0.0  # of a query's page sizes

    @classmethod
    def from_environment(cls, say: Callable[[str], None]) -> "GitHub":
        """For the GitHub that `owner/repo` means."""
        advice = "Set GITHUB_TOKEN, as in: export GITHUB_TOKEN=$(gh auth token)"
        return cls(default_api(), login_from(["GH_TOKEN", "GITHUB_TOKEN"], advice), say)

    def query(
        self, query: str, sizes: Mapping[str, int] | None = None, *, in_part: bool = False, **variables: Any
    ) -> Record:
        """The data of a GraphQL query. A partial result is an error, unless it may come `in_part`.

        `sizes` are variables too. They are halved whenever GitHub cannot finish a query, and slowly grow back.
        """

        def body() -> Record:
            halved = {name: max(1, size >> math.ceil(self._halvings)) for name, size in (sizes or {}).items()}
            return {"query": query, "variables": variables | halved}

        url = f"{self.root.removesuffix('/v3')}/graphql"
        answer = self.request("POST", url, body=body, reads=True)
        self._halvings = max(0, self._halvings - 1 / _QUERIES_BEFORE_GROWING)
        kinds = set() if in_part and at(answer.data, "data") else _error_kinds(answer)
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
        is_unfinished = bool(kinds & {None, "INTERNAL", "SERVICE_UNAVAILABLE", _TOO_HEAVY})
        if answer.response.url.path.endswith("/graphql"):
            self._halvings += is_unfinished or answer.response.status_code in (502, 504)
        if is_unfinished:
            return f"could not finish a query{self.reason(answer)}"
        return super().passing_fault(answer)


def default_api() -> str:
    return site_in("GITHUB_API_URL") or PUBLIC_API


def _error_kinds(answer: Answer) -> set[str]:
    return {text_at(error, "type") or "OTHER" for error in records_at(answer.data, "errors")}
