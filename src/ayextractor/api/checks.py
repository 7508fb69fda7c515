"""Fetching the local models, and checking that they, the providers and the stores work."""

import asyncio
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    ModelUnavailable,
    StorageError,
)
from ayextractor.core.models.base import Frozen
from ayextractor.core.paths import FilePath
from ayextractor.library import database
from ayextractor.library.consolidation.entailment import SECOND_OPINION
from ayextractor.library.layout import DEFAULT_LIBRARY, INDEX, documents_in, library_at
from ayextractor.library.stores.sync import probe_stores
from ayextractor.models.downloads.conda import is_fetched
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.embeddings.providers import embedding_model
from ayextractor.models.embeddings.requests import PROBE
from ayextractor.models.llm.health import check_route
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.providers import LOCAL
from ayextractor.models.llm.routing import Route, default_route, routes
from ayextractor.models.local import catalog
from ayextractor.nlp.parser import LANGUAGES, MODELS, load_parser
from ayextractor.readers.ocr import tesseract
from ayextractor.readers.ocr.tesseract import find_tesseract
from ayextractor.research.answering.models import CHECKERS, models_of, try_models
from ayextractor.retrieval.reranking import load_reranker

PROGRAM_SECONDS = 30
REBUILD = "`ayextractor rebuild-graph-db` makes it again"

Status = Literal["ok", "note", "problem"]
Verdict = tuple[Status, str]


class Diagnosis(Frozen):
    name: str
    status: Status
    """A note needs no action. A problem will make some command fail."""
    detail: str
    """What was found and, unless it is ok, what to do."""


def fetch_models(
    languages: Sequence[str] = ("en",), *, ocr: bool = False, settings: Settings | None = None
) -> Path:
    """Fetch and try what a run would fetch on first need, and return the models' folder."""
    settings = settings or Settings()
    folder = settings.models_dir
    for language in languages:
        if language not in LANGUAGES:
            raise ConfigurationError(
                f"there is no local model for {language!r}", fix=f"use {' or '.join(LANGUAGES)}"
            )
        load_parser(language, folder)
    if not (embedder := Embedder(settings)).is_hosted:
        embedder.embed_now([PROBE])
    if settings.search_rerank_depth:
        load_reranker(settings)
    try_models(settings.research_reader, folder, settings.gpu_embedding_backend)
    for model in (catalog.ENTAILMENT, SECOND_OPINION):
        catalog.ready(model, folder)
    if not default_route(settings).is_local:
        catalog.ready(CHECKERS[settings.research_reader], folder)
    if ocr:
        find_tesseract(folder)
    return folder


def doctor(
    output: FilePath = DEFAULT_LIBRARY, *, settings: Settings | None = None
) -> list[Diagnosis]:
    """Check keys, models, OCR and stores, with no paid call and no download."""
    root, settings = library_at(output), settings or Settings()
    return [*run_blocking(_checkup(root, settings)), *_back_ends(root, settings)]


async def _checkup(library: Path, settings: Settings) -> list[Diagnosis]:
    providers, local = await asyncio.gather(
        _providers(settings), asyncio.to_thread(lambda: list(_local(library, settings)))
    )
    return [*providers, *local]


async def _providers(settings: Settings) -> list[Diagnosis]:
    try:
        named = sorted({route for route in routes(settings).values() if not route.is_local})
    except AyExtractorError as error:
        return [Diagnosis(name="language models", status="problem", detail=str(error))]
    if not named:
        detail = "none is named, so all work is local and needs no key"
        return [Diagnosis(name="language models", status="ok", detail=detail)]
    return await asyncio.gather(*(_provider(route, settings) for route in named))


async def _provider(route: Route, settings: Settings) -> Diagnosis:
    if problem := await check_route(route, settings):
        return Diagnosis(name=str(route), status="problem", detail=problem)
    if Prices.load(settings).cost(route, 1, 1) is None:
        detail = "it answers, but its price is unknown; LLM_PRICES_FILE can give it"
        return Diagnosis(name=str(route), status="note", detail=detail)
    return Diagnosis(name=str(route), status="ok", detail="it answers, and its price is known")


def _local(library: Path, settings: Settings) -> Iterator[Diagnosis]:
    folder = settings.models_dir
    tried = (settings.document_language or "en")[:2].lower()
    for language in MODELS:
        yield _checked(f"parser ({language})", _parser, language, folder, language == tried)
    yield _checked("embedding model", _embedder, settings)
    if settings.search_rerank_depth:
        yield _checked("reranker", _reranker, settings)
    yield _checked("OCR", _ocr, folder)
    yield _checked("library", _library, library)
    yield _checked("index", _index, library / INDEX)
    if settings.cache_enabled:
        yield _checked("cache", _writable, settings.cache_root, "CACHE_ROOT")
    yield _checked("reading model", _reading_model, settings)


def _checked(name: str, probe: Callable[..., Verdict], *arguments: object) -> Diagnosis:
    try:
        status, detail = probe(*arguments)
    except AyExtractorError as error:
        status, detail = "problem", str(error)
    return Diagnosis(name=name, status=status, detail=detail)


def _not_fetched(option: str = "") -> Verdict:
    return "note", f"it will be fetched on first need; `ayextractor models{option}` does it now"


def _parser(language: str, folder: Path, is_tried: bool) -> Verdict:
    """Only the parser of the documents' language is loaded, as the French one takes seconds."""
    name = MODELS[language]
    fetched = any(map(is_fetched, folder.glob(f"{name}-*")))
    if not (fetched or find_spec(name) or (folder / name).is_dir()):
        return _not_fetched(f" --language {language}")
    if not is_tried:
        return "ok", f"{name} is there; with DOCUMENT_LANGUAGE={language} it is loaded too"
    load_parser(language, folder)
    return "ok", f"{name} loads"


def _embedder(settings: Settings) -> Verdict:
    model = embedding_model(settings)
    if model.provider == LOCAL and not catalog.is_fetched(model.name, settings.models_dir):
        return _not_fetched()
    at_once = settings.changed({"cache_enabled": False, "llm_retry_seconds": 0})
    vectors = Embedder(at_once).embed_now([PROBE])
    return "ok", f"{model} gives vectors of {vectors.shape[1]}"


def _reranker(settings: Settings) -> Verdict:
    if not catalog.is_fetched(catalog.RERANKER, settings.models_dir):
        return _not_fetched()
    load_reranker(settings)
    return "ok", f"{catalog.RERANKER} loads"


def _ocr(folder: Path) -> Verdict:
    if not (shutil.which("tesseract") or is_fetched(folder / tesseract.FOLDER)):
        return _not_fetched(" --ocr")
    program = tesseract.find_tesseract(folder)
    try:
        subprocess.run(
            [program, "--version"], capture_output=True, check=True, timeout=PROGRAM_SECONDS
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise ModelUnavailable(f"{program} does not run", fix="install Tesseract again") from error
    return "ok", f"{program} runs"


def _writable(folder: Path, setting: str) -> Verdict:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise StorageError(f"cannot write in {nearest}", fix=f"name another folder with {setting}")
    return "ok", f"{folder} can be written"


def _library(root: Path) -> Verdict:
    _writable(root, "--output")
    runs = [document.manifests() for document in documents_in(root)]
    if stopped := sum(own[-1].is_resumable for own in runs if own):
        return "note", f"{stopped} of {len(runs)} analyses are unfinished; `analyze` resumes them"
    return "ok", f"{root} can be written, and its {sum(map(len, runs))} runs can be read"


def _index(path: Path) -> Verdict:
    if not path.is_file():
        return "note", "there is none yet; it is made when it is first needed"
    with database.connect(path) as db:
        if database.column(db, "PRAGMA quick_check") != ["ok"]:
            raise StorageError(f"{path} is damaged", fix=REBUILD)
        if not database.is_current(db, path):
            return "note", "it is of an older kind, and is made again when it is next needed"
    return "ok", f"{path} is sound"


def _reading_model(settings: Settings) -> Verdict:
    size, folder = settings.research_reader, settings.models_dir
    if not all(catalog.is_fetched(model, folder) for model in models_of(size)):
        return _not_fetched()
    try_models(size, folder, settings.gpu_embedding_backend)
    return "ok", f"{models_of(size)[0]} reads"


def _back_ends(root: Path, settings: Settings) -> list[Diagnosis]:
    try:
        problems = run_blocking(probe_stores(root, settings))
    except ConfigurationError as error:
        problems = {"back ends": str(error)}
    return [
        Diagnosis(name=name, status="problem" if problem else "ok", detail=problem or "it answers")
        for name, problem in problems.items()
    ]
