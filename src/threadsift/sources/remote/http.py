"""The HTTP client of all connectors. It retries, waits out rate limits, and keeps a token on its own site."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from importlib.metadata import version
from time import sleep
from typing import Any

import httpx

from threadsift.sources.parsing.fields import Record, at, records_at
from threadsift.sources.remote.access import Login, origin_of
from threadsift.sources.remote.faults import AccessError, MissingError, QuotaError, TrackerError, UnreachableError

LONGEST_WAIT = 300
_MOST_WAITS = 6
_MOST_REDIRECTS = 5
_TIMEOUT = httpx.Timeout(60, connect=15)
_certificates = cache(httpx.create_ssl_context)  # slow to load, and one address may take several clients
_KEY_PARAMETER = "api_key"


def _without_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(rf"(?<={_KEY_PARAMETER}=)[^&\s'\"]+", "***", record.getMessage()), ()
    return True


for _logger in ("httpx", "httpcore.http11"):  # they log each URL, and a redirect's
    logging.getLogger(_logger).addFilter(_without_keys)


@dataclass(frozen=True)
class Answer:
    response: httpx.Response
    data: Any  # None if the body is not JSON

    def link(self, relation: str) -> str | None:
        target = self.response.links.get(relation, {}).get("url")
        return str(self.response.url.join(target)) if target else None


class Http:
    """For one API. Paths are taken from `root`. A service's own ways of refusing are told apart in a subclass."""

    retry_pauses: tuple[int, ...] = (1, 2, 4, 8, 16)
    wants_key_in_url = False  # and then gets it there over HTTPS alone

    def __init__(
        self, root: str, login: Login, say: Callable[[str], None], headers: Mapping[str, str] | None = None
    ) -> None:
        self.root, self.login, self.say = root.rstrip("/"), login, say
        self.host = origin_of(root).partition("://")[2]
        self._headers = {"Accept": "application/json", "User-Agent": f"threadsift/{version('threadsift')}"}
        self._headers |= headers or {}
        self._clock_offset = 0.0
        self._has_answered = False
        self._secrets: set[str] = set()

    def close(self) -> None:
        if client := vars(self).pop("_client", None):
            client.close()

    def now(self) -> int:
        """By the server's clock."""
        return int(time.time() + self._clock_offset)

    def get(self, path: str, params: Mapping[str, Any] | None = None) -> Answer:
        return self.request("GET", path, params)

    def record(self, path: str, params: Mapping[str, Any] | None = None, *, having: str) -> Record:
        data = self.get(path, params).data
        if at(data, having) is None:
            raise self.strange_answer()
        return dict(data)

    def records(self, answer: Answer) -> list[Record]:
        if not isinstance(answer.data, list):
            raise self.strange_answer()
        return records_at(answer.data)

    def listing(self, path: str, params: Mapping[str, Any] | None = None) -> Iterator[Record]:
        """The records of all pages, along the `Link` header."""
        answer, followed = self.get(path, params), set[str]()
        yield from self.records(answer)
        while link := answer.link("next"):
            self.visit(link, followed)
            yield from self.records(answer := self.get(link))

    def visit(self, cursor: str, followed: set[str]) -> None:
        if cursor in followed:
            raise TrackerError(f"The pages of {self.host} go round in a circle. Try again later.")
        followed.add(cursor)

    def strange_answer(self) -> TrackerError:
        return TrackerError(f"{self.host} does not answer as that tracker's API would. Check the address.")

    def request(
        self, method: str, path: str, params: Mapping[str, Any] | None = None, body: Any = None, *, reads: bool = False
    ) -> Answer:
        """After a fault, a POST is repeated only if it `reads`: a write may have been carried out all the same.

        A `body` that is a function is called for each attempt.
        """
        url = httpx.URL(self.root + path if path.startswith("/") else path)
        if given := {name: value for name, value in (params or {}).items() if value is not None}:
            url = url.copy_merge_params(given)
        pauses, waits = iter(self.retry_pauses if reads or method != "POST" else ()), 0
        while True:
            try:
                answer = self._send(method, url, body() if callable(body) else body)
            except httpx.RequestError as error:
                fault = f"cannot be reached ({self._cleaned(str(error)) or type(error).__name__})"
                if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) and not self._has_answered:
                    raise UnreachableError(f"{self.host} {fault}. Check the address and the network.") from None
            else:
                if (wait := self.limit_wait(answer, waits)) is not None:
                    self._wait_out(wait, waits := waits + 1)
                    continue
                if not (fault := self.passing_fault(answer)):
                    self.check(answer)
                    return answer
            if (pause := next(pauses, None)) is None:
                raise UnreachableError(f"{self.host} {fault}. Try again later.")
            self.say(f"{self.host} {fault}; trying again in {pause} s.")
            sleep(pause)

    def limit_wait(self, answer: Answer, waits: int) -> float | None:
        """The seconds to wait if this is a rate limit."""
        status, headers = answer.response.status_code, answer.response.headers
        if status == 429 or (status in (403, 503) and "retry-after" in headers):
            return self.stated_wait(headers) or 10.0 * 2**waits
        return None

    def stated_wait(self, headers: httpx.Headers) -> float | None:
        after = headers.get("retry-after", "").strip()
        if after.isdecimal():
            return max(1, int(after[:9]))
        until = _seconds(after)
        for prefix in ("x-ratelimit", "ratelimit"):
            reset = headers.get(f"{prefix}-reset", "")
            if until is None and headers.get(f"{prefix}-remaining") == "0" and reset.isdecimal():
                until = int(reset[:12])
        return None if until is None else max(0, until - self.now()) + 1

    def passing_fault(self, answer: Answer) -> str:
        response = answer.response
        if response.status_code == 408 or (response.is_server_error and response.status_code != 501):
            return f"answered with error {response.status_code}"
        is_json = response.status_code == 200 and "json" in response.headers.get("content-type", "")
        return "gave a broken answer" if is_json and answer.data is None else ""

    def check(self, answer: Answer) -> None:
        status = answer.response.status_code
        if status in (401, 403):
            raise self.refusal(answer)
        if status in (404, 410):
            raise MissingError(f"{self.host} has nothing at {answer.response.url.path}{self.reason(answer)}.", status)
        if not answer.response.is_success:
            raise TrackerError(f"{self.host} answered with error {status}{self.reason(answer)}.", status)

    def refusal(self, answer: Answer) -> AccessError:
        status, reason = answer.response.status_code, self.reason(answer)
        if not self.login.token:
            return AccessError(f"{self.host} does not show that without a token{reason}. {self.login.advice}", status)
        if (origin := origin_of(answer.response.url)) != origin_of(self.root):
            return AccessError(f"{self.host} points to {origin}, which is not given {self.login.name}.", status)
        cure = "Check that it is current, and allowed to read this project."
        return AccessError(f"{self.host} refused {self.login.name}{reason}. {cure}", status)

    def reason(self, answer: Answer) -> str:
        """The server's own words, in brackets."""
        said = next(filter(None, (at(answer.data, key) for key in ("message", "errorMessages", "errors", "error"))), "")
        said = said[0] if isinstance(said, list) else said
        said = at(said, "message") or said
        return f" ({self._cleaned(said)})" if said and isinstance(said, str) else ""

    def _cleaned(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return " ".join(text.split())[:200].rstrip(".")

    def _wait_out(self, seconds: float, waits: int) -> None:
        if seconds > LONGEST_WAIT or waits > _MOST_WAITS:
            more = "" if self.login.token else f" A token gives a higher limit. {self.login.advice}"
            minutes = math.ceil(seconds / 60)
            raise QuotaError(f"The rate limit of {self.host} is used up for the next {minutes} min.{more}")
        self.say(f"{self.host} asks for a pause (rate limit); waiting {math.ceil(seconds)} s.")
        sleep(seconds)

    @cached_property
    def _client(self) -> httpx.Client:
        try:
            return httpx.Client(headers=self._headers, timeout=_TIMEOUT, verify=_certificates())
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            cure = "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            raise UnreachableError(f"Cannot set up a connection ({type(error).__name__}). {cure}") from None

    def _send(self, method: str, url: httpx.URL, body: Any) -> Answer:
        """Follows redirects itself: the library would carry any header but `Authorization` to another host."""
        for _ in range(_MOST_REDIRECTS + 1):
            is_own_site = origin_of(url) == origin_of(self.root)
            if url.scheme not in ("http", "https") or (body is not None and not is_own_site):
                break
            self._client.cookies.clear()  # a session's cookie is as good as a token
            if self.wants_key_in_url and self.login.token:
                url = url.copy_remove_param(_KEY_PARAMETER)  # a redirect repeats it
                if is_own_site and url.scheme == "https":
                    url = url.copy_add_param(_KEY_PARAMETER, self.login.token())
            response = self._client.request(method, url, json=body, headers=self._credentials() if is_own_site else {})
            self._has_answered = True
            if (date := _seconds(response.headers.get("date", ""))) is not None:
                self._clock_offset = date - time.time()
            if not response.next_request:
                try:
                    return Answer(response, response.json())
                except (ValueError, RecursionError):
                    return Answer(response, None)
            url = response.next_request.url
        raise TrackerError(
            f"{self.host} redirects to {origin_of(url)} in a way that is not followed. Check the address."
        )

    def _credentials(self) -> Mapping[str, str]:
        if not self.login.token:
            return {}
        headers = self.login.headers(token := self.login.token())
        self._secrets |= {token, headers.get("Authorization", token).rpartition(" ")[2]}
        return headers


def _seconds(http_date: str) -> int | None:
    try:
        return int(parsedate_to_datetime(http_date).timestamp())
    except (ValueError, OverflowError):
        return None
