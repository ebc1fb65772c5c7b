"""What every format does to users' text and links before its own escaping."""

import re
from urllib.parse import quote, urlsplit

# Escapes, other controls, marks that reverse the text's direction, and halves of characters.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_URL = 2000
# Nearly every link, and one that parsing would leave as it is.
_PLAIN_URL = re.compile(r"https?://[\w.-]+/[\w./-]*(?:\?[\w.=&-]+)?(?:#[\w.-]+)?", re.ASCII)


def inert(text: str) -> str:
    """One line that cannot drive a terminal."""
    return " ".join((text if text.isprintable() else UNSAFE.sub(" ", text)).split())


def inert_lines(text: str) -> list[str]:
    """For code, whose spacing matters."""
    return [UNSAFE.sub(" ", line).rstrip() for line in text.split("\n")]


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def web_url(url: str | None) -> str | None:
    """None unless it is http or https. The result has no password, and no character that could end a link."""
    url = (url or "").strip()
    if _PLAIN_URL.fullmatch(url) and len(url) <= _LONGEST_URL:
        return url
    if UNSAFE.search(url):
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?", host):
        return None
    rest = quote(parts._replace(scheme="", netloc="").geturl(), safe="/?#%&=+:;,@!~")
    return f"{parts.scheme}://{host}{rest}" if len(host + rest) <= _LONGEST_URL else None
