"""arXiv: its Atom API, and the papers as PDF. It asks for three seconds between requests."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from lxml import etree

from ayextractor.core.models import SearchHit
from ayextractor.engine.context import EffectFailed
from ayextractor.library.stores.search_backend import Match
from ayextractor.nlp.dates import date_at_start
from ayextractor.readers.source import Source
from ayextractor.research.query_text import service_keywords
from ayextractor.research.sources import urls
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.fetching import HttpReply
from ayextractor.research.sources.rate_limits import RateLimit
from ayextractor.research.sources.texts import Original, SourceOrigin

RATE_LIMIT = RateLimit(3, waits=(15, 30, 60))
EXPORT = "https://export.arxiv.org"
"""The host that arXiv sets aside for programs."""
ATOM = "{http://www.w3.org/2005/Atom}"
TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"
MOST_WORDS = 6
MOST_PAGES = 3


async def get(access: SourceAccess, url: str, params: Mapping[str, str] | None = None) -> HttpReply:
    """arXiv blocks an address whose requests go on after a 403, or after repeated 429s."""
    url = EXPORT + urlsplit(url).path if urls.paper_in(url) else url
    named = [access.settings.arxiv_api_url]
    return await access.fetcher.get(
        url, named=named, params=params, rate=RATE_LIMIT, stop_at=(403, 429)
    )


async def search_papers(access: SourceAccess, query: str, limit: int) -> list[Match]:
    """Papers that have all the words, or failing that any."""
    terms = [f'all:"{word}"' for word in service_keywords(query, MOST_WORDS)]
    for search in filter(None, dict.fromkeys((" AND ".join(terms), " OR ".join(terms)))):
        found: list[Match] = []
        # A page may come back short, or even empty, although the total promises more.
        for _ in range(MOST_PAGES):
            wanted = {"start": len(found), "max_results": limit - len(found)}
            page, total = await _ask(
                access, {"search_query": search, "sortBy": "relevance", **wanted}
            )
            found += page
            if len(found) >= min(limit, total):
                break
        if found:
            return found
    return []


async def paper_named(access: SourceAccess, paper: str) -> Match:
    found, _ = await _ask(access, {"id_list": paper})
    if not found:
        raise EffectFailed(f"arXiv has no paper {paper}")
    return found[0]


async def fetch_paper(access: SourceAccess, hit: SearchHit) -> Original:
    reply = (await get(access, hit.metadata["url"])).checked()
    if b"%PDF-" not in reply.content[:1024]:
        raise EffectFailed("arXiv did not send a PDF")
    return _original(hit, "pdf", reply.content)


def abstract_of(hit: SearchHit) -> Original:
    return _original(hit, "txt", f"{hit.title}\n\n{hit.text}\n".encode())


def _original(hit: SearchHit, format: str, content: bytes) -> Original:
    name = f"arxiv-{(urls.paper_in(hit.id) or '').replace('/', '-')}.{format}"
    origin = SourceOrigin(
        kind="arxiv",
        filename=name,
        url=hit.id,
        title=hit.title,
        published=hit.metadata["published"],
    )
    return Original(Source(filename=name, content=content), origin)


async def _ask(access: SourceAccess, params: Mapping[str, object]) -> tuple[list[Match], int]:
    asked = {name: str(value) for name, value in params.items()}
    reply = await get(access, access.settings.arxiv_api_url, asked)
    if reply.status != 400:
        reply.checked()
    try:
        feed = etree.fromstring(reply.content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        feed = None
    if feed is None or feed.tag != f"{ATOM}feed":
        reply.checked()
        raise EffectFailed("arXiv did not answer with a feed", kind="unusable")
    entries = feed.findall(f"{ATOM}entry")
    if entries and "/api/errors" in _text(entries[0], "id"):
        raise EffectFailed(f"arXiv refused the request: {_text(entries[0], 'summary')[:200]}")
    reply.checked()
    papers = [_match(entry) for entry in entries if urls.paper_in(_text(entry, "id"))]
    return papers, int(feed.findtext(TOTAL) or 0)


def _match(entry: etree._Element) -> Match:
    page = _text(entry, "id")
    links = (link.get("href") for link in entry.iter(f"{ATOM}link") if link.get("title") == "pdf")
    return Match(
        id=page,
        score=0,
        title=_text(entry, "title"),
        text=_text(entry, "summary"),
        published=date_at_start(_text(entry, "published")),
        raw={"id": page, "download": next(links, None) or page.replace("/abs/", "/pdf/")},
    )


def _text(entry: etree._Element, name: str) -> str:
    return " ".join((entry.findtext(f"{ATOM}{name}") or "").split())
