"""With a fake resolver and a fake transport, so that nothing is connected to."""

import gzip

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.config.sources import SourceSettings
from ayextractor.engine.context import EffectFailed
from ayextractor.research.sources import fetching, guard

PUBLIC = "93.184.215.14"
PRIVATE = (
    "127.0.0.1 10.1.2.3 169.254.169.254 100.64.0.1 0.0.0.0 ::1 fd00::1 ::ffff:10.0.0.1".split()
)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setattr(fetching, "getproxies", dict)


def fetcher(hosts, reply, sent, **settings):
    async def resolve(host, port):
        return hosts[host]

    def handle(request):
        sent.append(request)
        status, headers, body = reply(request)
        return httpx.Response(status, headers=headers, stream=httpx.ByteStream(body))

    return fetching.Fetcher(SourceSettings(**settings), resolve, httpx.MockTransport(handle))


@pytest.mark.parametrize("address", PRIVATE)
async def test_a_redirect_to_a_name_with_a_private_address_is_refused(address):
    sent, hosts = [], {"site.example": [PUBLIC], "inner.example": [PUBLIC, address]}
    moved = (302, {"Location": "http://inner.example/"}, b"")
    with pytest.raises(EffectFailed, match="private address"):
        await fetcher(hosts, lambda request: moved, sent).get("http://site.example/")
    assert [(each.url.host, each.headers["Host"]) for each in sent] == [(PUBLIC, "site.example")]


async def test_a_named_host_is_fetched_on_its_own_port_only():
    own = fetcher({"wiki.example": ["10.0.0.5"]}, lambda request: (200, {}, b"text"), [])
    named = ["http://wiki.example:8080/start"]
    assert (await own.get("http://wiki.example:8080/page", named=named)).content == b"text"
    with pytest.raises(EffectFailed, match="private address"):
        await own.get("http://wiki.example:6379/", named=named)


async def test_a_token_does_not_follow_a_redirect_to_another_host():
    def reply(request):
        is_first = request.headers["Host"] == "a.example"
        return (302, {"Location": "https://b.example/"}, b"") if is_first else (200, {}, b"")

    sent, hosts = [], {"a.example": [PUBLIC], "b.example": [PUBLIC]}
    await fetcher(hosts, reply, sent).get("https://a.example/", headers={"Authorization": "x"})
    assert ["Authorization" in each.headers for each in sent] == [True, False]


async def test_a_body_that_unpacks_past_the_limit_is_refused():
    packed = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3_000_000)))
    own = fetcher({"a.example": [PUBLIC]}, lambda request: packed, [], source_max_download_mb=1)
    with pytest.raises(EffectFailed, match="over 1 MB"):
        await own.get("https://a.example/")


@given(st.ip_addresses(v=4))
def test_an_address_is_as_public_inside_an_ipv6_one(address):
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}"):
        assert guard.is_public(wrapped) == guard.is_public(str(address))
