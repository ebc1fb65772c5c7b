"""Users' text and links in GitHub's Markdown, such that posting them formats nothing and notifies nobody."""

import re
from urllib.parse import urlsplit

from threadsift.reports.untrusted import inert, inert_lines, shortened, web_url

LONGEST_ISSUE = 65_536
_LONGEST_TEXT = 1000

# GitHub finds mentions, references and emoji in the rendered text, where a backslash is already gone.
_BEFORE_A_BREAK = re.compile(r"@(?=\S)|#(?=\d)|gh-(?=\d)|:(?=[\w+-]+:)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "\u200b"
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|]|#(?!\u200b)|!$")
_STARTS_A_BLOCK = re.compile(r"^(?=[-+=])|^\d+(?=[.)](?!\S))")
_ADDRESS = re.compile(r"://|www\.|github\.com/|/(?:issues|pull|discussions)/\d", re.IGNORECASE)


def text(written: str, longest: int = _LONGEST_TEXT) -> str:
    """One line that renders as written. An address becomes code, which can be copied but links to nothing."""
    words = shortened(inert(written), longest).split(" ")
    line = " ".join(_address(word) if _ADDRESS.search(word) else _escaped(word) for word in words)
    return _STARTS_A_BLOCK.sub(r"\g<0>\\", line)


def link(label: str, url: str | None) -> str:
    """`label` is Markdown already. The link leaves no backlink on the thread that it leads to."""
    if not (url := web_url(url)):
        return label
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    if host in ("github.com", "www.github.com", "redirect.github.com"):
        url = parts._replace(scheme="https", netloc="redirect.github.com").geturl()
    elif host.endswith(".ghe.com") or "github" in host.split("."):  # GitHub Enterprise has no such host
        return f"{label} {code_span(url)}"
    return f"[{label}]({url.replace('&', '&amp;')})"


def code_block(code: str) -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return [fence, *inert_lines(code), fence]


def length(markdown: str) -> int:
    """By the strictest count: in UTF-16 units, and with the CRLF line ends that a browser's form sends."""
    return len(markdown.encode("utf-16-le")) // 2 + markdown.count("\n")


def _escaped(word: str) -> str:
    broken = _BEFORE_A_BREAK.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", word)
    return _MARKUP.sub(r"\\\g<0>", broken).replace("$", "<span>$</span>")  # GitHub's way to say "not math"


def _address(word: str) -> str:
    address = word.rstrip(".,;:?")
    return code_span(address) + word[len(address) :]


def code_span(word: str) -> str:
    # With no backtick inside, nothing can close the span early or turn its opening into a fence.
    return f"`{word.replace('`', '%60')}`"
