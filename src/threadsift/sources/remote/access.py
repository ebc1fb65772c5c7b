"""Tokens, and the sites that they are for."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import httpx

from threadsift.core.errors import SourceError


@dataclass(frozen=True)
class Login:
    """`token` is called for each request, so it may renew itself. Without one, requests are anonymous."""

    advice: str  # how to give a token for this site
    name: str = "the token"
    token: Callable[[], str] | None = field(default=None, repr=False)
    headers: Callable[[str], Mapping[str, str]] = lambda token: {"Authorization": f"Bearer {token}"}


def login_from(variables: list[str], advice: str, headers: Callable[[str], Mapping[str, str]] = Login.headers) -> Login:
    """With the first of the variables that is set. Name only those that are meant for the site."""
    for variable in variables:
        if token := os.environ.get(variable, "").strip():
            if not re.fullmatch(r"[!-~]+", token):
                raise SourceError(f"{variable} holds a space or another character that no token has. Copy it again.")
            return Login(advice, f"the token in {variable}", token.__str__, headers)
    return Login(advice)


def site_in(*variables: str) -> str | None:
    """The address in the first of the variables that is set. A bare host is on HTTPS."""
    for variable in variables:
        if value := os.environ.get(variable, "").strip():
            url = web_address(value if "://" in value else f"https://{value}", variable)
            return origin_of(url) + url.path.rstrip("/")
    return None


def web_address(text: str, name: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        is_valid = url.scheme in ("http", "https") and url.host.encode("idna") and (url.port or 0) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        is_valid = False
    if not is_valid:
        raise SourceError(f"{name} is not a web address. Copy it from the browser's address bar.")
    if url.userinfo:
        raise SourceError(f"{name} has a user name or a password in it. Take that out, and set a token variable.")
    return url


def origin_of(url: httpx.URL | str) -> str:
    """Scheme, host and port: all three must agree for a token to be sent."""
    url = httpx.URL(url)
    port = "" if url.port in (None, {"http": 80, "https": 443}.get(url.scheme)) else f":{url.port}"
    return f"{url.scheme}://{f'[{url.host}]' if ':' in url.host else url.host}{port}"


def path_within(url: httpx.URL, site: str | None) -> str | None:
    """The rest of the URL's path, if it lies on that site."""
    whole = f"{origin_of(url)}{url.path.rstrip('/')}/"
    return whole[len(site) :].rstrip("/") if site and whole.startswith(f"{site}/") else None
