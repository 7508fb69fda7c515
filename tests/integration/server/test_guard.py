import pytest

from tests.integration.server.serving import TOKEN, Client, served

MEGABYTE = 1 << 20


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    (folder / "offered").mkdir()
    (folder / "offered" / "note.md").write_text("Ada Quill built the ferry.", encoding="utf-8")
    (folder / "private.md").write_text("The safe opens with 4711.", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def guarded(folder):
    with served(folder / "library", [str(folder / "offered")], max_document_size_mb=1) as client:
        yield client


@pytest.mark.parametrize("token", ["", "another", TOKEN[:-1]])
def test_nothing_is_served_without_the_token(guarded, token):
    with Client(guarded.origin) as stranger:
        del stranger.headers["authorization"]
        for path in ("/", "/api/v1/library", "/api/v1/openapi.json", "/assets/index.js"):
            refused = stranger.get(guarded.origin + path, params={"token": token})
            assert refused.status_code == 401
            assert "kgl ui" in refused.text


def test_the_token_in_the_address_becomes_a_cookie_that_scripts_cannot_read(guarded):
    with Client(guarded.origin) as browser:
        del browser.headers["authorization"]
        cookie = browser.get("library", params={"token": TOKEN}).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
        reply = browser.get("library")
    assert reply.status_code == 200
    assert "default-src 'none'" in reply.headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "127.0.0.1.rebound.example:80"},
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_sites_request_is_refused_even_with_the_token(guarded, headers):
    assert guarded.get("library", headers=headers).status_code == 403
    assert guarded.post("questions", json={"question": "Who?"}, headers=headers).status_code == 403


def test_a_body_over_the_limit_is_refused_whether_or_not_it_declares_its_size(guarded):
    for size in (MEGABYTE + 1, 3 * MEGABYTE):
        refused = guarded.post("analyses", files={"file": ("big.txt", b"a" * size)})
        assert refused.status_code == 413
        assert "1 MB" in refused.json()["cause"]
    assert guarded.post("questions", content=iter([b" " * MEGABYTE] * 2)).status_code == 413


@pytest.mark.parametrize(
    "path",
    [
        "/assets/..%2F..%2Fapp.py",
        "/api/v1/documents/..%2Fprivate.md/text",
        "/api/v1/documents/%2E%2E/text",
        "/api/v1/graph?document=../private.md",
        "/api/v1/runs/%2E%2E/export",
        "/api/v1/runs/*",
        "/api/v1/runs/%00",
    ],
)
def test_no_address_leads_out_of_the_library(guarded, path):
    reply = guarded.get(guarded.origin + path)
    assert reply.status_code == 404 or reply.text.startswith("<!doctype html>")


def test_a_run_reads_only_the_files_that_the_server_was_given(guarded, folder):
    private = str(folder / "offered" / ".." / "private.md")
    swap = {"stage": "search", "config": {"sources": [private]}}
    run = guarded.ask("Who?", sources=[str(folder / "offered" / "note.md")], paused=True)
    for path, body in [
        ("questions", {"question": "Who?", "sources": [private]}),
        ("questions", {"question": "Who?", "swaps": [swap]}),
        (f"runs/{run}/swaps", swap),
        (f"runs/{run}/forks", {"step": "iter1_query", "swaps": [swap]}),
    ]:
        refused = guarded.post(path, json=body)
        assert (refused.status_code, "--source" in refused.json()["fix"]) == (403, True)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"question": " "}, "0 characters"),
        ({"question": "Who?", "breakpoints": ["serch"]}, "serch"),
        ({"question": "Who?", "max_iterations": 0}, "RESEARCH_MAX_ITERATIONS"),
        ({"question": "Who?", "swaps": [{"stage": "merge", "module": "merge.no"}]}, "merge.no"),
        ({"qestion": "Who?"}, "qestion"),
    ],
)
def test_a_wrong_request_is_told_its_fault(guarded, body, named):
    refused = guarded.post("questions", json=body)
    assert (refused.status_code, named in refused.json()["cause"]) == (422, True)


def test_a_library_that_does_not_exist_yet_is_empty(tmp_path):
    with served(tmp_path / "new") as client:
        assert (
            client.read("documents") == client.read("runs") == client.read("contradictions") == []
        )
        assert client.read("graph")["entities"] == []
        assert client.read("search", q="ferry")["hits"] == []
