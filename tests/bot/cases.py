"""Made-up issues, as titles and bodies, and a made-up GitHub App."""

import time

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

ASK = "Please allow notes to be edited offline and synced later."
WHY = "That would save me from losing my changes whenever the connection drops on a flight."
OFFLINE = "Offline editing", f"{ASK} {WHY}"
OFFLINE_AGAIN = "Edit notes offline", "It would be great if notes could be edited offline and synced later."
EXPORT = "Export a notebook", "Please add an option that writes all my pages into one archive. It would save hours."
DARK = "Dark theme", "It would be great to have colours that suit the night. That would be easier on the eyes."
CRASH = "Crash when pasting an image", "The editor crashes when I paste a screenshot into an empty note."
QUESTION = "Where are my notes stored?", "I looked through the settings. How do I find the folder on Windows?"
POLISH = "Drukowanie notatek", "Byłoby miło, gdyby można było wydrukować notatkę bez wcześniejszego eksportu."
LOUD = (
    "Add a sidebar for @octocat <!channel> <at>Ann</at>",
    "Please add a tag filter for @everyone, as in #12 and [this](https://example.com/x) ![a](https://example.com/a.png)."
    " It would help <@U123> and @org/team to find their work much faster.",
)


def sign_in_as_app(github, monkeypatch):
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    github.app_key, github.now = key.public_key(), int(time.time())
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv("THREADSIFT_APP_ID", "5")
    monkeypatch.setenv("THREADSIFT_APP_KEY", pem.decode())
