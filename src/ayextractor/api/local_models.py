"""Fetching the local models ahead of time."""

from collections.abc import Sequence
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.library.consolidation.entailment import SECOND_OPINION
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.embeddings.requests import PROBE
from ayextractor.models.llm.routing import default_route
from ayextractor.models.local import catalog
from ayextractor.nlp.parser import LANGUAGES, load_parser
from ayextractor.readers.ocr.tesseract import find_tesseract
from ayextractor.research.answering.models import CHECKERS, try_models
from ayextractor.retrieval.reranking import load_reranker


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
