"""The corpus graph as some of the library's documents alone would make it."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.library import index
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import MEMBERS
from ayextractor.library.database import Database, column
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.run_reader import RunReader


class CorpusScope(Corpus):
    settings: Settings

    def __init__(self, root: Path, db: Database, settings: Settings) -> None:
        super().__init__(db, settings)
        self._root = root

    def shows(self, document_id: str) -> bool:
        return bool(column(self.db, "SELECT 1 FROM documents WHERE document_id = ?", document_id))

    def reader(self, document_id: str) -> RunReader:
        document = DocumentFolder(self._root, document_id)
        return RunReader(document.run(self.record(document_id).run_id))

    def present(self, entities: Iterable[str]) -> list[str]:
        """Those of these entities that a document in scope speaks of."""
        query = f"SELECT 1 FROM {MEMBERS} WHERE entity_id = ? LIMIT 1"
        return [entity for entity in entities if column(self.db, query, entity)]


@contextmanager
def scoped(
    root: Path, settings: Settings, only: Collection[str] | None, exclude: Collection[str]
) -> Iterator[CorpusScope]:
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
        yield CorpusScope(root, db, settings)
