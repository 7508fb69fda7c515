"""Packages from conda-forge, each fetched once into a folder of its own."""

import asyncio
import logging
import shutil
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from filelock import FileLock

from ayextractor.config.logs import NOTICE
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
    return _fetch(_unpack, spec, folder, what)


def fetch_program(spec: str, folder: Path, *, what: str) -> Path:
    """Install a program and the libraries that it needs, with `folder` as prefix. This blocks."""
    return _fetch(_install, spec, folder, what)


def _fetch(
    fill: Callable[[str, Path], Coroutine[Any, Any, None]], spec: str, folder: Path, what: str
) -> Path:
    """Let one process at a time fill a folder, and mark it only once it is whole."""
    if is_fetched(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not is_fetched(folder):
                log.log(NOTICE, "Fetching %s into %s (first use only)", what, folder)
                shutil.rmtree(folder, ignore_errors=True)
                asyncio.run(fill(spec, folder))
                (folder / COMPLETE).touch()
    except Exception as error:  # rattler's errors share no base class
        reason = str(error).rpartition("Caused by: ")[2].strip()  # the root of a chain of causes
        raise ModelUnavailable(
            f"{what} could not be fetched ({reason})", fix=OFFLINE_FIX
        ) from error
    return folder


async def _unpack(spec: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query([CHANNEL], ["noarch"], [spec], recursive=False)
    records = [record for group in found for record in group]
    if not records:
        raise LookupError(f"{CHANNEL} has no {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, folder, newest.sha256)


async def _install(spec: str, folder: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve([CHANNEL], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=sys.stderr.isatty())
