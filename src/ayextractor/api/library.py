"""A library of documents: adding to it, tidying it, and reading its corpus graph."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Collection, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ayextractor.api import models
from ayextractor.api.models import BatchProgress, DocumentDetails, Removal
from ayextractor.config.corpus import Trigger
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import write_where_asked
from ayextractor.core.models import Contradiction
from ayextractor.core.paths import FilePath
from ayextractor.engine.plugins import load_plugins
from ayextractor.library import corrections, curation, index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.details import details_of
from ayextractor.library.layout import DEFAULT_LIBRARY, LIBRARY_REPORT, DocumentFolder, library_at
from ayextractor.library.lookup import NotInLibrary, existing_library, find_entities, find_present

if TYPE_CHECKING:
    import networkx as nx

    from ayextractor.pipeline.inputs import Document

log = logging.getLogger(__name__)


class Library:
    """An output folder. Any number of processes may use the same one at once.

    A document is named by its id, or by the name or path of its file. An entity is named by any
    of its names, or by its id where namesakes must be told apart.
    """

    def __init__(
        self, path: FilePath = DEFAULT_LIBRARY, *, settings: Settings | None = None
    ) -> None:
        self.path = library_at(path)
        self.settings = settings or Settings()
        self.problems: list[str] = []
        """Why documents were left out of the index when it was last checked."""

    def add(
        self,
        document: Document,
        *,
        tags: Collection[str] = (),
        force: bool = False,
        password: str | None = None,
        on_progress: Callable[[models.Progress], None] | None = None,
    ) -> models.AnalysisResult:
        """`analyze` into this library."""
        from ayextractor.api.facade import analyze

        tags = curation.checked_tags(tags)
        result = analyze(
            document,
            models.Metadata(output_path=self.path),
            settings=self.settings,
            force=force,
            password=password,
            on_progress=on_progress,
        )
        added = [DocumentFolder(self.path, each.document_id) for each in (result, *result.others)]
        if [tag for each in added for tag in curation.retag(each, tags)]:
            self._mirror()
        return result

    def batch(
        self,
        folder: FilePath | None = None,
        *,
        workers: int | None = None,
        ray: str | None = None,
        tags: Collection[str] = (),
        force: bool = False,
        password: str | None = None,
        keep_missing: bool = False,
        only: Callable[[Path], bool] | None = None,
        on_progress: Callable[[BatchProgress], None] | None = None,
    ) -> models.BatchResult:
        """Analyse what is new or changed in a folder, in one process for each core.

        What an earlier batch added from it and is now gone is set aside, unless `keep_missing`.
        A file that fails is an entry of the result. The default folder is BATCH_SCAN_ROOT.
        With `ray`, the address of a Ray cluster, its nodes do the work.
        With `only`, files whose paths fail that test are left as they are.
        """
        from ayextractor.api.batches import run_batch
        from ayextractor.batch.scanner import Batch

        folder, settings = self._batch_folder(folder), self.settings.for_library(self.path)
        if self.path.is_dir():
            self._heal()
        batch = Batch(self.path, settings, workers, ray, keep_missing, force, password)
        return run_batch(folder, batch, curation.checked_tags(tags), only, on_progress)

    def watch(
        self,
        folder: FilePath | None = None,
        *,
        on_batch: Callable[[models.BatchResult], None] | None = None,
        stop: threading.Event | None = None,
        seconds: float = 2,
        **options: Any,
    ) -> models.BatchResult | None:
        """Run `batch` with these options whenever a folder changes, until Ctrl-C or `stop` is set.

        A file is read once it has not changed for `seconds`. A batch that cannot go on, as when the
        budget of the whole watch is spent, ends it and is returned.
        """
        from ayextractor.batch.watching import FolderWatch

        def run(only: Callable[[Path], bool]) -> models.BatchResult:
            result = self.batch(path, only=only, **options)
            if on_batch:
                on_batch(result)
            return result

        if not (path := self._batch_folder(folder)).is_dir():
            raise ConfigurationError(f"{path} is not a folder", fix="name the folder to watch")
        return FolderWatch(path, self.path, run).follow(seconds, stop or threading.Event())

    def search(
        self,
        query: str,
        *,
        k: int = 10,
        documents: Sequence[str] = (),
        tags: Sequence[str] = (),
        after: date | str | None = None,
        before: date | str | None = None,
    ) -> models.SearchResponse:
        """`search` in this library."""
        from ayextractor.api.retrieval import search

        return search(
            query,
            self.path,
            k=k,
            documents=documents,
            tags=tags,
            after=after,
            before=before,
            settings=self.settings,
        )

    def context(
        self,
        query: str,
        *,
        token_budget: int | None = None,
        documents: Sequence[str] = (),
        tags: Sequence[str] = (),
    ) -> models.RAGContext:
        """`context` from this library."""
        from ayextractor.api.retrieval import context

        chosen = {"documents": documents, "tags": tags}
        return context(
            query, self.path, token_budget=token_budget, settings=self.settings, **chosen
        )

    def ask(
        self,
        question: str,
        *,
        sources: Sequence[FilePath] = (),
        documents: Collection[str] = (),
        tags: Collection[str] = (),
        after: date | str | None = None,
        before: date | str | None = None,
        budget: float | None = None,
        max_iterations: int | None = None,
    ) -> models.AskResult:
        """`ask` in this library."""
        from ayextractor.api.asking import ask

        return ask(
            question,
            self.path,
            sources=sources,
            documents=documents,
            tags=tags,
            after=after,
            before=before,
            budget=budget,
            max_iterations=max_iterations,
            settings=self.settings,
        )

    def documents(self, tag: str | None = None) -> list[DocumentRecord]:
        """The library's documents, or those with a tag."""
        if not self.path.is_dir():
            return []
        with index.opened(self._heal()) as db:
            return [record for record in index.records(db) if tag in (None, *record.tags)]

    def document(self, name: str) -> DocumentDetails:
        """One document, with its summary, themes and warnings."""
        return details_of(find_present(self._heal(), name), self.settings)

    def tag(self, name: str, add: Collection[str] = (), drop: Collection[str] = ()) -> list[str]:
        """Change a document's tags, and return those that it then has."""
        tags = curation.retag(
            find_present(self._heal(), name), *map(curation.checked_tags, (add, drop))
        )
        self._mirror()
        return tags

    def remove(self, name: str, *, purge: bool = False) -> Removal:
        """Take a document out of the library. Your own file is never touched.

        Its runs stay, for `restore`. With `purge` they go too, with its words wherever the library
        and the cache hold them, and with the saved questions that cite it.
        Given the name of a copy, it forgets the copy and keeps the document. A zip file or a
        mailbox takes its documents with it, and a message its attachments.
        """
        from ayextractor.api import removal

        return removal.remove(self._heal(), self.settings, name, purge=purge)

    def restore(self, *names: str) -> list[DocumentRecord]:
        """Bring removed documents back from the library's own copy.

        With no name, these are all that batches have set aside.
        """
        from ayextractor.library.containers import find_contents
        from ayextractor.library.stores.sync import mirror_document

        root = self._heal()
        named = [document for name in names for document in find_contents(root, name).documents]
        documents = named if names else [*curation.set_aside_in(root)]

        async def bring_back(document: DocumentFolder) -> DocumentRecord:
            async with document.locked():
                curation.restore(document)
                for problem in await mirror_document(document, self.settings):
                    log.warning("%s", problem)
            if record := index.current_record(document):
                return record
            raise NotInLibrary(
                f"the analysis of document {document.id} never finished",
                fix="analyse its file again",
            )

        records = [run_blocking(bring_back(document)) for document in documents]
        self._mirror()
        return records

    def entities(self, name: str) -> list[models.Dossier]:
        """All that the library says of the entity of that name, or of each of its namesakes."""
        from ayextractor.library.consolidation.dossier import dossier_of

        with index.opened(self._heal()) as db:
            found = [
                dossier_of(db, key, self.settings) for key in find_entities(db, name, in_part=True)
            ]
        return sorted(found, key=lambda dossier: -dossier.entity.occurrence_count)

    def merge(self, *names: str) -> None:
        """Record that these entities are one."""
        curation.decide(self._heal(), lambda db: corrections.merge(db, names))
        self._mirror()

    def split(self, name: str, documents: Sequence[str] = ()) -> None:
        """Record that a name, or what some documents mean by it, is an entity of its own."""
        ids = [find_present(self._heal(), document).id for document in documents]
        curation.decide(self._heal(), lambda db: corrections.split(db, name, ids))
        self._mirror()

    def classify(self, name: str, topic: str) -> None:
        """Record an entity's topic, such as "Transport > Ferries"."""
        curation.decide(self._heal(), lambda db: corrections.classify(db, name, topic))
        self._mirror()

    def graph(self, *, hide_pruned: bool = False) -> nx.MultiDiGraph[str]:
        """The corpus graph as it is now, shaped like a document's. It is all in memory."""
        from ayextractor.library.consolidation import orchestrator
        from ayextractor.library.consolidation.node_link import as_rows

        with orchestrator.consolidated(self._heal(), self.settings) as graph:
            return as_rows(graph, hide_pruned=hide_pruned).to_networkx()

    def export(self, to: FilePath, format: str | None = None, *, hide_pruned: bool = False) -> Path:
        """Write the corpus graph. The format is that of the file's extension unless given.

        With `csv`, `to` is a folder, which gets entities.csv and claims.csv.
        """
        from ayextractor.graph.export import exporter_named
        from ayextractor.library.consolidation import orchestrator
        from ayextractor.library.consolidation.csv_export import csv_tables
        from ayextractor.library.consolidation.node_link import as_rows

        path = Path(to).expanduser()
        format = (format or path.suffix.removeprefix(".") or "json").lower()
        if format == "csv" and path.suffix.lower() == ".csv":
            raise ConfigurationError(
                "a CSV export is two files, entities.csv and claims.csv",
                fix=f"name a folder for them: --format csv --to {path.with_suffix('')}",
            )
        load_plugins(self.settings.plugins_dir)
        exporter = None if format == "csv" else exporter_named(format, besides=["csv"])
        with orchestrator.consolidated(self._heal(), self.settings) as graph:
            if exporter:
                write_where_asked(path, exporter.stream(as_rows(graph, hide_pruned=hide_pruned)))
            else:
                for name, content in csv_tables(graph, hide_pruned=hide_pruned).items():
                    write_where_asked(path / name, content)
        return path

    def contradictions(
        self, *, on_progress: Callable[[models.Progress], None] | None = None
    ) -> list[Contradiction]:
        """Check the library's sentences against each other. Only new pairs cost a model's time."""
        from ayextractor.library.consolidation import orchestrator

        return orchestrator.contradictions(self._heal(), self.settings, on_progress)

    def report(self) -> Path:
        """Write the report on the whole library, and return its path."""
        from ayextractor.library.consolidation import orchestrator

        orchestrator.rewrite_report(self._heal(), self.settings)
        self._mirror()
        return self.path / LIBRARY_REPORT

    def consolidate(
        self,
        trigger: Trigger = "manual",
        *,
        on_progress: Callable[[models.Progress], None] | None = None,
    ) -> models.ConsolidationReport:
        """Run the passes now, keep what they find, and write the library's report."""
        from ayextractor.library.consolidation import orchestrator

        report = orchestrator.consolidate(self._heal(), self.settings, trigger, on_progress)
        self._mirror()
        return report

    def next_consolidation(self) -> datetime:
        """When CONSOLIDATOR_SCHEDULE next asks for one."""
        from ayextractor.library.consolidation import orchestrator

        return orchestrator.next_due(self.path, self.settings)

    def rebuild(self, target: str | None = None) -> models.RebuildResult:
        """Make the index again from the files, and bring the back ends up to date.

        `target` is one more graph store to fill, such as `neo4j://localhost:7687`.
        """
        from ayextractor.library.rebuilding import rebuild

        result = rebuild(existing_library(self.path), self.settings, target)
        self.problems = result.problems
        return result

    def _batch_folder(self, given: FilePath | None) -> Path:
        if given is None and self.settings.batch_scan_enabled:
            given = self.settings.batch_scan_root
        if given is None:
            raise ConfigurationError(
                "no folder is given", fix="name one, or set BATCH_SCAN_ENABLED and BATCH_SCAN_ROOT"
            )
        return Path(given).expanduser()

    def _mirror(self) -> None:
        from ayextractor.library.stores.sync import mirror_library

        for problem in run_blocking(mirror_library(self.path, self.settings)):
            log.warning("%s", problem)

    def _heal(self) -> Path:
        self.problems = index.heal(existing_library(self.path))
        return self.path
