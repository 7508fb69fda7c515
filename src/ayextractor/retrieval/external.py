"""Asking the search back ends that are not the library's own index: plugins and servers."""

import asyncio
import json
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError, ConfigurationError
from ayextractor.core.redaction import redacted, secrets_in
from ayextractor.engine import registry
from ayextractor.library.stores.search import BACKENDS
from ayextractor.library.stores.search_backend import Match, SearchBackend, SearchRequest

BUILT_IN = ("keyword", "vector", "graph")


@dataclass(frozen=True)
class BackendReply:
    matches: Sequence[Match] = ()
    latency_ms: float = 0
    error: str | None = None


@dataclass(frozen=True)
class External:
    name: str
    kind: type[SearchBackend]
    config: Any


def backend_classes() -> dict[str, type[SearchBackend]]:
    """By name, all that SEARCH_BACKENDS can add to the built-in ones."""
    plugins = registry.classes("search")
    return BACKENDS | {id.removeprefix("search."): kind for id, kind in plugins.items()}


def externals(settings: Settings) -> list[External]:
    """Raises `ConfigurationError` for an unknown name or a wrong config."""
    chosen = []
    for name in dict.fromkeys(settings.search_backends):
        if name in BUILT_IN:
            continue
        known = backend_classes()
        if name not in known:
            raise ConfigurationError(
                f"there is no search back end {name!r}",
                fix=f"set SEARCH_BACKENDS to some of {', '.join([*BUILT_IN, *known])}",
            )
        model = getattr(known[name], "Config", None)
        values = settings.search_backend_config.get(name, {})
        config = registry.configured(f"search.{name}", model, values) if model else None
        chosen.append(External(name, known[name], config))
    return chosen


def ask_all(backends: Sequence[External], request: SearchRequest) -> dict[str, BackendReply]:
    """All at once. One that fails or is late gives an error, and holds nobody up."""
    patience = request.settings.search_timeout_seconds
    late = BackendReply(latency_ms=patience * 1000, error=f"no answer within {patience:g} seconds")
    replies = {backend.name: late for backend in backends}

    def ask(backend: External) -> None:
        began, matches, problem = time.perf_counter(), [], None
        try:
            asked = backend.kind().search(replace(request, config=backend.config))
            matches = _checked(asyncio.run(asyncio.wait_for(asked, patience + 1)), request.limit)
        except AyExtractorError as error:
            problem = str(error)
        except Exception as error:  # a plugin may raise anything
            problem = f"{type(error).__name__}: {error}"
        problem = problem and redacted(problem, secrets_in(backend.config))
        replies[backend.name] = BackendReply(matches, (time.perf_counter() - began) * 1000, problem)

    deadline = time.monotonic() + patience
    threads = [threading.Thread(target=ask, args=(each,), daemon=True) for each in backends]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return dict(replies)


def _checked(matches: Sequence[Match], limit: int) -> list[Match]:
    return [
        replace(
            match,
            id=str(match.id),
            score=float(match.score),
            raw=json.loads(json.dumps(match.raw, default=str)),
        )
        for match in list(matches)[:limit]
    ]
