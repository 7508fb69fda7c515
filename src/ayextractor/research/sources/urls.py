"""One spelling for the ways to write an address, and the site that it belongs to."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}
LONGEST_URL = 2000
PAPER_ID = r"\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7}"
REPOSITORY = r"[A-Za-z0-9][\w-]*/(?!\.+(?:/|$))[\w.-]+"

_PAPER = re.compile(rf"/(?:abs|pdf|html)/(({PAPER_ID})(?:v\d+)?)(?:\.pdf)?/?")
_REPOSITORY = re.compile(rf"/({REPOSITORY})/?", re.ASCII)
_NO_OWNERS = {"topics", "orgs", "features", "marketplace", "sponsors", "collections", "resources"}
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|ref_src)(?:=|$)")
_SECOND_LEVELS = {"ac", "co", "com", "edu", "go", "gob", "gouv", "gov", "ne", "net", "or", "org"}
_HOSTS_OF_MANY = {
    *"github.io gitlab.io readthedocs.io substack.com wordpress.com blogspot.com".split(),
    *"medium.com netlify.app vercel.app pages.dev".split(),
}
_HOSTS_BY_OWNER = {"github.com", "gitlab.com", "huggingface.co", "medium.com", "dev.to"}


def web_address(text: str) -> SplitResult | None:
    """Its parts, if it is an HTTP(S) address that holds no password."""
    if len(text) > LONGEST_URL or not text.isprintable():
        return None
    try:
        parts = urlsplit(text.strip())
        is_whole = parts.scheme in DEFAULT_PORTS and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return parts if is_whole and "@" not in parts.netloc else None


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".").removeprefix("www.")


def paper_in(url: str) -> str | None:
    """The arXiv id that an address names, with its version if it has one."""
    is_arxiv = host_of(url) in ("arxiv.org", "export.arxiv.org")
    paper = _PAPER.fullmatch(urlsplit(url).path) if is_arxiv else None
    return paper[1] if paper else None


def paper_url(paper: str) -> str:
    return f"https://arxiv.org/abs/{re.sub(r'v[0-9]+$', '', paper)}"


def repository_in(url: str) -> str | None:
    """`owner/name`, if the address is that of a GitHub repository's front page."""
    found = _REPOSITORY.fullmatch(urlsplit(url).path) if host_of(url) == "github.com" else None
    if found is None or found[1].partition("/")[0].lower() in _NO_OWNERS:
        return None
    return found[1].removesuffix(".git")


def repository_url(repository: str) -> str:
    return f"https://github.com/{repository.lower()}"


def canonical(url: str) -> str:
    """One id for a page, whichever back end found it. It may not be fetchable."""
    if paper := paper_in(url):
        return paper_url(paper)
    if repository := repository_in(url):
        return repository_url(repository)
    parts = urlsplit(url.strip())
    query = "&".join(sorted(p for p in parts.query.split("&") if p and not _TRACKING.match(p)))
    return f"https://{_authority(parts)}{parts.path.rstrip('/')}{'?' if query else ''}{query}"


def site_of(url: str) -> str:
    """Who publishes a page: a domain, or one author's part of a host that many share."""
    if paper := paper_in(url):
        return paper_url(paper).removeprefix("https://")
    parts, host = urlsplit(url), host_of(url)
    if host in _HOSTS_BY_OWNER or host == "raw.githubusercontent.com":
        owner = parts.path.strip("/").partition("/")[0].lower()
        return f"{host.replace('raw.githubusercontent', 'github')}/{owner}"
    labels = host.split(".")
    if len(labels) == 1 or _is_number(host):
        return _authority(parts)
    is_shared = ".".join(labels[-2:]) in _HOSTS_OF_MANY
    is_national = len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVELS
    return ".".join(labels[-3 if is_shared or is_national else -2 :])


def _authority(parts: SplitResult) -> str:
    host = host_of(parts.geturl())
    host = f"[{host}]" if ":" in host else host
    return host if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f"{host}:{parts.port}"


def _is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
