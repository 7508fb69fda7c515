"""Making the index again from the files, and bringing the back ends up to date."""

from collections.abc import Callable
from pathlib import Path

import networkx as nx
from pydantic import BaseModel

from ayextractor.api.blocking import run_blocking
from ayextractor.config.settings import Settings
from ayextractor.consolidator.node_link import mirror
from ayextractor.library import index
from ayextractor.library.cache_stores import refill
from ayextractor.library.graph_store import graph_store_at


class RebuildResult(BaseModel):
    documents: int
    claims: int
    entities: int
    problems: list[str]
    """Why any document is left out."""


def rebuild(
    root: Path, settings: Settings, target: str | None, graph: "Callable[[], nx.MultiDiGraph[str]]"
) -> RebuildResult:
    store = graph_store_at(target) if target else None
    problems = index.rebuild(root)
    run_blocking(refill(root, settings))
    if store:
        is_replaced = settings.graph_db_merge_strategy == "replace"
        run_blocking(mirror(graph(), store, replace=is_replaced))
    with index.opened(root) as db:
        return RebuildResult(**index.totals(db), problems=problems)
