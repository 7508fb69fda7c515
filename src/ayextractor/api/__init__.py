"""The public Python surface."""

from ayextractor.api.costs import doctor, estimate, stats
from ayextractor.api.facade import analyze, analyze_async
from ayextractor.api.history import diff, replay, runs
from ayextractor.api.library import Library
from ayextractor.api.local_models import fetch_models
from ayextractor.api.models import AnalysisResult, ConfigOverrides, DocumentInput, Metadata
from ayextractor.core.errors import AyExtractorError

__all__ = [
    "AnalysisResult",
    "AyExtractorError",
    "ConfigOverrides",
    "DocumentInput",
    "Library",
    "Metadata",
    "analyze",
    "analyze_async",
    "diff",
    "doctor",
    "estimate",
    "fetch_models",
    "replay",
    "runs",
    "stats",
]
