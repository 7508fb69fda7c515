import io
import json
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.downloads import conda


@pytest.fixture
def channel(tmp_path, monkeypatch):
    (noarch := tmp_path / "noarch").mkdir()
    with tarfile.open(noarch / "tides-1-0.tar.bz2", "w:bz2") as package:
        package.addfile(tarfile.TarInfo("tides.txt"), io.BytesIO())
    record = {"name": "tides", "version": "1", "build": "0", "build_number": 0, "depends": []}
    listing = {"info": {"subdir": "noarch"}, "packages": {"tides-1-0.tar.bz2": record}}
    (noarch / "repodata.json").write_text(json.dumps(listing))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(conda, "CHANNEL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "cache"))
        yield
        server.shutdown()


def test_a_fetch_starts_no_thread_of_rattler_in_this_process(channel, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rattler", None)
    folder = conda.fetch_data("tides", tmp_path / "models" / "tides", what="the tides")
    assert conda.is_fetched(folder) and (folder / "tides.txt").exists()


def test_a_fetch_that_fails_says_why(channel, tmp_path):
    with pytest.raises(ModelUnavailable, match=r"the winds could not be fetched .* has no winds"):
        conda.fetch_data("winds", tmp_path / "winds", what="the winds")
    assert not conda.is_fetched(tmp_path / "winds")
