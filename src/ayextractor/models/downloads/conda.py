"""Packages from conda-forge, each fetched once into a folder of its own.

A child process does it. Rattler's threads cannot be stopped, and one that is still handing over
its result when Python shuts down crashes the process.
"""

import asyncio
import json
import logging
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from ayextractor.config.logs import NOTICE
from ayextractor.core.child_processes import start_child, take_pipes
from ayextractor.core.errors import ModelUnavailable

log = logging.getLogger(__name__)

CHANNEL = "conda-forge"
COMPLETE = ".complete"
OFFLINE_FIX = (
    "check the network and try again, or run `ayextractor models` on a connected machine and "
    "point MODELS_DIR at a copy of its models folder"
)


def is_fetched(folder: Path) -> bool:
    return (folder / COMPLETE).exists()


def fetch_data(spec: str, folder: Path, *, what: str) -> Path:
    """Unpack one platform-independent package, without its dependencies. This blocks."""
    return _fetch("data", spec, folder, what)


def fetch_program(spec: str, folder: Path, *, what: str) -> Path:
    """Install a program and the libraries that it needs, with `folder` as prefix. This blocks."""
    return _fetch("program", spec, folder, what)


def _fetch(kind: str, spec: str, folder: Path, what: str) -> Path:
    if not is_fetched(folder):
        log.log(NOTICE, "Fetching %s into %s (first use only)", what, folder)
        with start_child(__name__) as child:
            reply, _ = child.communicate(json.dumps([kind, CHANNEL, spec, str(folder)]).encode())
        if not is_fetched(folder):
            reason = reply.decode() or "the download was cut short"
            raise ModelUnavailable(f"{what} could not be fetched ({reason})", fix=OFFLINE_FIX)
    return folder


def _fill(kind: str, channel: str, spec: str, path: str) -> None:
    """Let one process at a time fill a folder, and mark it only once it is whole."""
    (folder := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not is_fetched(folder):
            shutil.rmtree(folder, ignore_errors=True)
            asyncio.run((_unpack if kind == "data" else _install)(channel, spec, folder))
            (folder / COMPLETE).touch()


async def _unpack(channel: str, spec: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query([channel], ["noarch"], [spec], recursive=False)
    records = [record for group in found for record in group]
    if not records:
        raise LookupError(f"{channel} has no {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, folder, newest.sha256)


async def _install(channel: str, spec: str, folder: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve([channel], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    orders, replies = take_pipes()
    try:
        _fill(*json.load(orders))
    except Exception as error:  # rattler's errors share no base class
        os.write(replies.fileno(), str(error).rpartition("Caused by: ")[2].strip().encode())
    finally:
        os._exit(0)
