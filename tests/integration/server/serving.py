"""The debugger's server on loopback, and a client of it."""

import json
import socket
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.server.app import create_app
from ayextractor.server.workspace import Workspace

TOKEN = "a-token-for-tests"
PATIENCE_SECONDS = 120
ENGINEER = "Who is the chief engineer of the company that built the Kittiwake?"


class Client(httpx.Client):
    def __init__(self, origin, token=TOKEN):
        super().__init__(
            base_url=f"{origin}/api/v1",
            headers={"authorization": f"Bearer {token}"},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )
        self.origin = origin
        self.page = f"{origin}/?token={token}"

    def read(self, path, **parameters):
        return self.get(path, params=parameters).raise_for_status().json()

    def start(self, path, **request):
        return self.post(path, **request).raise_for_status().json()["run_id"]

    def ask(self, question, **options):
        return self.start("questions", json={"question": question, **options})

    def upload(self, name, content, **fields):
        return self.start("analyses", files={"file": (name, content)}, data=fields)

    def work(self, run_id, control):
        self.post(f"runs/{run_id}/controls/{control}").raise_for_status()
        return self.settled(run_id)

    def settled(self, run_id):
        """The run's view once it has paused or ended, or else the problem with it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (view := self.get(f"runs/{run_id}").json()).get("status") == "running":
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return view

    def messages(self, run_id, **request):
        """Each server-sent event as its name, id and data."""
        with self.stream("GET", f"runs/{run_id}/events", **request) as response:
            fields = {}
            for line in response.iter_lines():
                name, _, value = line.partition(": ")
                fields[name] = value
                if not line and "data" in fields:
                    yield fields.get("event"), fields.get("id"), json.loads(fields["data"])
                    fields = {}


@contextmanager
def served(library, sources=(), password=None, **settings):
    """In this process, so that the local models are loaded once for all tests."""
    workspace = Workspace(api.Library(library, settings=Settings(**settings)), sources, password)
    config = uvicorn.Config(create_app(workspace, TOKEN), log_config=None, ws="none")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener, workspace.debugger:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            workspace.closing.set()
            server.should_exit = True
            thread.join()
