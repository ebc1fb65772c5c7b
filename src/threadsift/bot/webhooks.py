"""Reads GitHub's deliveries. Nothing is parsed before its signature is checked."""

import asyncio
import hashlib
import hmac
import json
import re
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from urllib.parse import unquote_to_bytes

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from threadsift.bot import markers
from threadsift.sources.parsing.fields import at, text_at

LARGEST_BODY = 25 * 1024 * 1024  # GitHub sends none larger

_MOST_IN_MEMORY = 1024 * 1024  # of a body that may turn out to be a stranger's
_READ_SECONDS = 10
_SIGNATURE = re.compile(r"sha256=([0-9a-f]{64})")
_DELIVERY_ID = re.compile(r"[\w-]{1,100}", re.ASCII)
# No label event is among them, so the bot never hears of its own.
_ACTIONS = {"issues": ("opened", "edited", "reopened", "unlocked"), "issue_comment": ("created", "edited")}


@dataclass(frozen=True, slots=True)
class Delivery:
    """Only a hint to look at an issue. What GitHub has by then decides, so their order does not matter."""

    id: str
    repository: str
    issue: int


async def signed_body(request: Request, secret: bytes) -> bytes:
    if not (signature := _SIGNATURE.fullmatch(request.headers.get("x-hub-signature-256", ""))):
        raise HTTPException(401, "The delivery is not signed. Set the webhook's secret.")
    too_large = HTTPException(413, "The delivery is larger than 25 MB.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    expected = hmac.new(secret, digestmod=hashlib.sha256)
    with SpooledTemporaryFile(_MOST_IN_MEMORY) as body:
        try:
            async with asyncio.timeout(_READ_SECONDS):
                async for chunk in request.stream():
                    if body.tell() + len(chunk) > LARGEST_BODY:
                        raise too_large
                    body.write(chunk)
                    expected.update(chunk)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "The delivery did not arrive in full.") from None
        if not hmac.compare_digest(expected.hexdigest(), signature[1]):
            raise HTTPException(401, "The signature is wrong. The webhook and the server need the same secret.")
        body.seek(0)
        return body.read()


def delivery_in(body: bytes, event: str, delivery_id: str) -> Delivery | None:
    """None for an event that gives the bot nothing to do."""
    if not event or not _DELIVERY_ID.fullmatch(delivery_id):
        raise HTTPException(400, "X-GitHub-Event or X-GitHub-Delivery is missing or malformed.")
    if body.startswith(b"payload="):  # a webhook's other content type
        body = unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))
    try:
        payload = json.loads(body)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise HTTPException(400, "The body is not a JSON object.")
    if event not in _ACTIONS:
        return None
    repository, number = text_at(payload, "repository", "full_name"), at(payload, "issue", "number")
    if not (repository and text_at(payload, "action") and type(number) is int and 0 < number < 2**31):
        raise HTTPException(400, "The event lacks its action, its repository or its issue's number.")
    is_own_comment = (text_at(payload, "comment", "body") or "").startswith(markers.COMMENT)
    if payload["action"] not in _ACTIONS[event] or is_own_comment or at(payload, "issue", "pull_request"):
        return None
    return Delivery(delivery_id, repository.lower(), number)
