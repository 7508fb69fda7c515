"""Models from huggingface.co."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from ayextractor.config.logs import NOTICE
from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.downloads.conda import OFFLINE_FIX

log = logging.getLogger(__name__)


def fetch_missing(model: str, names: Iterable[str], folder: Path) -> None:
    for name in (name for name in names if not (folder / name).exists()):
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        log.log(NOTICE, "Fetching %s of %s into %s (first use only)", name, model, folder)
        try:
            hf_hub_download(model, name, local_dir=folder, token=False)
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise ModelUnavailable(
                f"{model} could not be fetched ({error})", fix=OFFLINE_FIX
            ) from error
