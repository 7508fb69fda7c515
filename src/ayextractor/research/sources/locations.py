"""What `--source` can name."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.paths import printable
from ayextractor.engine.registry import classes
from ayextractor.research.goal import LIBRARY_SOURCE
from ayextractor.research.sources import urls

SERVICES = ("arxiv", "github", "web")

_PAPER = re.compile(rf"arxiv:\s*((?:{urls.PAPER_ID})(?:v\d+)?)", re.IGNORECASE)
_REPOSITORY = re.compile(rf"github:\s*({urls.REPOSITORY})/?", re.IGNORECASE | re.ASCII)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_WORD = re.compile(r"[a-z][a-z0-9_]*")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|gov|edu|ai)(?:/|$)")


@dataclass(frozen=True)
class SourceLocation:
    kind: Literal["library", "path", "url", "paper", "repository", "service"]
    target: str


def parse_location(name: str) -> SourceLocation:
    """Of a name as `check_sources` gives it. Neither the disk nor the plugins are looked at."""
    if name == LIBRARY_SOURCE:
        return SourceLocation("library", name)
    if paper := _PAPER.fullmatch(name):
        return SourceLocation("paper", paper[1])
    if repository := _REPOSITORY.fullmatch(name):
        return SourceLocation("repository", repository[1])
    if _SCHEME.match(name):
        return SourceLocation("url", name)
    return SourceLocation("service" if _WORD.fullmatch(name) else "path", name)


def check_sources(names: Sequence[str], settings: Settings) -> list[str]:
    """Refuse what names no source, and spell the rest in full. No names: those of the settings."""
    given = names or settings.research_sources or [LIBRARY_SOURCE]
    return list(dict.fromkeys(_checked(name.strip(), settings) for name in given))


def _checked(name: str, settings: Settings) -> str:
    words = [LIBRARY_SOURCE, *SERVICES, *(id.partition(".")[2] for id in classes("search"))]
    if (word := name.lower().removeprefix("search.")) in words:
        if word == "web":
            _check_searxng(settings)
        return word
    if paper := _PAPER.fullmatch(name):
        return f"arxiv:{paper[1]}"
    if repository := _REPOSITORY.fullmatch(name):
        return f"github:{repository[1].removesuffix('.git')}"
    if _SCHEME.match(name):
        return _checked_url(name)
    try:
        if name and (path := Path(name).expanduser()).exists():
            return _checked_path(path.resolve())
    except (OSError, ValueError, RuntimeError):
        pass
    raise ConfigurationError(f"there is no source {name[:200]!r}", fix=_advice(name, words))


def _checked_path(path: Path) -> str:
    if printable(path) != str(path):
        raise ConfigurationError(f"the name of {printable(path)} is not UTF-8", fix="rename it")
    return str(path)


def _check_searxng(settings: Settings) -> None:
    address = settings.searxng_url.get_secret_value() if settings.searxng_url else ""
    if not urls.web_address(re.sub(r"//[^/]*@", "//", address, count=1)):
        raise ConfigurationError(
            "the source web needs a SearXNG instance",
            fix="set SEARXNG_URL to its address, such as http://localhost:8080",
        )


def _checked_url(url: str) -> str:
    if "@" in re.split("[/?#]", url.partition("//")[2])[0]:
        raise ConfigurationError(
            "a source's address holds a user name or password, which the run would record",
            fix="download the file and name its path",
        )
    if urls.web_address(url) is None:
        raise ConfigurationError(
            f"{url[:200]!r} is no address that can be fetched",
            fix="write it like https://example.org/page, or name a file by its path",
        )
    if paper := urls.paper_in(url):
        return f"arxiv:{paper}"
    if repository := urls.repository_in(url):
        return f"github:{repository}"
    return url


def _advice(name: str, words: list[str]) -> str:
    if name.lower().startswith(("arxiv:", "github:")):
        return "write it like arxiv:2401.15884 or github:qdrant/qdrant"
    if _HOST.match(name):
        return f"did you mean https://{name[:200]}?"
    if close := difflib.get_close_matches(name.lower(), words, n=1, cutoff=0.75):
        return f"did you mean {close[0]}?"
    return f"name a file or folder that exists, a URL, or one of {', '.join(words)}"
