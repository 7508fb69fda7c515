"""One SQLite file as a vector store. A query is exact, and reads the vectors in blocks."""

import json
from pathlib import Path

import numpy as np

from ayextractor.library.database import AMONG, Database, number, side_file
from ayextractor.library.stores.adapters.vectors import (
    ClientVectorStore,
    Neighbour,
    Options,
    Record,
)
from ayextractor.library.stores.connection import SqliteConnection

SCAN_ROWS = 4096
SCHEMA = (
    "CREATE TABLE IF NOT EXISTS collections (name TEXT PRIMARY KEY, dimensions INTEGER)",
    "CREATE TABLE IF NOT EXISTS records (collection TEXT, id TEXT, document_id TEXT, vector BLOB,"
    " content TEXT, metadata TEXT, PRIMARY KEY (collection, id))",
    "CREATE INDEX IF NOT EXISTS records_by_document ON records (collection, document_id)",
)
HAS_VALUE = f"EXISTS (SELECT 1 FROM json_each(metadata) WHERE key = ? AND value {AMONG})"


class SqliteVectorStore(ClientVectorStore[Database]):
    provider_name = "sqlite"

    def __init__(self, path: Path) -> None:
        super().__init__(SqliteConnection(lambda: side_file(path, SCHEMA, write=True)))

    def _dimensions(self, client: Database, name: str) -> int:
        return int(number(client, "SELECT max(dimensions) FROM collections WHERE name = ?", name))

    def _create(self, client: Database, name: str, dimensions: int) -> None:
        client.execute("INSERT OR IGNORE INTO collections VALUES (?, ?)", (name, dimensions))

    def _drop(self, client: Database, name: str) -> None:
        client.execute("DELETE FROM records WHERE collection = ?", (name,))
        client.execute("DELETE FROM collections WHERE name = ?", (name,))

    def _write(self, client: Database, name: str, records: list[Record]) -> None:
        for key, vector, text, data in records:
            stored = np.array(vector, "<f4").tobytes(), text, json.dumps(data)
            row = name, key, data.get("document_id"), *stored
            client.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)", row)

    def _nearest(
        self, client: Database, name: str, vector: list[float], limit: int, options: Options
    ) -> list[Neighbour]:
        query, values = "SELECT id, vector FROM records WHERE collection = ?", [name]
        for field, wanted in options.items():
            query += f" AND document_id {AMONG}" if field == "document_id" else f" AND {HAS_VALUE}"
            values += [field] * (field != "document_id") + [json.dumps(wanted)]
        rows, asked = client.execute(query, values), np.array(vector, "<f4")
        best: list[tuple[float, str]] = []
        while block := rows.fetchmany(SCAN_ROWS):
            keys, vectors = zip(*block, strict=True)
            cosines = np.frombuffer(b"".join(vectors), "<f4").reshape(len(keys), -1) @ asked
            best = sorted([*best, *zip((-cosines).tolist(), keys, strict=True)])[:limit]
        query = "SELECT content, metadata FROM records WHERE collection = ? AND id = ?"
        return [
            Neighbour(key, content, -negated, json.loads(metadata))
            for negated, key in best
            for content, metadata in client.execute(query, (name, key))
        ]

    def _delete(self, client: Database, name: str, ids: list[str]) -> None:
        query = f"DELETE FROM records WHERE collection = ? AND id {AMONG}"
        client.execute(query, (name, json.dumps(ids)))

    def _delete_document(self, client: Database, name: str, document_id: str) -> None:
        query = "DELETE FROM records WHERE collection = ? AND document_id = ?"
        client.execute(query, (name, document_id))

    def _count(self, client: Database, name: str) -> int:
        return int(number(client, "SELECT count(*) FROM records WHERE collection = ?", name))
