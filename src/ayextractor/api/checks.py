"""Whether all is ready to run."""

from pathlib import Path

from ayextractor.api.blocking import run_blocking
from ayextractor.api.places import DEFAULT_LIBRARY, FilePath, library_at
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.library.stores.sync import probe_stores
from ayextractor.pipeline.checkup import Check, Verdict, checked, checkup, not_fetched
from ayextractor.research.answering import reader


def doctor(output: FilePath = DEFAULT_LIBRARY, *, settings: Settings | None = None) -> list[Check]:
    """Check keys, models, OCR and stores, with no paid call and no download."""
    root, settings = library_at(output), settings or Settings()
    return [
        *run_blocking(checkup(root, settings)),
        checked("reading model", _reading_model, settings.models_dir),
        *_back_ends(root, settings),
    ]


def _reading_model(models_dir: Path) -> Verdict:
    if not reader.is_fetched(models_dir):
        return not_fetched()
    reader.load_reader(models_dir).read("Who reads?", "The model reads.")
    return "ok", f"{reader.MODEL} reads"


def _back_ends(root: Path, settings: Settings) -> list[Check]:
    try:
        problems = run_blocking(probe_stores(root, settings))
    except ConfigurationError as error:
        problems = {"back ends": str(error)}
    return [
        Check(name=name, status="problem" if problem else "ok", detail=problem or "it answers")
        for name, problem in problems.items()
    ]
