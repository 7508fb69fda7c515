"""The library: its documents, its search and its contradictions."""

from fastapi import APIRouter
from pydantic import BaseModel

from ayextractor.api.models import DocumentDetails, Removal
from ayextractor.api.retrieval import search
from ayextractor.core.models import Citation, Claim
from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.knowledge import claims_in
from ayextractor.library.labels import labels_of
from ayextractor.library.lookup import existing_run
from ayextractor.library.revision import revision_of
from ayextractor.research.plan import STAGES
from ayextractor.retrieval.models import SearchResponse
from ayextractor.server.routes.common import Limit
from ayextractor.server.views.schemas import ShownContradiction
from ayextractor.server.workspace import Here
from ayextractor.version import __version__

router = APIRouter(tags=["library"])


class About(BaseModel):
    version: str
    path: str
    provider: str
    max_document_size_mb: float
    stages: list[str]
    """Those of a research run."""
    sources: list[str]
    """Where a question is researched if it names no other place."""
    max_iterations: int
    budget_usd: float | None
    revision: str
    """Changes when a document comes, goes or changes, and with each decision about an entity."""
    reading: int
    """The uploads that are queued or being analysed."""


class ListedDocument(DocumentRecord):
    label: str
    """Its file's name, told apart from any other document of that name."""


class CheckProgress(BaseModel):
    done: int = 0
    total: int = 0


@router.get("/library")
def about(here: Here) -> About:
    """Where the library is, and the settings that a client should know."""
    settings, reading = here.library.settings, here.uploads.unread
    return About(
        version=__version__,
        path=str(here.library.path),
        provider=settings.llm_default_provider,
        max_document_size_mb=settings.max_document_size_mb,
        stages=list(STAGES),
        sources=here.sources,
        max_iterations=settings.research_max_iterations,
        budget_usd=settings.llm_budget_usd,
        revision=revision_of(here.library.path),
        reading=reading,
    )


@router.get("/documents")
def list_documents(here: Here) -> list[ListedDocument]:
    """The documents whose analysis is finished."""
    labels = labels_of(records := here.library.documents())
    return [ListedDocument(**dict(each), label=labels[each.document_id]) for each in records]


@router.get("/documents/{document_id}")
def get_document(here: Here, document_id: str) -> DocumentDetails:
    """A document's summary, themes and warnings."""
    return here.library.document(existing_run(here.library.path, document_id).document.id)


@router.delete("/documents/{document_id}")
def remove_document(here: Here, document_id: str, purge: bool = False) -> Removal:
    """Take a document out of the library. With `purge`, its runs and cached replies go too."""
    known = existing_run(here.library.path, document_id).document.id
    return here.library.remove(known, purge=purge)


@router.get("/search")
def search_passages(here: Here, q: str, k: Limit = 20) -> SearchResponse:
    """The passages that best answer a query, with what each back end found."""
    if not here.library.path.is_dir():
        return SearchResponse(query=q, hits=[])
    return search(q, here.library.path, k=k, settings=here.library.settings)


@router.get("/contradictions")
def list_contradictions(here: Here) -> list[ShownContradiction]:
    """Sentences that cannot both be right. The first call after a change runs the check."""
    if not here.library.documents():
        return []
    found = here.library.contradictions(on_progress=here.checks.append)
    with index.opened(here.library.path) as db:

        def claims(side: Citation) -> list[Claim]:
            return [each.claim for each in claims_in(db, side.document_id, side.start, side.end)]

        return [ShownContradiction.of(pair, claims) for pair in found]


@router.get("/contradictions/progress")
async def check_progress(here: Here) -> CheckProgress:
    """How many statements the latest check has read."""
    last = here.checks[-1] if here.checks else None
    return CheckProgress(done=last.done, total=last.total or 0) if last else CheckProgress()
