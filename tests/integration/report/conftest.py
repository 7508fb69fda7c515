import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from ayextractor.report.page import BUNDLE_DIR
from tests.places import ROOT

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def npm_packages():
    folder = ROOT / "web" / "node_modules"
    if not shutil.which("npm") or not folder.is_dir():
        missing("the packages of web/ are not installed: run `npm ci` there")
    return folder


# Playwright keeps an event loop running, so it must end before other modules' tests start theirs.
@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM_PATH") or shutil.which("chromium")
    if not program:
        missing("chromium is neither on PATH nor named by CHROMIUM_PATH")
    if not (BUNDLE_DIR / "report.js").is_file():
        missing("the report's script is not built: run `npm ci` and `npm run build` in web/")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)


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
