import pytest

from benchmarks.browser import chromium, show
from threadsift.reports.formats import render


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    """Every test also fails on a script error, a breach of the page's policy, or a request for anything else."""
    file, faults = tmp_path / "digest.html", []

    def opened(digest, **options):
        file.write_text(render(digest, "html").text, encoding="utf-8")
        page = browser.new_page(**{"viewport": {"width": 1300, "height": 900}} | options)
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        if options.get("java_script_enabled", True):
            return show(page, file)
        page.goto(file.as_uri())
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert faults == []
