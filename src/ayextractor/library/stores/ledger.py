"""What each back end has been given, so that nothing is sent twice and no deletion is forgotten.

Nothing is lost with this file: whatever it does not list is sent again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ayextractor.library.database import side_file

LEDGER = "library.stores.sqlite"
SCHEMA = (
    "CREATE TABLE IF NOT EXISTS given (key TEXT, store TEXT, version TEXT,"
    " PRIMARY KEY (key, store)) WITHOUT ROWID"
)
UNSURE = ""
"""The version of what a store may hold in part."""


@dataclass(frozen=True)
class Ledger:
    root: Path
    store: str

    def version(self, key: str) -> str | None:
        query = "SELECT version FROM given WHERE key = ? AND store = ?"
        return next((version for (version,) in _rows(self.root, query, key, self.store)), None)

    def versions(self) -> dict[str, str]:
        return dict(_rows(self.root, "SELECT key, version FROM given WHERE store = ?", self.store))

    def note(self, versions: Mapping[str, str]) -> None:
        rows = ((key, self.store, version) for key, version in versions.items())
        with side_file(self.root / LEDGER, [SCHEMA], write=True) as db:
            db.executemany("INSERT OR REPLACE INTO given VALUES (?, ?, ?)", rows)

    def forget(self, keys: Iterable[str]) -> None:
        rows = ((key, self.store) for key in keys)
        with side_file(self.root / LEDGER, [SCHEMA], write=True) as db:
            db.executemany("DELETE FROM given WHERE key = ? AND store = ?", rows)


def holders(root: Path, key: str) -> list[str]:
    return [store for (store,) in _rows(root, "SELECT store FROM given WHERE key = ?", key)]


def _rows(root: Path, query: str, *values: str) -> list[Any]:
    if not (root / LEDGER).exists():
        return []
    with side_file(root / LEDGER, [SCHEMA], write=False) as db:
        return db.execute(query, values).fetchall()
