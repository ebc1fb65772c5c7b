"""Starts the Chromium that is installed, for the page's tests, benchmark and picture."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

DRAWN = "#app:not([aria-busy])"

_NAMES = ["chromium", "chromium-browser", "google-chrome"]
_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        raise RuntimeError("Chromium is not on PATH. On Debian: apt-get install chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=_OFFLINE) as browser:
        yield browser


def show(page: Page, file: Path) -> Page:
    """Returns once the page has drawn itself."""
    page.goto(file.resolve().as_uri())
    page.wait_for_selector(DRAWN, timeout=60_000)
    return page
