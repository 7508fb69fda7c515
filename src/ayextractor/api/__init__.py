"""The public Python surface."""

from ayextractor.api.asking import ask, ask_async
from ayextractor.api.context import context
from ayextractor.api.costs import doctor, estimate, stats
from ayextractor.api.debugging import Debugger, RunHandle
from ayextractor.api.facade import analyze, analyze_async
from ayextractor.api.history import diff, replay, runs
from ayextractor.api.library import Library
from ayextractor.api.local_models import fetch_models
from ayextractor.api.models import (
    AnalysisResult,
    AskResult,
    ConfigOverrides,
    DocumentInput,
    Metadata,
)
from ayextractor.api.plugins import plugins
from ayextractor.api.run_files import export_run, import_run
from ayextractor.api.search import search
from ayextractor.core.errors import AyExtractorError
from ayextractor.engine.catalog import Swap

__all__ = [
    "AnalysisResult",
    "AskResult",
    "AyExtractorError",
    "ConfigOverrides",
    "Debugger",
    "DocumentInput",
    "Library",
    "Metadata",
    "RunHandle",
    "Swap",
    "analyze",
    "analyze_async",
    "ask",
    "ask_async",
    "context",
    "diff",
    "doctor",
    "estimate",
    "export_run",
    "fetch_models",
    "import_run",
    "plugins",
    "replay",
    "runs",
    "search",
    "stats",
]
