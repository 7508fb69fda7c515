"""The library's graph: parts of it, the words behind them, corrections, and the reports."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Query
from fastapi.responses import HTMLResponse
from markupsafe import escape
from pydantic import BaseModel, Field

from ayextractor.library import index, layout
from ayextractor.library.corpus_reader import uses_of
from ayextractor.library.database import Database
from ayextractor.library.graph_queries import GraphFilter, entities_by_name
from ayextractor.library.lookup import NotInLibrary, existing_run
from ayextractor.report.page import content_security_policy
from ayextractor.server.routes.common import Ends, Limit, Offset
from ayextractor.server.views import library_graph as views
from ayextractor.server.views.schemas import FactPage, GraphOverview, GraphTheme
from ayextractor.server.workspace import Here

router = APIRouter(tags=["graph"])

Read = TypeVar("Read")
MOST_FOUND = 200


class EntityUse(BaseModel):
    """What one document calls an entity."""

    document_id: str
    name: str


class MergeRequest(BaseModel):
    entities: list[str] = Field(min_length=2)


class SplitRequest(BaseModel):
    entity: str
    uses: list[EntityUse] = Field(min_length=1)
    """Those that mean something else."""


class Decided(BaseModel):
    entity: str | None
    """The id that the merged entity, or what is left of the split one, now has."""


def _filter(
    here: Here, document: str | None = None, after: date | None = None, before: date | None = None
) -> GraphFilter:
    if document is not None:
        existing_run(here.library.path, document)
    return GraphFilter(None if document is None else [document], after=after, before=before)


Only = Annotated[GraphFilter, Depends(_filter)]


def _read(here: Here, read: Callable[[Database], Read], otherwise: Read) -> Read:
    if not (root := here.library.path).is_dir():
        return otherwise
    index.heal_if_touched(root)
    with index.opened(root) as db:
        return read(db)


@router.get("/graph")
def get_graph(
    here: Here,
    only: Only,
    limit: Annotated[int, Query(ge=1, le=20_000)] = 5000,
    around: str | None = None,
    path: Annotated[list[str] | None, Query(min_length=2, max_length=2)] = None,
    hide: Annotated[list[str] | None, Query(description="The types that a path avoids.")] = None,
    find: Annotated[str | None, Query(max_length=200)] = None,
    themes: bool = True,
) -> GraphOverview:
    """The most salient entities, or those `around` one, on a `path`, or that `find` names."""

    def read(db: Database) -> GraphOverview:
        if around:
            return views.neighbourhood(db, only, around, limit)
        if path:
            return views.path(db, only, path, hide or ())
        if find:
            return views.found(db, only, find, min(limit, MOST_FOUND))
        return views.overview(db, only, limit)

    graph = _read(here, read, GraphOverview())
    if themes and graph.entities:
        graph.group_by(list_themes(here, next(iter(only.documents or ()), None)))
    return graph


@router.get("/graph/themes")
def list_themes(here: Here, document: str | None = None) -> list[GraphTheme]:
    """A document's themes, or the library's, which takes a pass over its whole graph."""
    if document is not None:
        return views.document_themes(existing_run(here.library.path, document))
    library = here.library
    return views.library_themes(library.path, library.settings) if library.documents() else []


@router.get("/graph/facts")
def list_facts(
    here: Here, only: Only, entity: Ends, offset: Offset = 0, limit: Limit = 30
) -> FactPage:
    """What is said of one entity, or of how two are related."""
    return _read(here, lambda db: views.facts(db, only, entity, offset, limit), FactPage())


@router.get("/graph/timeline")
def get_timeline(here: Here, only: Only, entity: str) -> list[views.Dated]:
    """An entity's facts by their dates, or else by those of their documents."""
    return _read(here, lambda db: views.timeline(db, only, entity), [])


@router.get("/graph/uses")
def list_uses(here: Here, entity: str) -> list[EntityUse]:
    """What each document calls an entity."""
    uses = _read(here, lambda db: uses_of(db, [entity]).get(entity), None)
    if not uses:
        raise NotInLibrary(f"the library has no entity {entity!r}")
    named = sorted({(member.canonical_name, document_id) for document_id, member in uses})
    return [EntityUse(document_id=document_id, name=name) for name, document_id in named]


@router.post("/graph/merges")
def merge_entities(here: Here, body: MergeRequest) -> Decided:
    """Record that some entities are one."""
    (first, *_), *_ = [list_uses(here, entity) for entity in body.entities]
    here.library.merge(*body.entities)
    return _now_of(here, first)


@router.post("/graph/splits")
def split_entity(here: Here, body: SplitRequest) -> Decided:
    """Record that some uses of an entity mean another."""
    left = [use for use in list_uses(here, body.entity) if use not in body.uses]
    documents = {use.document_id for use in body.uses}
    if documents.isdisjoint(use.document_id for use in left):
        here.library.split(body.entity, sorted(documents))
    else:
        by_name = defaultdict(list)
        for use in body.uses:
            by_name[use.name].append(use.document_id)
        for name, own in by_name.items():
            here.library.split(name, own)
    return _now_of(here, left[0])


def _now_of(here: Here, use: EntityUse) -> Decided:
    entity = _read(here, lambda db: entities_by_name(db, use.document_id).get(use.name), None)
    return Decided(entity=entity)


@router.get("/report", response_class=HTMLResponse)
def get_report(here: Here, document: str | None = None) -> HTMLResponse:
    """The report of a document, or of the library as it is now."""
    if document is None:
        page = here.library.report().read_bytes()
    else:
        with (run := existing_run(here.library.path, document)).reading():
            page = (run.path / layout.REPORT).read_bytes()
    # An older or an imported report has a script of its own, which must not reach this server.
    policy = content_security_policy()
    policy = policy if escape(policy).encode() in page else "sandbox allow-scripts"
    return HTMLResponse(
        page, headers={"content-security-policy": f"{policy}; frame-ancestors 'none'"}
    )
