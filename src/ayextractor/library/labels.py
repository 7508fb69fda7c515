"""What documents are called in citations and lists: their file's name, made unique if need be."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import TypeVar, cast

from pydantic import BaseModel

from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.database import Database, column

Result = TypeVar("Result")
ID_TIME = len("20250101_120000")
"""A generated id starts with the second in which its document was added."""


def read_labels(root: Path) -> dict[str, str]:
    with index.opened(root) as db:
        return labels_of(index.records(db))


def namesake_labels(db: Database) -> dict[str, str]:
    """Of only those documents that share their file's name."""
    named = "FROM facets WHERE kind = 'filename'"
    repeated = f"SELECT value {named} GROUP BY 1 HAVING count(*) > 1"
    query = f"SELECT document_id {named} AND value IN ({repeated})"
    return labels_of(filter(None, (index.record_of(db, key) for key in column(db, query))))


def told_apart(result: Result, root: Path) -> Result:
    """A result for a person to read, with a label wherever it has a document's `filename`."""
    with index.opened(root) as db:
        return labelled(result, namesake_labels(db))


def labelled(part: Result, labels: Mapping[str, str]) -> Result:
    if labels and isinstance(part, list | tuple):
        return cast(Result, [labelled(each, labels) for each in part])
    if not labels or not isinstance(part, BaseModel | dict):
        return part
    fields = {name: labelled(value, labels) for name, value in dict(part).items()}
    if "filename" in fields and fields.get("document_id") in labels:
        fields["filename"] = labels[fields["document_id"]]
    return cast(Result, fields if isinstance(part, dict) else part.model_copy(update=fields))


def labels_of(records: Iterable[DocumentRecord]) -> dict[str, str]:
    """By document id. Equal names gain their folders, as in `2023/minutes.md`, or a number."""
    namesakes = defaultdict(list)
    for record in sorted(records, key=lambda r: (r.document_id[:ID_TIME], r.analyzed_at)):
        namesakes[record.filename].append(record)
    labels: dict[str, str] = {}
    for group in namesakes.values():
        seen: defaultdict[str, int] = defaultdict(int)
        for record, name in zip(group, _with_folders(group), strict=True):
            seen[name] += 1
            labels[record.document_id] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return labels


def _with_folders(group: Sequence[DocumentRecord]) -> list[str]:
    """The names with as few folders as tell their paths apart. An upload has no path."""
    if len(group) == 1:
        return [group[0].filename]
    # PureWindowsPath knows both kinds of slash.
    folders = [PureWindowsPath(record.path or "").parts[1:-1] for record in group]
    depth = 1
    while len({parts[-depth:] for parts in folders}) < len(set(folders)):
        depth += 1
    return ["/".join([*parts[-depth:], group[0].filename]) for parts in folders]
