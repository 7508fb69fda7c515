"""GitHub: repositories by search or by name, read through their README and documentation."""

import base64
import re
from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from ayextractor.config.sources import GITHUB_API
from ayextractor.core.models import SearchHit
from ayextractor.engine.context import EffectFailed
from ayextractor.library.stores.search_backend import Match
from ayextractor.nlp.dates import date_at_start
from ayextractor.nlp.words import query_terms
from ayextractor.readers.source import Source
from ayextractor.research.query_text import narrowed, service_keywords
from ayextractor.research.sources import urls
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.fetching import HttpReply
from ayextractor.research.sources.rate_limits import RateLimit
from ayextractor.research.sources.texts import Original, SourceOrigin

RATE_LIMIT = RateLimit(0)
"""GitHub asks for one request at a time, and its replies say when to wait."""
RAW_FILES = "https://raw.githubusercontent.com"
JSON, RAW = "application/vnd.github+json", "application/vnd.github.raw+json"
API_VERSION = "2022-11-28"
WORD_COUNTS = (6, 3)
"""Six words of 35 letters stay under the limit of 256 characters."""
MOST_FILES = 8
"""Of a named repository, besides its README."""
LARGEST_FILE = 1_000_000
DOCUMENTS = (".md", ".mdx", ".markdown", ".rst")
_HOUSEKEEPING = re.compile(
    r"(?:^|/)(?:\.|node_modules/|vendor/|third[_-]party/|tests?/|licen[cs]e|copying|change(?:log|s)"
    r"|contributing|code[_-]of[_-]conduct|authors|notice)",
    re.IGNORECASE,
)


async def search_repositories(access: SourceAccess, query: str, limit: int) -> list[Match]:
    """All words must match, so a search that finds nothing is tried once more with fewer."""
    words = service_keywords(query, WORD_COUNTS[0])
    for search in filter(None, dict.fromkeys(" ".join(narrowed(words, n)) for n in WORD_COUNTS)):
        found = await _get(access, "search/repositories", {"q": search, "per_page": limit})
        if items := found.json()["items"]:
            return list(map(_match, items))
    return []


def _match(item: Mapping[str, Any]) -> Match:
    return Match(
        id=urls.repository_url(item["full_name"]),
        score=float(item.get("score") or 0),
        title=item["full_name"],
        text=item.get("description") or "",
        published=date_at_start(item.get("pushed_at") or ""),
        raw={name: item.get(name) for name in ("full_name", "stargazers_count", "archived")},
    )


async def fetch_readme(access: SourceAccess, hit: SearchHit) -> list[Original]:
    repository = urls.repository_in(hit.id) or ""
    readme = (await _get(access, f"repos/{repository}/readme")).json()
    content = base64.b64decode(readme["content"])
    return [
        _original(
            repository, readme["path"], readme["html_url"], content, hit.metadata["published"]
        )
    ]


async def fetch_repository(
    access: SourceAccess, repository: str, question: str
) -> tuple[list[Original], list[str]]:
    """Its README and the documentation whose paths fit the question best, and what went wrong."""
    about = (await _get(access, f"repos/{repository}")).json()
    repository, branch = about["full_name"], quote(about["default_branch"])
    listing = (
        await _get(access, f"repos/{repository}/git/trees/{branch}", {"recursive": 1})
    ).json()
    entries, problems = listing["tree"], []
    if listing.get("truncated"):
        entries += (await _get(access, f"repos/{repository}/git/trees/{branch}")).json()["tree"]
        problems.append("it is too large to list whole, so some of its files were not considered")
    paths = _chosen(entries, question, MOST_FILES)
    published, originals = date_at_start(about.get("pushed_at") or ""), []
    for path in paths:
        try:
            content = await _file(access, repository, about["default_branch"], path)
        except EffectFailed as error:
            problems.append(f"{path}: {error}")
            if error.kind != "failed":
                break
        else:
            url = f"{about['html_url']}/blob/{branch}/{quote(path)}"
            originals.append(_original(repository, path, url, content, published))
    if not originals:
        raise EffectFailed("; ".join(problems) or "it has no README and no documentation")
    return originals, problems


def _chosen(entries: list[dict[str, Any]], question: str, most: int) -> list[str]:
    paths = sorted(
        {e["path"] for e in entries if e["type"] == "blob" and 0 < e.get("size", 0) <= LARGEST_FILE}
    )
    readmes = [path for path in paths if re.fullmatch(r"readme(\.\w+)?", path, re.IGNORECASE)]
    wanted = set(query_terms(question))

    def order(path: str) -> tuple[int, bool, int]:
        is_manual = path.lower().startswith(("doc/", "docs/"))
        return -len(wanted & set(query_terms(path))), not is_manual, path.count("/")

    documents = [
        path
        for path in paths
        if path.lower().endswith(DOCUMENTS) and path not in readmes[:1]
        if not _HOUSEKEEPING.search(path)
    ]
    return [*readmes[:1], *sorted(documents, key=order)[:most]]


async def _file(access: SourceAccess, repository: str, branch: str, path: str) -> bytes:
    """With no token the API allows 60 requests an hour, and raw files do not count among them."""
    if access.settings.github_token or access.settings.github_api_url != GITHUB_API:
        address = f"repos/{repository}/contents/{quote(path)}"
        return (await _get(access, address, {"ref": branch}, accept=RAW)).content
    url = f"{RAW_FILES}/{repository}/{quote(branch)}/{quote(path)}"
    return (await access.fetcher.get(url, rate=RATE_LIMIT)).checked().content


def _original(
    repository: str, path: str, url: str, content: bytes, published: date | None
) -> Original:
    if urls.web_address(url) is None:
        raise ValueError("not an address")
    name = f"{repository}/{path}"
    is_markdown = PurePosixPath(path).suffix.lower() not in (".rst", ".txt")
    source = Source(filename=name, content=content, declared_format="md" if is_markdown else "txt")
    return Original(
        source, SourceOrigin(kind="github", filename=name, url=url, published=published)
    )


async def _get(
    access: SourceAccess,
    path: str,
    params: Mapping[str, str | int] | None = None,
    accept: str = JSON,
) -> HttpReply:
    api, token = access.settings.github_api_url.rstrip("/"), access.settings.github_token
    headers = {"Accept": accept, "X-GitHub-Api-Version": API_VERSION}
    if token:
        headers["Authorization"] = f"Bearer {token.get_secret_value().strip()}"
    reply = await access.fetcher.get(
        f"{api}/{path}", named=[api], params=params, headers=headers, rate=RATE_LIMIT
    )
    if reply.is_rate_limit or (reply.status == 403 and b"rate limit" in reply.content):
        minutes = max(round((reply.asked_wait or 0) / 60), 1)
        raise EffectFailed(
            f"GitHub's rate limit is reached; try again in {minutes} min"
            + ("" if token else ", or set GITHUB_TOKEN"),
            kind="rate_limit",
        )
    if reply.status == 401:
        raise EffectFailed("GitHub refuses the token; check GITHUB_TOKEN", kind="unusable")
    if reply.status == 404:
        raise EffectFailed(
            "GitHub has no such repository or file; a private one needs GITHUB_TOKEN"
        )
    if reply.status == 409:
        raise EffectFailed("the repository is empty")
    return reply.checked()
