import pytest

from ayextractor.report.page import BUNDLE_DIR
from tests.browsers import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium(needs=BUNDLE_DIR / "report.js") as browser:
        yield browser


@pytest.fixture
def open_report(browser, tmp_path):
    """Open a report from a file. The test fails if the page logs an error or loads anything."""
    path = tmp_path / "report.html"
    pages, problems, requests = [], [], []

    def open_(html, width=1440, height=900, **options):
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(
            viewport={"width": width, "height": height}, offline=True, **options
        )
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_
    for page in pages:
        page.close()
    assert problems == []
    assert set(requests) == {path.as_uri()}
