"""The corpus graph as some of the library's documents alone would make it."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.database import Database, column
from ayextractor.library.layout import DocumentFolder, RunFolder


@dataclass
class ContextScope:
    root: Path
    settings: Settings
    db: Database
    _records: dict[str, DocumentRecord | None] = field(default_factory=dict)

    def shows(self, document_id: str) -> bool:
        if document_id not in self._records:
            self._records[document_id] = index.record_of(self.db, document_id)
        return self._records[document_id] is not None

    def record(self, document_id: str) -> DocumentRecord:
        if not self.shows(document_id) or (record := self._records[document_id]) is None:
            raise KeyError(document_id)
        return record

    def run(self, document_id: str) -> RunFolder:
        return DocumentFolder(self.root, document_id).run(self.record(document_id).run_id)

    def present(self, entities: Iterable[str]) -> list[str]:
        """Those of these entities that a document in scope speaks of."""
        query = "SELECT 1 FROM senses JOIN members USING (sense_id) WHERE entity_id = ? LIMIT 1"
        return [entity for entity in entities if column(self.db, query, entity)]


@contextmanager
def scoped(
    root: Path, settings: Settings, only: Collection[str] | None, exclude: Collection[str]
) -> Iterator[ContextScope]:
    """Temporary views hide the other documents from every query on this connection."""
    with index.opened(root) as db:
        if only is not None or exclude:
            listed = list(exclude) if only is None else [d for d in only if d not in exclude]
            db.execute("CREATE TEMP TABLE listed (document_id TEXT PRIMARY KEY)")
            fill = "INSERT OR IGNORE INTO listed SELECT value FROM json_each(?)"
            db.execute(fill, (json.dumps(listed),))
            test = "NOT IN" if only is None else "IN"
            for table in ("documents", "members"):
                db.execute(
                    f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table}"
                    f" WHERE +document_id {test} listed"
                )
        yield ContextScope(root, settings, db)
