"""All that the routes work on: one library, and what is kept of it between requests."""

import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from ayextractor.api.debugging import Debugger, RunHandle
from ayextractor.api.library import Library
from ayextractor.api.models import Metadata
from ayextractor.engine.context import Progress
from ayextractor.pipeline.inputs import Loaded
from ayextractor.research.sources.locations import check_sources, parse_location
from ayextractor.server.problems import OutOfReach
from ayextractor.server.table_jobs import TableJobs
from ayextractor.server.uploads import Uploads
from ayextractor.server.views.run_values import RunValues


class Workspace:
    def __init__(
        self, library: Library, sources: Sequence[str] = (), password: str | None = None
    ) -> None:
        self.library = library
        self.password = password
        self.run_passwords: dict[RunHandle, str | None] = {}
        """Those of uploads and their forks, by handle, as a run's id can change. None is stored."""
        self.sources = check_sources(sources, library.settings)
        self.debugger = Debugger(library.path, settings=library.settings, attended=True)
        self.uploads = Uploads(library, self._analyze, self.debugger.run)
        self.closing = threading.Event()
        self.table_jobs = TableJobs(self.closing)
        self.checks: deque[Progress] = deque(maxlen=1)
        """How far the latest check for contradictions has come."""

    @property
    def passwords(self) -> list[str]:
        """All that may open a PDF's pages."""
        return list(filter(None, dict.fromkeys([self.password, *self.run_passwords.values()])))

    def password_of(self, run_id: str) -> str | None:
        own = (password for run, password in list(self.run_passwords.items()) if run.id == run_id)
        return next(filter(None, own), self.password)

    def _analyze(
        self, document: Loaded, document_id: str | None, password: str | None, paused: bool
    ) -> RunHandle:
        run = self.debugger.analyze(
            document,
            Metadata(document_id=document_id),
            password=password or self.password,
            paused=paused,
        )
        self.run_passwords[run] = password
        return run

    def check_reach(self, sources: Sequence[object]) -> None:
        """A request may name only those files that the server was started with."""
        given = [Path(name) for name in self.sources if parse_location(name).kind == "path"]
        names = [name for name in sources if isinstance(name, str)]
        for name in check_sources(names, self.library.settings) if names else ():
            if parse_location(name).kind == "path" and not any(
                map(Path(name).is_relative_to, given)
            ):
                raise OutOfReach(
                    f"{name} is outside the library",
                    fix="add it to the library, or start `kgl ui` with --source and its path",
                )

    def values_of(self, run_id: str) -> RunValues:
        return RunValues(self.library.path, self.debugger.run(run_id))


async def _of_request(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Here = Annotated[Workspace, Depends(_of_request)]
"""A route parameter of this type is given the workspace."""
