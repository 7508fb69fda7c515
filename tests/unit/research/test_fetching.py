"""robots.txt, the User-Agent and arXiv's rules, with a web server on loopback."""

import asyncio
from types import SimpleNamespace

import httpx
import pytest

from ayextractor.config.settings import Settings
from ayextractor.engine.context import EffectFailed
from ayextractor.research.sources import arxiv, fetching, pages
from ayextractor.research.sources.access import SourceAccess
from tests.standins.sites import Page, Site, html

ROBOTS = """User-agent: *
Disallow: /

User-agent: ayextractor
Disallow: /*.pdf$
Disallow: /a
Allow: /a/b
"""


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the fetcher would have slept."""
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    monkeypatch.setattr(fetching, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    monkeypatch.setattr(arxiv.RATE_LIMIT, "seconds", 0)
    return slept


@pytest.fixture
def access(site, tmp_path, waits):
    settings = Settings(arxiv_api_url=f"{site.url}/api", source_contact="ada@example.org")
    return SourceAccess(tmp_path, settings, fetching.Fetcher(settings))


def page(access, site, path):
    return pages.fetch_page(access, site.url + path, [site.url])


async def test_what_robots_txt_forbids_is_not_asked_for_even_by_a_redirect(site, access):
    moved = Page(status=302, headers={"Location": "/a/moved"})
    site.pages = {"/robots.txt": Page(ROBOTS), "/a/b": html("Open."), "/old": moved}
    await page(access, site, "/a/b")
    for path in ("/a", "/x/y.pdf", "/old"):
        with pytest.raises(EffectFailed, match=r"robots\.txt"):
            await page(access, site, path)
    assert [path for path, _, _ in site.requests] == ["/robots.txt", "/a/b", "/old"]


async def test_no_page_is_fetched_while_robots_txt_is_out_of_reach(site, access):
    site.pages = {"/robots.txt": Page(status=503), "/a": html("Open.")}
    with pytest.raises(EffectFailed, match="503"):
        await page(access, site, "/a")
    assert not site.asked("/a")


async def test_the_contact_is_in_the_user_agent_and_in_no_record(site, access):
    site.pages["/a"] = html("Open.")
    await page(access, site, "/a")
    (agent,) = {headers["User-Agent"] for _, _, headers in site.requests}
    assert agent.startswith("ayextractor/")
    assert agent.endswith(" (ada@example.org)")
    assert "ada@" not in str(access.settings.recorded_for_research())


async def test_arxiv_is_asked_nothing_after_a_403(site, access):
    site.pages["/api"] = Page(status=403)
    asked = [arxiv.paper_named(access, "2401.00001"), arxiv.get(access, f"{site.url}/pdf/1")]
    for outcome in await asyncio.gather(*asked, return_exceptions=True):
        assert "answered 403" in str(outcome)
    assert len(site.requests) == 1


async def test_arxivs_rate_limit_is_waited_out(site, access, waits):
    replies = iter([Page(status=429), Page(status=429, headers={"Retry-After": 45}), Page("Here")])
    site.pages["/api"] = lambda query: next(replies)
    assert (await arxiv.get(access, f"{site.url}/api")).content == b"Here"
    assert waits == [15, 45]


async def test_papers_come_from_the_export_host(tmp_path, waits, monkeypatch):
    async def resolve(host, port):
        return ["93.184.215.14"]

    def handle(request):
        sent.append((request.headers["Host"], request.url.path))
        return httpx.Response(200, stream=httpx.ByteStream(b"%PDF-"))

    monkeypatch.setattr(fetching, "getproxies", dict)
    sent, settings = [], Settings()
    offline = fetching.Fetcher(settings, resolve, httpx.MockTransport(handle))
    access, url = SourceAccess(tmp_path, settings, offline), "http://arxiv.org/pdf/2401.00001v1"
    assert (await pages.fetch_page(access, url, []))[1] == url
    assert sent == [("export.arxiv.org", "/pdf/2401.00001v1")]
