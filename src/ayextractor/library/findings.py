"""What the last consolidation found, kept for as long as the documents that it rests on."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from pydantic import BaseModel

from ayextractor.library.database import Database, column

Kind = TypeVar("Kind", bound=BaseModel)


class Finding(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def concerns(self) -> set[str]:
        """The ids of the entities that it is about and of the documents that it rests on."""

    def model_dump_json(self) -> str: ...


def store(db: Database, found: Iterable[Finding]) -> None:
    """Replace all earlier findings."""
    db.execute("DELETE FROM findings")
    db.execute("DELETE FROM concerns")
    for finding in found:
        row = finding.id, type(finding).__name__, finding.model_dump_json()
        db.execute("INSERT OR REPLACE INTO findings VALUES (?, ?, ?)", row)
        rows = ((subject, finding.id) for subject in finding.concerns)
        db.executemany("INSERT OR IGNORE INTO concerns VALUES (?, ?)", rows)


def about(db: Database, subject: str, kind: type[Kind]) -> list[Kind]:
    query = (
        "SELECT data FROM concerns JOIN findings USING (finding_id)"
        " WHERE subject = ? AND kind = ? ORDER BY finding_id"
    )
    return [kind.model_validate_json(data) for data in column(db, query, subject, kind.__name__)]


def ids(db: Database, kind: type[BaseModel]) -> list[str]:
    return column(db, "SELECT finding_id FROM findings WHERE kind = ?", kind.__name__)


def forget(db: Database, subject: str) -> None:
    query = "SELECT finding_id FROM concerns WHERE subject = ?"
    db.execute(f"DELETE FROM findings WHERE finding_id IN ({query})", (subject,))
    db.execute("DELETE FROM concerns WHERE subject = ?", (subject,))
