"""All that the routes work on: one library, and what is kept of it between requests."""

import threading
from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Request

from ayextractor.api.atlas import Atlases
from ayextractor.api.debugging import Debugger
from ayextractor.api.inspection.contents import RunContents
from ayextractor.api.library import Library
from ayextractor.research.sources.naming import check_sources


class Workspace:
    def __init__(self, library: Library, sources: Sequence[str] = ()) -> None:
        self.library = library
        self.sources = check_sources(sources, library.settings)
        self.atlases = Atlases(library)
        self.debugger = Debugger(library.path, settings=library.settings, attended=True)
        self.closing = threading.Event()

    def contents(self, run_id: str) -> RunContents:
        return RunContents(self.library.path, self.debugger.run(run_id))


async def _of_request(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Here = Annotated[Workspace, Depends(_of_request)]
