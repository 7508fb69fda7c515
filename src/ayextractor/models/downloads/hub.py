"""Files from huggingface.co, each at a fixed revision and with a known checksum."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ayextractor.config.logs import NOTICE
from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.downloads.conda import OFFLINE_FIX

log = logging.getLogger(__name__)

REPORT_EVERY_BYTES = 250_000_000


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    name: str
    size: int = 0
    sha256: str | None = None
    """None for a model that the user has named, and that the program does not know."""


received: dict[HubFile, int] = {}
"""The bytes that this process has had of each file."""


def fetch(file: HubFile, folder: Path) -> str:
    """Put the file under its name in the folder, and return its checksum."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(
            file.repository,
            file.name,
            revision=file.revision,
            local_dir=folder,
            token=False,
            tqdm_class=_progress_log(file),
        )
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise ModelUnavailable(
            f"{file.name} of {file.repository} could not be fetched ({error})", fix=OFFLINE_FIX
        ) from error
    path = folder / file.name
    received[file] = path.stat().st_size  # a copy from the hub's cache reports no progress
    with path.open("rb") as content:
        checksum = hashlib.file_digest(content, "sha256").hexdigest()
    if file.sha256 not in (None, checksum):
        path.unlink()
        raise ModelUnavailable(
            f"{file.name} of {file.repository} is not the expected file: its checksum differs",
            fix="try again, and check any proxy or mirror (HF_ENDPOINT) that stands in between",
        )
    return checksum


def _progress_log(file: HubFile) -> Any:
    """A progress bar that writes to the log and to `received`."""
    from huggingface_hub.utils.tqdm import tqdm

    class ProgressLog(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs | {"disable": True})  # type: ignore[no-untyped-call]
            self._done = kwargs.get("initial") or 0

        def update(self, n: float | None = 1) -> None:
            before, self._done = self._done, self._done + (n or 0)
            received[file] = int(self._done)
            if before // REPORT_EVERY_BYTES < self._done // REPORT_EVERY_BYTES:
                of = f" of {file.size // 10**6:,}" if file.size else ""
                log.log(NOTICE, "  %s", f"{file.repository}: {self._done / 1e6:,.0f}{of} MB")

    return ProgressLog
