"""Conversations, the questions to begin one with, and the models that answering needs."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from ayextractor.api.conversations import Conversations
from ayextractor.api.models import AskResult
from ayextractor.conversations.store import Turn, lock_of
from ayextractor.core.locks import is_held
from ayextractor.models.local import catalog
from ayextractor.research.answering.models import CHECKERS, models_of
from ayextractor.server.routes.common import Body, Started
from ayextractor.server.views.prose import Prose, prose_of
from ayextractor.server.workspace import Here

router = APIRouter(tags=["conversations"])


def _of_library(here: Here) -> Conversations:
    return Conversations(here.debugger)


ConversationsDep = Annotated[Conversations, Depends(_of_library)]


class Limits(Body):
    documents: list[str] = []
    tags: list[str] = []


class ConversationChange(Body):
    name: str | None = None
    limits: Limits | None = None


class TurnRequest(Body):
    question: str
    corrects: int | None = None
    """The index of a turn. The question is then asked as it stands, in that turn's place."""


class ConversationInfo(BaseModel):
    id: str
    title: str
    updated_at: datetime


class TurnView(Turn):
    result: AskResult | None
    """Null until its run has ended."""
    prose: list[Prose | int | str]


class ConversationView(ConversationInfo):
    documents: list[str]
    tags: list[str]
    turns: list[TurnView]
    busy: bool
    """Whether a question is being worked out."""


class Downloads(BaseModel):
    needed_mb: int
    """What a question has yet to fetch."""
    total_mb: int
    received_mb: int
    """With `total_mb`, of the models that are being fetched now."""


@router.get("/conversations")
def list_conversations(store: ConversationsDep) -> list[ConversationInfo]:
    """The latest first."""
    return [ConversationInfo(**dict(each), title=each.title) for each in store.all()]


@router.post("/conversations", status_code=201)
def start_conversation(store: ConversationsDep, body: Limits) -> ConversationView:
    """Start one, on the whole library or on some of its documents."""
    return get_conversation(store, store.open(**dict(body)).id)


@router.get("/conversations/{id}")
def get_conversation(store: ConversationsDep, id: str) -> ConversationView:
    """Its turns, with their answers."""
    busy = is_held(lock_of(store.path, store.get(id).id))
    found, turns = store.get(id), []
    for turn in found.turns:
        result = store.result(turn)
        prose = prose_of(result.answer, len(result.citations)) if result else []
        turns.append(TurnView(**dict(turn), result=result, prose=prose))
    return ConversationView(**dict(found) | {"turns": turns}, title=found.title, busy=busy)


@router.patch("/conversations/{id}", status_code=204)
def change_conversation(store: ConversationsDep, id: str, body: ConversationChange) -> None:
    """Rename it, or limit its later questions."""
    if body.name is not None:
        store.rename(id, body.name)
    if body.limits is not None:
        store.limit(id, **dict(body.limits))


@router.delete("/conversations/{id}", status_code=204)
def delete_conversation(store: ConversationsDep, id: str) -> None:
    """Its runs stay."""
    store.delete(id)


@router.post("/conversations/{id}/turns", status_code=201)
def ask_in_conversation(here: Here, store: ConversationsDep, id: str, body: TurnRequest) -> Started:
    """Work out what a question means after the earlier ones, and start its run."""
    run = store.start(id, body.question, corrects=body.corrects, sources=here.sources)
    return Started(run_id=run.id)


@router.get("/suggestions")
def list_suggestions(store: ConversationsDep) -> list[str]:
    """Questions that the library can answer."""
    return store.suggestions()


@router.get("/downloads")
def get_downloads(here: Here) -> Downloads:
    """The local models that are still to come."""
    settings, now = here.library.settings, list(catalog.fetching)
    size = settings.research_reader
    reading = models_of(size) if settings.llm_default_provider == "local" else [CHECKERS[size]]
    needed = [model for model in reading if not catalog.is_fetched(model, settings.models_dir)]
    return Downloads(
        needed_mb=sum(map(catalog.download_megabytes, needed)),
        total_mb=sum(map(catalog.download_megabytes, now)),
        received_mb=sum(map(catalog.received_megabytes, now)),
    )
