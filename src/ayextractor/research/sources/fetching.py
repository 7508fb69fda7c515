"""Downloads: guarded at every redirect, capped in size and time, and retried."""

import asyncio
import json
import ssl
import time
import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.client import responses
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpx
from protego import Protego

from ayextractor.config.sources import SourceSettings
from ayextractor.core.retry_after import asked_wait
from ayextractor.engine.context import EffectFailed
from ayextractor.readers.archives import MEGABYTE
from ayextractor.research.sources import guard
from ayextractor.research.sources.rate_limits import RateLimit
from ayextractor.research.sources.urls import DEFAULT_PORTS
from ayextractor.version import __version__

AGENT = "ayextractor"
MOST_REDIRECTS = 5
ROBOTS_CHARACTERS = 512_000
BACKOFF_SECONDS = (1.0, 3.0)
CONNECT_SECONDS = 10
ADDRESSES_TRIED = 3
TRANSIENT_STATUSES = (429, 500, 502, 503, 504)
GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


@dataclass(frozen=True)
class HttpReply:
    url: str
    """Where the redirects ended."""
    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def asked_wait(self) -> float | None:
        """The seconds after which the server wants to be asked again."""
        reset, wait = self.headers.get("x-ratelimit-reset", ""), asked_wait(self.headers)
        if wait is None and self.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(float(reset) - time.time(), 0) + 1
        return wait

    @property
    def is_rate_limit(self) -> bool:
        return self.status == 429 or (self.status == 403 and self.asked_wait is not None)

    def checked(self) -> "HttpReply":
        if self.status == 200:
            return self
        said = f"{httpx.URL(self.url).host} answered {self.status} {responses.get(self.status, '')}"
        if self.is_rate_limit:
            wait = f" for {self.asked_wait:.0f} seconds" if self.asked_wait else ""
            raise EffectFailed(f"{said}: its rate limit is reached{wait}", kind="rate_limit")
        raise EffectFailed(said.strip(), kind="unreachable" if self.status >= 500 else "failed")

    def json(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(data := json.loads(self.content), dict):
                return data
        raise EffectFailed(f"{httpx.URL(self.url).host} did not answer in JSON", kind="unusable")


@dataclass(frozen=True)
class _Get:
    url: httpx.URL
    named: list[str]
    headers: dict[str, str]
    obeys_robots: bool = False


class Fetcher:
    def __init__(
        self,
        settings: SourceSettings,
        resolve: guard.Resolve = guard.resolve,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._settings = settings
        self._resolve = resolve
        self._transport = transport
        contact = f" ({settings.source_contact})" if settings.source_contact else ""
        self._headers = {"User-Agent": f"{AGENT}/{__version__}{contact}", "Accept-Encoding": "gzip"}
        self._robots: dict[str, tuple[Protego, RateLimit | None]] = {}
        self._reading_robots: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._blocked_hosts: dict[str, str] = {}
        """Why a host is not asked again."""

    async def get(
        self,
        url: str,
        *,
        named: Collection[str] = (),
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        rate: RateLimit | None = None,
        obey_robots: bool = False,
        stop_at: Collection[int] = (),
    ) -> HttpReply:
        """The last reply, whatever its status. `named` holds addresses that the user gave.

        After a last status in `stop_at`, the host is not asked again in this run.
        """
        try:
            target = httpx.URL(url).copy_merge_params(params) if params else httpx.URL(url)
        except httpx.InvalidURL as error:
            raise EffectFailed(f"the address is not valid ({error})") from error
        named = [*named, *self._settings.source_private_hosts]
        if obey_robots:
            rate = await self._check_robots(target, named)
        rate, host = rate or RateLimit(0), f"{target.host}:{target.port}"
        # The lock is held through the back-off, so that other requests wait as well.
        async with rate.turn(host):
            if host in self._blocked_hosts:
                raise EffectFailed(self._blocked_hosts[host])
            reply = await self._retried(_Get(target, named, dict(headers or {}), obey_robots), rate)
            if reply.status in stop_at:
                self._blocked_hosts[host] = (
                    f"{target.host} answered {reply.status}, so this run asks it nothing more; "
                    "try later, with your e-mail address in SOURCE_CONTACT"
                )
                raise EffectFailed(self._blocked_hosts[host])
        return reply

    async def _check_robots(self, url: httpx.URL, named: list[str]) -> RateLimit | None:
        """Refuse what the site's robots.txt forbids, and return the rate that it asks for."""
        address = str(url.copy_with(raw_path=b"/robots.txt", fragment=None))
        async with self._reading_robots[address]:
            if address not in self._robots:
                reply = await self.get(address, named=named)
                # RFC 9309: with no such file all is allowed, and while it is out of reach, nothing.
                if reply.status == 429 or reply.status >= 500:
                    reply.checked()
                text = reply.content.decode("utf-8-sig", "replace") if reply.status == 200 else ""
                rules = Protego.parse(text[:ROBOTS_CHARACTERS])
                delay = min(rules.crawl_delay(AGENT) or 0, self._settings.source_timeout_seconds)
                self._robots[address] = rules, RateLimit(delay) if delay else None
        rules, rate = self._robots[address]
        if not rules.can_fetch(str(url), AGENT):
            raise EffectFailed(
                f"the robots.txt of {url.host} forbids programs this page; save it from a browser "
                "and name the file",
                kind="refused",
            )
        return rate

    async def _retried(self, get: _Get, rate: RateLimit) -> HttpReply:
        waits, limit_waits = list(BACKOFF_SECONDS), list(rate.waits or BACKOFF_SECONDS)
        longest = self._settings.source_timeout_seconds
        while True:
            try:
                reply = await self._with_timeout(get)
            except EffectFailed as error:
                if error.kind != "broken" or not waits:
                    raise
                asked, left = 0.0, waits
            else:
                asked, left = reply.asked_wait or 0, limit_waits if reply.is_rate_limit else waits
                is_transient = reply.is_rate_limit or reply.status in TRANSIENT_STATUSES
                if not (is_transient and left) or max(left[0], asked) > longest:
                    return reply
            await asyncio.sleep(max(left.pop(0), asked, rate.seconds))

    async def _with_timeout(self, get: _Get) -> HttpReply:
        url = get.url
        seconds = self._settings.source_timeout_seconds
        try:
            async with asyncio.timeout(seconds):
                return await self._followed(get)
        except TimeoutError as error:
            raise EffectFailed(
                f"{url.host} took over {seconds:g} seconds; raise SOURCE_TIMEOUT_SECONDS",
                kind="unreachable",
            ) from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = f"{url.host} cannot be reached ({str(error) or 'timed out'})"
            raise EffectFailed(cause, kind="unreachable") from error
        except (httpx.InvalidURL, UnicodeError) as error:
            raise EffectFailed(f"{url.host} led to an address that is not valid") from error
        except (httpx.HTTPError, zlib.error) as error:
            raise EffectFailed(f"{url.host} broke off its answer", kind="broken") from error

    async def _followed(self, get: _Get) -> HttpReply:
        url, named, headers = get.url, get.named, dict(get.headers)
        for _ in range(MOST_REDIRECTS + 1):
            reply = await self._once(url, named, headers)
            if not (httpx.codes.is_redirect(reply.status) and "location" in reply.headers):
                return reply
            before, url = url, url.join(reply.headers["location"])
            if (url.scheme, url.netloc) != (before.scheme, before.netloc):
                headers.pop("Authorization", None)
            if get.obeys_robots:
                await self._check_robots(url, named)
        raise EffectFailed(f"{url.host} redirects more than {MOST_REDIRECTS} times")

    async def _once(self, url: httpx.URL, named: list[str], headers: dict[str, str]) -> HttpReply:
        if url.scheme not in DEFAULT_PORTS or not url.host or not 0 < (url.port or 1) < 2**16:
            raise EffectFailed("only HTTP and HTTPS addresses are fetched", kind="refused")
        host, port = url.raw_host.decode(), url.port or DEFAULT_PORTS[url.scheme]
        is_named = guard.is_named(url.host, port, named) or guard.is_named(host, port, named)
        proxy = _proxy_for(url)
        if proxy and is_named:
            return await self._send(url, url, headers, proxy)
        addresses = await guard.checked_addresses(host, port, self._resolve, named=is_named)
        if proxy:
            return await self._send(url, url, headers, proxy)
        *others, last = addresses[:ADDRESSES_TRIED]
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._send(url, url.copy_with(host=address), headers)
        return await self._send(url, url.copy_with(host=last), headers)

    async def _send(
        self, url: httpx.URL, target: httpx.URL, headers: dict[str, str], proxy: str | None = None
    ) -> HttpReply:
        # One client a request, or the hosts of one address would share connections and cookies.
        client = httpx.AsyncClient(
            transport=self._transport or httpx.AsyncHTTPTransport(verify=_tls(), proxy=proxy),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            trust_env=False,
        )
        sent = self._headers | headers | {"Host": url.netloc.decode()}
        extensions = {} if proxy else {"sni_hostname": url.raw_host.decode()}
        async with client, client.stream("GET", target, headers=sent, extensions=extensions) as got:
            content = b"" if got.is_redirect else await self._body(got)
        shown = url.copy_with(userinfo=b"", fragment=None)
        return HttpReply(str(shown), got.status_code, got.headers, content)

    async def _body(self, response: httpx.Response) -> bytes:
        megabytes = self._settings.source_max_download_mb
        limit = int(megabytes * MEGABYTE)
        too_large = EffectFailed(f"it is over {megabytes:g} MB; raise SOURCE_MAX_DOWNLOAD_MB")
        length = response.headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            raise too_large
        is_packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
        unpacker, content = zlib.decompressobj(GZIP_OR_ZLIB), bytearray()
        async for piece in response.aiter_raw():
            content += unpacker.decompress(piece, limit + 1 - len(content)) if is_packed else piece
            if max(len(content), response.num_bytes_downloaded) > limit:
                raise too_large
        if is_packed and content and not unpacker.eof:
            raise zlib.error("the stream is cut short")
        return bytes(content)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _proxy_for(url: httpx.URL) -> str | None:
    """The one that HTTPS_PROXY or HTTP_PROXY names, except for this machine."""
    proxy = getproxies().get(url.scheme)
    if not proxy or url.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(url.host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
