import pytest

from tests.standins.runs import open_run, people_in
from tests.standins.server import PROVIDERS, StandIn


@pytest.fixture
def server(monkeypatch, tmp_path):
    # It speaks plain HTTP, and each client would spend 0.1 s reading the root certificates.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    with StandIn(people_in) as stand_in:
        yield stand_in


@pytest.fixture(params=PROVIDERS)
def provider(request):
    return request.param


@pytest.fixture
def start(server, tmp_path):
    """Open a run against the stand-in, with any settings changed."""

    def start(provider="openai", *, name="run", replay=False, **settings):
        return open_run(tmp_path, server.settings(provider, **settings), name=name, replay=replay)

    return start
