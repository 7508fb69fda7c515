import shutil

import pytest
from playwright.sync_api import expect

from ayextractor import api
from ayextractor.server.page import STATIC_DIR
from tests.browsers import chromium
from tests.integration.server.serving import ENGINEER, PATIENCE_SECONDS, served
from tests.places import EXAMPLES


@pytest.fixture(scope="package")
def harbour(tmp_path_factory):
    """The examples, analysed, and the id of a question that was asked of them."""
    folder = tmp_path_factory.mktemp("harbour")
    for file in sorted(EXAMPLES.iterdir()):
        api.Library(folder).add(file)
    return folder, api.ask(ENGINEER, folder).run_id


@pytest.fixture
def asked(harbour):
    return harbour[1]


@pytest.fixture
def library(harbour, tmp_path):
    return shutil.copytree(harbour[0], tmp_path / "library", symlinks=True)


@pytest.fixture
def client(library):
    with served(library) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium(needs=STATIC_DIR / "index.html") as browser:
        yield browser
    expect.set_options(timeout=None)


@pytest.fixture
def page(browser):
    """The test fails if the page throws, runs an alert, breaks its policy or leaves the machine."""
    context = browser.new_context(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    page, problems, requests = context.new_page(), [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    context.close()
    assert [text for text in problems if not text.startswith("Failed to load resource")] == []
    assert all(url.startswith("http://127.0.0.1:") for url in requests)
