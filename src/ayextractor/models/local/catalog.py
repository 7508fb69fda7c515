"""The local models: which files each is made of, and getting one ready in the models' folder."""

import json
import logging
import shutil
from functools import cache
from pathlib import Path

from filelock import FileLock

from ayextractor.config.logs import NOTICE
from ayextractor.core.files import writing
from ayextractor.models.downloads.hub import HubFile, fetch, received

log = logging.getLogger(__name__)

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
GENERATORS = {"large": "google/flan-t5-large", "small": "google/flan-t5-base"}

WEIGHTS, CHECKSUM, CONVERTED = "model.safetensors", "weights.sha256", "int8"
EMBEDDER_FILES = (
    "config.json",
    "tokenizer.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    WEIGHTS,
)

fetching: set[str] = set()
"""The models that this process is fetching now."""


@cache
def _pins() -> dict[str, list[HubFile]]:
    listed = json.loads(Path(__file__).with_name("pins.json").read_text("utf-8"))
    return {model: [HubFile(**file) for file in files] for model, files in listed.items()}


def files_of(model: str) -> list[HubFile]:
    """A model that is not pinned here is an embedder, named as `owner/name[@revision]`."""
    repository, _, revision = model.partition("@")
    unpinned = [HubFile(repository, revision or "main", name) for name in EMBEDDER_FILES]
    return _pins().get(model, unpinned)


def folder_of(model: str, models_dir: Path) -> Path:
    return models_dir / f"{model.replace('/', '--').partition('@')[0]}@{_revision(model)[:10]}"


def is_fetched(model: str, models_dir: Path) -> bool:
    return (folder_of(model, models_dir) / CHECKSUM).exists()


def download_megabytes(model: str) -> int:
    return round(sum(file.size for file in files_of(model)) / 1e6)


def received_megabytes(model: str) -> int:
    return round(sum(received.get(file, 0) for file in files_of(model)) / 1e6)


def ready(model: str, models_dir: Path) -> Path:
    """The model's folder. On first need it is fetched, checked and quantised, which blocks."""
    folder = folder_of(model, models_dir)
    if not is_fetched(model, models_dir):
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):
                if not is_fetched(model, models_dir):
                    fetching.add(model)
                    try:
                        _prepare(model, folder)
                    finally:
                        fetching.discard(model)
    return folder


def _prepare(model: str, folder: Path) -> None:
    from ayextractor.models.local.conversion import convert

    size = f", {megabytes:,} MB," if (megabytes := download_megabytes(model)) else ""
    log.log(NOTICE, "Fetching %s%s into %s (first use only)", model, size, folder.parent)
    checksums = {file.name: fetch(file, folder) for file in files_of(model)}
    (folder / CONVERTED).mkdir(exist_ok=True)
    convert(folder, folder / CONVERTED)
    (folder / WEIGHTS).unlink()
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    (folder / CHECKSUM).write_text(checksums[WEIGHTS], "ascii")


def _revision(model: str) -> str:
    return next(file.revision for file in files_of(model) if file.name == WEIGHTS)
