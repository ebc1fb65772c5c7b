"""A JSON server that records its requests, and misbehaves when told to."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.standins.certificate import contexts


@dataclass
class Request:
    method: str
    path: str
    lists: dict[str, list[str]]
    headers: Message
    body: Any

    @property
    def query(self):
        return {name: values[-1] for name, values in self.lists.items()}


@dataclass
class Reply:
    """Bytes are sent as they are. Status 0 drops the connection."""

    body: Any = None
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def route(pattern, method="GET"):
    """The method gets the request and the pattern's groups, and gives a `Reply` or just its body."""

    def mark(handler):
        handler.route = method, re.compile(pattern)
        return handler

    return mark


class Server:
    has_https = False

    def __init__(self):
        self.now = 1_750_000_000
        self.requests, self.replies = [], []
        self.intercept = None  # called with each request; a `Reply` that it gives is sent in place of the usual one
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        if self.has_https:
            self._server.socket = contexts()[0].wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' * self.has_https}://127.0.0.1:{self._server.server_port}"
        self._routes = [member for name in dir(type(self)) if hasattr(member := getattr(type(self), name), "route")]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, reply, *, after=0, times=1):
        """Lets `after` more requests through, and gives this reply to the next `times`."""
        first = len(self.requests) + after
        self.intercept = lambda request: reply if first < len(self.requests) <= first + times else None

    def link(self, request, path=None, **changes):
        return f"{self.url}{path or request.path}?{urlencode(request.lists | changes, doseq=True)}"

    def refusal(self, request):
        return None

    def not_found(self):
        return Reply({"message": "Not Found"}, 404)

    def answer(self, request):
        self.requests.append(request)
        reply = self.intercept and self.intercept(request)
        with self._lock:
            reply = reply or self.refusal(request) or self._routed(request)
            self.replies.append((request, reply))
        return reply

    def _routed(self, request):
        for handler in self._routes:
            method, pattern = handler.route
            if method == request.method and (found := pattern.fullmatch(request.path)):
                reply = handler(self, request, *found.groups())
                return reply if isinstance(reply, Reply) else Reply(reply)
        return self.not_found()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that was killed
            super().handle()

    def _serve(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, url.path, parse_qs(url.query), self.headers, json.loads(sent or "null"))
        reply = self.server.standin.answer(request)
        if not reply.status:
            self.close_connection = True
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def date_time_string(self, timestamp=None):
        return formatdate(self.server.standin.now, usegmt=True)

    def log_message(self, *arguments):
        pass
