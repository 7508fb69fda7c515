"""A run's values and documents, read from its journal while it runs or at any later time."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ayextractor.api.debugging import RunHandle
from ayextractor.core.models import Claim
from ayextractor.core.models.citations import Place
from ayextractor.core.models.claims import in_reading_order
from ayextractor.core.models.graph import Graph
from ayextractor.debugger.runs import open_run
from ayextractor.library.document_queries import run_of_bytes
from ayextractor.library.layout import RunFolder
from ayextractor.library.lookup import NotInLibrary, existing_run
from ayextractor.library.run_reader import RunReader
from ayextractor.research.answer import Answer
from ayextractor.research.plan import FIRST_STATE, loop_of, stage_of, step_name
from ayextractor.research.sources.document_effects import recorded_download, recorded_text
from ayextractor.research.sources.library import text_of_run
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.stage_outputs import Extracted, Found, GraphDelta, Ingested, Merged
from ayextractor.research.state import Queries, ResearchState
from ayextractor.server.views import analysis, research
from ayextractor.server.views.documents import OpenDocument, open_document, read_by
from ayextractor.server.views.exhibits import (
    AnswerExhibit,
    Exhibit,
    GraphExhibit,
    QueriesExhibit,
    StateExhibit,
    Window,
)
from ayextractor.server.views.prose import prose_of
from ayextractor.server.views.run_graph import RunGraph
from ayextractor.server.views.sheets import sheet_of

VALUES_IN_MEMORY = 8


class RunValues:
    def __init__(self, root: Path, handle: RunHandle) -> None:
        self._root = root
        self._handle = handle
        self._run = open_run(root, handle.id)
        self._recording = self._run.recording(handle.events())

    def exhibit(self, name: str, window: Window) -> Exhibit:
        """Of a finished step's output, or of one of the run's inputs."""
        match value := self._value(name):
            case Queries():
                return QueriesExhibit(plan=value)
            case Found():
                return research.hits(value)
            case Ingested():
                return research.documents(value, window)
            case Extracted() if isinstance(ingested := self._beside(name, "ingest"), Ingested):
                return research.claims(value, ingested, window)
            case Merged():
                return research.merges(value, window)
            case Graph():
                with suppress(NotInLibrary):
                    return GraphExhibit(graph=self.graph(name).overview())
            case Answer():
                return AnswerExhibit(answer=value, prose=prose_of(value.answer, value.volume))
            case ResearchState():
                return StateExhibit(state=value)
            case [Claim(), *_] if document := self._analysed():
                return analysis.claims(document, in_reading_order(value), window)
        return sheet_of(analysis.as_data(value), window, self._analysed())

    def graph(self, name: str) -> RunGraph:
        match value := self._value(name):
            case GraphDelta() if isinstance(merged := self._beside(name, "merge"), Merged):
                return research.run_graph(value, merged.knowledge)
            case Graph() if document := self._analysed():
                return RunGraph(value, map(document.cite, document.claims))
        raise NotInLibrary(f"the output of {name} is no graph")

    def document(self, document_id: str) -> OpenDocument:
        """As this run read it, even if the library has since changed or lost it."""
        if (analysed := self._analysed()) and analysed.id == document_id:
            return analysed
        if (text := recorded_text(self._recording, document_id)) is None:
            return open_document(self._root, document_id)
        return OpenDocument(
            id=document_id,
            filename=text.origin.filename,
            text=text.document,
            claims=self._claims_in(document_id),
            pdf=self._pdf(text),
        )

    def passage(self, key: str) -> Place:
        """Where a hit stands."""
        document_id = key.partition(":")[0]
        text = recorded_text(self._recording, document_id)
        if text is None:
            with suppress(NotInLibrary):
                text = text_of_run(existing_run(self._root, document_id))
        if text is None or key not in text.places:
            raise NotInLibrary(f"neither the run nor the library holds the passage {key}")
        return text.hit(key).citation

    def _value(self, name: str) -> Any:
        if name == FIRST_STATE:
            return ResearchState()
        if name == "source" and isinstance(self._run, RunFolder):
            return self._run.manifest().source
        if record := self._recording.steps.get(name):
            return _output(self._handle, name, record.blob)
        if name in self._recording.inputs:
            return self._handle.output(name)
        raise NotInLibrary(f"run {self._handle.id} has not finished a step {name!r}")

    def _beside(self, step: str, stage: str) -> Any:
        """The output of another stage of the same loop."""
        return self._value(step_name(loop_of(step), stage))

    def _analysed(self) -> OpenDocument | None:
        if not isinstance(self._run, RunFolder) or "document" not in self._recording.steps:
            return None
        is_finished = self._run.manifest().is_finished
        return read_by(self._run, None if is_finished else len(self._recording.events))

    def _claims_in(self, document_id: str) -> list[Claim]:
        outputs = (self._value(s) for s in self._recording.steps if stage_of(s) == "extract")
        return in_reading_order(
            claim
            for extracted in outputs
            if isinstance(extracted, Extracted)
            for claim in extracted.claims
            if claim.evidence.document_id == document_id
        )

    def _pdf(self, text: SourceText) -> Callable[[], bytes] | None:
        """A file outside the library is not served, so its pages wait until it is published."""
        if text.format != "pdf":
            return None
        if content := recorded_download(self._recording, text.document_id):
            return lambda: content
        analysed = run_of_bytes(self._root, text.sha256)
        return (lambda: RunReader(analysed).source().content) if analysed else None


@lru_cache(VALUES_IN_MEMORY)
def _output(handle: RunHandle, step: str, blob: str) -> Any:
    """`blob` tells a step from the same one after a restart."""
    return handle.output(step)
