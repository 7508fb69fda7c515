"""Pages and files on the web, and searching for them through SearXNG."""

import codecs
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from email.message import Message
from typing import Any
from urllib.parse import unquote, urlsplit

from ayextractor.engine.context import EffectFailed
from ayextractor.library.stores.search_backend import Match
from ayextractor.nlp.dates import date_at_start
from ayextractor.readers.formats import has_known_extension
from ayextractor.readers.source import Source
from ayextractor.research.sources import arxiv, urls
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.fetching import HttpReply
from ayextractor.research.sources.rate_limits import RateLimit

RATE_LIMIT = RateLimit(1)
MOST_PAGES = 5
LONGEST_NAME = 120
TEXT_TYPES = {"text/html": "html", "application/xhtml+xml": "html", "text/markdown": "md"}
# SearXNG reads !engine and :language in a query as commands, and !!name as a redirect.
_COMMAND = re.compile(r"(?<!\S)[!:<?]+")


async def search_web(access: SourceAccess, query: str, limit: int) -> list[Match]:
    found: dict[str, Match] = {}
    for page in range(1, MOST_PAGES + 1):
        before = len(found)
        try:
            results = await _results(access, query, page)
        except EffectFailed:
            if found:
                break
            raise
        for result in results:
            found.setdefault(str(result.get("url")), _match(result))
        if len(found) >= limit or len(found) == before:
            break
    return list(found.values())


async def _results(access: SourceAccess, query: str, page: int) -> list[dict[str, Any]]:
    if access.settings.searxng_url is None:
        raise EffectFailed("SEARXNG_URL is not set", kind="unusable")
    base = access.settings.searxng_url.get_secret_value().rstrip("/").removesuffix("/search")
    params: dict[str, str | int] = {"q": _COMMAND.sub("", query), "format": "json", "pageno": page}
    reply = await access.fetcher.get(f"{base}/search", named=[base], params=params, rate=RATE_LIMIT)
    if reply.status == 403:
        raise EffectFailed(
            "SearXNG refuses to answer in JSON; add json to search.formats in its settings.yml",
            kind="unusable",
        )
    data = reply.checked().json()
    if not data["results"] and (silent := data.get("unresponsive_engines")):
        causes = ", ".join(": ".join(map(str, engine)) for engine in silent)
        raise EffectFailed(f"SearXNG found nothing, and engines did not answer ({causes[:300]})")
    return list(data["results"])


def _match(result: dict[str, Any]) -> Match:
    return Match(
        id=str(result.get("url")),
        score=float(result.get("score") or 0),
        title=str(result.get("title") or ""),
        text=str(result.get("content") or ""),
        published=date_at_start(str(result.get("publishedDate") or "")),
        raw={"url": result.get("url"), "engines": result.get("engines")},
    )


async def fetch_page(access: SourceAccess, url: str, named: Collection[str]) -> tuple[Source, str]:
    """With the address at which the redirects ended."""
    if urls.paper_in(url):
        reply = replace((await arxiv.get(access, url)).checked(), url=url)
    else:
        reply = (await access.fetcher.get(url, named=named, obey_robots=True)).checked()
    return _source(reply, name_of(reply.url)), reply.url


def name_of(url: str) -> str:
    """A page's name in a citation. Its last part alone would often be index.html."""
    path = "".join(filter(str.isprintable, unquote(urlsplit(url).path))).rstrip("/")
    name = f"{urls.host_of(url)}{path}"
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}"


def _source(reply: HttpReply, name: str) -> Source:
    header = Message()
    header["content-type"] = reply.headers.get("content-type", "")
    content, charset = reply.content, header.get_content_charset()
    declared = TEXT_TYPES.get(header.get_content_type())
    is_text = declared or (header.get_content_maintype() == "text" and content[:5] != b"%PDF-")
    if is_text and charset and not content.startswith(codecs.BOM_UTF8):
        # The header's charset outranks the page's own, and so does a byte order mark.
        with suppress(LookupError, ValueError):
            content = codecs.BOM_UTF8 + content.decode(charset).removeprefix("\ufeff").encode()
    if declared is None and not has_known_extension(name):
        declared = "md" if header.get_content_type() == "text/plain" else "txt"
    return Source(filename=name, content=content, declared_format=declared)
