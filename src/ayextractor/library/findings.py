"""What the last consolidation found, kept for as long as the documents that it rests on."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Protocol, TypeVar

from pydantic import BaseModel

from ayextractor.library.database import Database, column

TopicLevel = Literal["domain", "subdomain", "concept"]
Kind = TypeVar("Kind", bound=BaseModel)


class StoredFinding(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def concerns(self) -> set[str]:
        """The ids of the entities that it is about and of the documents that it rests on."""

    def model_dump_json(self) -> str: ...


class TNode(BaseModel):
    """A topic. Its parent, children and entities are given by id."""

    id: str
    canonical_name: str
    path: str
    level: TopicLevel
    parent: str | None
    children: list[str] = []
    classified_cnodes: list[str] = []
    created_by: Literal["manual", "consolidator_clustering"]
    created_at: datetime
    named_by: list[str] = []
    """The documents from which its name comes."""

    @property
    def concerns(self) -> set[str]:
        return {*self.classified_cnodes, *self.named_by}


def replace(
    db: Database,
    kinds: Iterable[type[BaseModel]],
    found: Iterable[StoredFinding],
    read_from: Database,
) -> None:
    """Replace all findings of some kinds with those made on a copy of the index.

    What rests on a document that has changed since is dropped.
    """
    for kind in kinds:
        query = "SELECT finding_id FROM findings WHERE kind = ?"
        db.execute(f"DELETE FROM concerns WHERE finding_id IN ({query})", (kind.__name__,))
        db.execute("DELETE FROM findings WHERE kind = ?", (kind.__name__,))
    for finding in found:
        row = finding.id, type(finding).__name__, finding.model_dump_json()
        db.execute("INSERT OR REPLACE INTO findings VALUES (?, ?, ?)", row)
        rows = ((subject, finding.id) for subject in finding.concerns)
        db.executemany("INSERT OR IGNORE INTO concerns VALUES (?, ?)", rows)
    query = "SELECT document_id, run_id FROM documents"
    for document_id, _ in set(read_from.execute(query)).difference(db.execute(query)):
        forget(db, document_id)


def erase(db: Database) -> None:
    for table in ("findings", "concerns", "scores"):
        db.execute(f"DELETE FROM {table}")


def every(db: Database, kind: type[Kind]) -> list[Kind]:
    query = "SELECT data FROM findings WHERE kind = ? ORDER BY finding_id"
    return [kind.model_validate_json(data) for data in column(db, query, kind.__name__)]


def about(db: Database, subject: str, kind: type[Kind]) -> list[Kind]:
    query = (
        "SELECT data FROM concerns JOIN findings USING (finding_id)"
        " WHERE subject = ? AND kind = ? ORDER BY finding_id"
    )
    return [kind.model_validate_json(data) for data in column(db, query, subject, kind.__name__)]


def domains(db: Database) -> list[TNode]:
    """The topics at the top, the largest first."""
    query = "SELECT data FROM findings WHERE kind = ? AND json_extract(data, '$.parent') IS NULL"
    topics = map(TNode.model_validate_json, column(db, query, TNode.__name__))
    return sorted(topics, key=lambda t: (-len(t.children), -len(t.classified_cnodes), t.path))


def ids(db: Database, kind: type[BaseModel]) -> list[str]:
    return column(db, "SELECT finding_id FROM findings WHERE kind = ?", kind.__name__)


def forget(db: Database, subject: str) -> None:
    query = "SELECT finding_id FROM concerns WHERE subject = ?"
    db.execute(f"DELETE FROM findings WHERE finding_id IN ({query})", (subject,))
    db.execute("DELETE FROM concerns WHERE subject = ?", (subject,))
