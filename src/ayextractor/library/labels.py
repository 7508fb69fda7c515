"""What documents are called in citations and lists: their file's name, made unique if need be."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord

ID_TIME = len("20250101_120000")
"""A generated id starts with the second in which its document was added."""


def read_labels(root: Path) -> dict[str, str]:
    with index.opened(root) as db:
        return labels_of(index.records(db))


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
