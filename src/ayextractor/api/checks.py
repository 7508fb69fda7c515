"""`doctor`: checking keys, models, OCR and stores."""

from pathlib import Path

from ayextractor.api.paths import DEFAULT_LIBRARY, FilePath, library_at
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.library.stores.sync import probe_stores
from ayextractor.models.local import catalog
from ayextractor.pipeline.diagnostics import Diagnosis, Verdict, checked, checkup, not_fetched
from ayextractor.research.answering.models import models_of, try_models


def doctor(
    output: FilePath = DEFAULT_LIBRARY, *, settings: Settings | None = None
) -> list[Diagnosis]:
    """Check keys, models, OCR and stores, with no paid call and no download."""
    root, settings = library_at(output), settings or Settings()
    return [
        *run_blocking(checkup(root, settings)),
        checked("reading model", _reading_model, settings),
        *_back_ends(root, settings),
    ]


def _reading_model(settings: Settings) -> Verdict:
    size, folder = settings.research_reader, settings.models_dir
    if not all(catalog.is_fetched(model, folder) for model in models_of(size)):
        return not_fetched()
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
