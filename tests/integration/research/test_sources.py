import base64
import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.research.sources import arxiv, fetching, pages
from tests.documents import files_holding
from tests.integration.research.runs import kgl
from tests.standins.sites import Page, Site, html

FOUNDER = "Who founded Brightwater?"
FOUNDED = "Dana Holt founded Brightwater in 1999. The firm sells pumps to farms."
FEED = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">
<o:totalResults>1</o:totalResults><entry><id>http://arxiv.org/abs/2401.00001v1</id>
<title>Pumps</title><summary>{abstract}</summary><published>2024-01-02T00:00:00Z</published>
<link title="pdf" href="{url}/pdf/2401.00001v1"/></entry></feed>"""


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(arxiv.RATE_LIMIT, "seconds", 0)
    monkeypatch.setattr(arxiv.RATE_LIMIT, "waits", (0, 0, 0))
    monkeypatch.setattr(pages.RATE_LIMIT, "seconds", 0)
    monkeypatch.setattr(fetching, "BACKOFF_SECONDS", (0, 0))


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def ask(site, tmp_path):
    def ask(*sources, **settings):
        addresses = {
            "searxng_url": site.url,
            "arxiv_api_url": f"{site.url}/api/query",
            "github_api_url": site.url,
            "research_publish": False,
        }
        settings = Settings(**addresses | settings)
        return api.ask(FOUNDER, tmp_path, sources=sources, settings=settings, max_iterations=1)

    return ask


def test_a_page_is_cited_by_its_address_added_to_the_library_and_replayed(site, ask, tmp_path):
    site.pages = {"/old": Page(status=301, headers={"Location": "/new"}), "/new": html(FOUNDED)}
    result = ask(f"{site.url}/old", research_publish=True)
    assert (result.short_answer, result.citations[0].url) == ("Dana Holt", f"{site.url}/new")
    assert api.search("Brightwater", tmp_path).hits
    site.requests.clear()
    assert api.replay(result.run_id, tmp_path).identical
    assert not site.requests


def test_nothing_is_asked_of_a_service_that_is_not_named(site, ask, write):
    assert ask(write(one=FOUNDED)).answered
    assert not site.requests


def test_an_imported_run_reaches_only_the_sources_that_its_new_owner_names(site, ask, tmp_path):
    site.pages["/search"] = Page({"results": []})
    file = api.export_run(ask("web").run_id, tmp_path / "run.zip", tmp_path)
    run_id = api.import_run(file, tmp_path / "other").run_id
    site.requests.clear()
    changes, settings = {"research_max_iterations": 2}, Settings(searxng_url=site.url)
    fork = api.replay(
        run_id, tmp_path / "other", from_step="reason", changes=changes, settings=settings
    )
    assert any("RESEARCH_SOURCES" in part for part in fork.result.missing)
    assert not site.requests


def test_web_results_are_paged_and_a_private_one_needs_naming(site, ask):
    with Site() as other:
        other.pages["/story"] = html(FOUNDED)
        found = [{"url": f"{other.url}/story", "title": "Story", "content": "Brightwater"}]
        site.pages["/search"] = lambda query: Page({"results": found * (query["pageno"] == "1")})
        refused = ask("web")
        assert "private address" in " ".join(refused.missing)
        assert not other.requests
        assert ask("web", source_private_hosts=[other.url]).short_answer == "Dana Holt"
    assert {query["pageno"] for query in site.asked("/search")} == {"1", "2"}


def test_a_redirect_to_a_private_address_is_not_followed(site, ask):
    with Site() as other:
        site.pages["/"] = Page(status=302, headers={"Location": f"{other.url}/secret"})
        assert "private address" in " ".join(ask(site.url).missing)
        assert not other.requests


def test_a_paper_is_read_as_a_pdf_or_else_by_its_abstract(site, ask):
    site.pages["/api/query"] = Page(FEED.format(abstract=FOUNDED, url=site.url))
    result = ask("arxiv:2401.00001")
    assert result.short_answer == "Dana Holt"
    assert "only its abstract" in " ".join(result.warnings)

    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(72, 700, FOUNDED)
    canvas.save()
    site.pages["/pdf/2401.00001v1"] = Page(pdf.getvalue())
    (citation,) = ask("arxiv").citations
    assert (citation.page, citation.url) == (1, "https://arxiv.org/abs/2401.00001")


def test_a_repository_is_found_or_named(site, ask):
    home = "https://github.com/holt/pumps"
    about = {"full_name": "holt/pumps", "default_branch": "main", "html_url": home}
    readme = {"path": "README.md", "html_url": f"{home}/blob/main/README.md"}
    files = [{"path": p, "type": "blob", "size": 9} for p in ("README.md", "docs/history.md")]
    site.pages = {
        "/search/repositories": Page({"items": [about]}),
        "/repos/holt/pumps": Page(about),
        "/repos/holt/pumps/readme": Page(
            readme | {"content": base64.b64encode(FOUNDED.encode()).decode()}
        ),
        "/repos/holt/pumps/git/trees/main": Page({"tree": files}),
        "/repos/holt/pumps/contents/README.md": Page("Drivers for the pumps of Brightwater."),
        "/repos/holt/pumps/contents/docs/history.md": Page(FOUNDED),
    }
    assert ask("github").citations[0].filename == "holt/pumps/README.md"
    result = ask("github:holt/pumps", github_token="ghp_secret_token")
    assert result.citations[0].filename == "holt/pumps/docs/history.md"
    assert site.requests[-1][2]["Authorization"] == "Bearer ghp_secret_token"
    assert not files_holding(result.run_dir.parent, b"ghp_secret_token")


def test_a_rate_limit_is_reported_and_the_other_sources_still_answer(site, ask, write):
    site.pages["/search/repositories"] = Page(status=429, headers={"Retry-After": 600})
    result = ask("github", write(one=FOUNDED))
    assert (result.status, result.short_answer) == ("partial", "Dana Holt")
    assert "try again in 10 min" in result.missing[0]
    assert len(site.requests) == 1


def test_a_passing_fault_is_retried_and_a_large_download_refused(site, ask):
    replies = iter([Page(status=503), html(FOUNDED)])
    site.pages = {"/flaky": lambda query: next(replies), "/large": html("word " * 3000)}
    result = ask(f"{site.url}/flaky", f"{site.url}/large", source_max_download_mb=0.01)
    assert result.short_answer == "Dana Holt"
    assert "SOURCE_MAX_DOWNLOAD_MB" in result.missing[0]


@pytest.mark.parametrize("source", ["arxvi", "no/such/folder", "ftp://example.org/x", "web"])
def test_what_names_no_source_is_refused(tmp_path, source):
    done = kgl("ask", FOUNDER, "--source", source, "-o", tmp_path)
    assert done.exit_code == 2
