"""The application: the API's routes and the page, behind the guard."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI

from ayextractor.api.debugging import CLOSE_WAIT_SECONDS
from ayextractor.server import page
from ayextractor.server.guard import MEGABYTE, Guard
from ayextractor.server.problems import Problem, explain_errors
from ayextractor.server.routes import (
    controls,
    conversations,
    graph,
    library,
    runs,
    tables,
    texts,
    uploads,
)
from ayextractor.server.workspace import Workspace

PREFIX = "/api/v1"
MAX_IMPORT_BYTES = 1024 * MEGABYTE


def create_app(workspace: Workspace, token: str) -> FastAPI:
    app = _routed()
    app.state.workspace = workspace
    largest = int(workspace.library.settings.max_document_size_mb * MEGABYTE)
    sizes = {"analyses": largest, "uploads": largest, "imports": MAX_IMPORT_BYTES}
    limits = {f"{PREFIX}/{route}": size for route, size in sizes.items()}
    app.add_middleware(Guard, token=token, upload_limits=limits)
    explain_errors(app)
    return app


def schema() -> dict[str, Any]:
    """The API in OpenAPI 3.1."""
    return _routed().openapi()


@asynccontextmanager
async def _reading_uploads(app: FastAPI) -> AsyncIterator[None]:
    here: Workspace = app.state.workspace
    worker = threading.Thread(target=here.uploads.work, args=[here.closing], daemon=True)
    worker.start()
    yield
    here.closing.set()
    await asyncio.to_thread(worker.join, CLOSE_WAIT_SECONDS)


def _routed() -> FastAPI:
    app = FastAPI(
        title="ayExtractor",
        version="1",
        summary="Ask, analyse, steer runs and read a library.",
        description="Send the token that `ui` printed as `Authorization: Bearer TOKEN`.",
        openapi_url=f"{PREFIX}/openapi.json",
        lifespan=_reading_uploads,
        docs_url=None,  # both of these pages load scripts from the internet
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    api = APIRouter(prefix=PREFIX, responses={"default": {"model": Problem}})
    for routes in (library, conversations, graph, uploads, texts, runs, controls, tables):
        api.include_router(routes.router)
    app.include_router(api)
    app.include_router(page.router)
    return app
