"""Deliveries as GitHub makes them, and a `threadsift serve` process to send them to."""

import hashlib
import hmac
import json
import re
import subprocess
import sys
import time
import uuid

import httpx

from tests.standins import github_records as records

SECRET = "made-up-webhook-secret"


def event(github, number, action="opened", comment=None):
    """The payload of `issues`, or with a comment of `issue_comment`."""
    issue = github.issues[number]
    return {
        "action": action,
        "issue": records.issue(github, issue),
        **({"comment": records.comment(github, issue, comment)} if comment else {}),
        "repository": records.repository(github),
        "sender": records.user(github, (comment or issue).author),
    }


def signed(payload, *, secret=SECRET, kind=None, delivery=None):
    """The keyword arguments of a POST."""
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    headers = {
        "Content-Type": "application/json",
        "X-GitHub-Event": kind or ("issue_comment" if isinstance(payload, dict) and "comment" in payload else "issues"),
        "X-GitHub-Delivery": delivery or str(uuid.uuid4()),
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest(),
    }
    return {"content": body, "headers": headers}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.05)
    return found


class Served:
    """`url` is None while the server is down."""

    def __init__(self, folder, settings, *options, environment):
        self._log, self._environment = folder / "serve.log", {"THREADSIFT_WEBHOOK_SECRET": SECRET, **environment}
        (path := folder / "serve.toml").write_text(settings)
        self._command = [sys.executable, "-m", "threadsift", "serve", "--settings", path, "--port", "0", *options]
        self.client, self.url = httpx.Client(timeout=30, trust_env=False, verify=False), None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self.client.close()

    @property
    def log(self):
        return self._log.read_text()

    def start(self):
        with self._log.open("a") as log:
            earlier = len(self.log)
            self.process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        eventually(lambda: "Listening" in self.log[earlier:] or self.process.poll() is not None)
        found = re.search(r"Listening on (\S+)", self.log[earlier:])
        assert found, self.log
        self.url = found[1]

    def kill(self):
        self.url = None
        self.process.kill()
        self.process.wait()

    def deliver(self, payload, **options):
        return self.client.post(self.url, **signed(payload, **options))

    def health(self):
        return self.client.get(f"{self.url}healthz")

    def settle(self, seconds=60):
        def is_idle():
            health = self.health().json()
            return health["last_sweep"] and not health["backlog"] and not health["unsent_alerts"]

        eventually(is_idle, seconds)
