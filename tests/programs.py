"""Fetching servers, starting them on loopback, and stopping them by process id."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.downloads.conda import fetch_program
from tests.places import MODELS_DIR

START_SECONDS = 180


def installed(spec, program):
    name = spec.split()[0]
    try:
        return fetch_program(spec, MODELS_DIR / name, what=name) / "bin" / program
    except ModelUnavailable as error:
        unavailable(error)


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(reason))


def free_ports(number):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.socket()) for _ in range(number)]
        for probe in probes:
            probe.bind(("127.0.0.1", 0))
        return [probe.getsockname()[1] for probe in probes]


def bare_environment(home):
    """No key, proxy or setting of the user's reaches a server."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    threads = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    return {"HOME": str(home), "PATH": os.defpath, **threads, **kept}


@contextmanager
def serving(command, environment, is_ready):
    """Run a server in the folder that is its HOME."""
    home = Path(environment["HOME"])
    log = home / "server.log"
    with log.open("wb") as output:
        process = psutil.Popen(
            command,
            env=environment,
            cwd=home,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text(encoding='utf-8')}")
            time.sleep(0.1)
        yield process
    finally:
        kill_family(process)
        process.communicate()


def kill_family(parent):
    with suppress(psutil.NoSuchProcess):
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False
