"""Signs in to GitHub with what the environment gives: a token, or a GitHub App's key."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from threadsift.core.dates import seconds_of
from threadsift.core.errors import ThreadsiftError
from threadsift.core.extras import needing_extra
from threadsift.sources.parsing.fields import text_at
from threadsift.sources.remote.access import Login
from threadsift.sources.remote.faults import AccessError, MissingError, QuotaError, TrackerError, UnreachableError
from threadsift.sources.trackers.github.client import GitHub, default_api

APP_ID, APP_KEY = "THREADSIFT_APP_ID", "THREADSIFT_APP_KEY"
VIEWER = "query { viewer { login } }"

_RENEWAL_MARGIN = 300
_WORKFLOWS_LOGIN = "github-actions[bot]"


def connect(repository: str, say: Callable[[str], None], *, writes: bool) -> GitHub:
    app_id, key = (os.environ.get(name, "").strip() for name in (APP_ID, APP_KEY))
    if bool(app_id) != bool(key):
        raise ThreadsiftError(f"A GitHub App needs both {APP_ID} and {APP_KEY}. Set {APP_KEY if app_id else APP_ID}.")
    if app_id:
        token = _InstallationToken(app_id, key, repository, say, writes=writes)
        return GitHub(default_api(), Login("", "the GitHub App's token", token), say)
    client = GitHub.from_environment(say)
    if writes and not client.login.token:
        raise ThreadsiftError(f"Writing to GitHub needs a token. {client.login.advice}")
    return client


def login_of(client: GitHub) -> str | None:
    """Under which name it writes. REST's `/user` refuses the token of an App or a workflow, and GraphQL does not."""
    if not (token := client.login.token):
        return None
    ways: list[Callable[[], str | None]] = [
        token.login if isinstance(token, _InstallationToken) else lambda: text_at(client.get("/user").data, "login"),
        lambda: text_at(client.query(VIEWER), "viewer", "login"),
    ]
    for ask in ways:
        try:
            if login := ask():
                return login
        except (QuotaError, UnreachableError):
            raise
        except TrackerError:
            continue
    if "GITHUB_EVENT_PATH" in os.environ:
        return _WORKFLOWS_LOGIN
    raise AccessError(
        f"{client.host} does not say whose {client.login.name} is, so the bot cannot tell its own posts. "
        "Use a token that may read /user, or a GitHub App."
    )


class _InstallationToken:
    """Gives a token for issues alone, and renews it before its hour is over."""

    def __init__(self, app_id: str, key: str, repository: str, say: Callable[[str], None], *, writes: bool) -> None:
        self._app_id, self._repository, self._access = app_id, repository, "write" if writes else "read"
        with needing_extra("bot"):
            import jwt
            from cryptography.exceptions import UnsupportedAlgorithm
            from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
            from cryptography.hazmat.primitives.serialization import load_pem_private_key
        try:
            pem = key.replace("\\n", "\n").encode() if "-----BEGIN" in key else Path(key).expanduser().read_bytes()
            private_key = load_pem_private_key(pem, None)
        except (OSError, ValueError, TypeError, UnsupportedAlgorithm):
            private_key = None
        if not isinstance(private_key, RSAPrivateKey):
            raise ThreadsiftError(f"{APP_KEY} is no private key. Give the path of the App's .pem file, or its text.")

        def signed() -> str:
            now = self._app.now()
            return jwt.encode({"iss": app_id, "iat": now - 60, "exp": now + 480}, private_key, "RS256")

        self._app: GitHub = GitHub(default_api(), Login("", f"the key in {APP_KEY} for App {app_id}", signed), say)
        self._token, self._expires = "", 0
        self._slug: str | None = None

    def __call__(self) -> str:
        if self._app.now() > self._expires - _RENEWAL_MARGIN:
            with closing(self._app):
                self._renew()
        return self._token

    def login(self) -> str | None:
        self()
        return self._slug and f"{self._slug}[bot]"

    def _renew(self) -> None:
        try:
            installation = self._app.record(f"/repos/{self._repository}/installation", having="id")
            path = f"/app/installations/{installation['id']}/access_tokens"
            granted = self._app.request("POST", path, body={"permissions": {"issues": self._access}}, reads=True).data
        except MissingError:
            raise AccessError(f"App {self._app_id} is not installed on {self._repository}. Install it there.") from None
        if not (token := text_at(granted, "token")):
            raise self._app.strange_answer()
        self._token, self._expires = token, seconds_of(text_at(granted, "expires_at")) or 0
        self._slug = text_at(installation, "app_slug")
