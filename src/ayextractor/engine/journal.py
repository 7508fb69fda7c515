"""A run's append-only record: one JSON event a line."""

import json
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ayextractor.core.errors import StorageError
from ayextractor.core.files import make_folder, private, writing
from ayextractor.core.format_version import FORMAT_VERSION, check_format

Event = dict[str, Any]


def read_events(path: Path) -> list[Event]:
    """Read a journal. A last line that a crash cut short counts as never written."""
    if not path.exists():
        return []
    events = []
    for number, line in enumerate(path.read_bytes().split(b"\n")[:-1], start=1):
        try:
            events.append(json.loads(line))
        except ValueError as error:
            raise StorageError(
                f"line {number} of {path} is damaged", fix="analyse again with --force"
            ) from error
    check_format(format_of(events) or FORMAT_VERSION, path)
    return events


def format_of(events: Iterable[Event]) -> int | None:
    """The first event that is written in each format says which that is."""
    return max((e["format_version"] for e in events if "format_version" in e), default=None)


def salvage_events(path: Path) -> list[Event]:
    """The lines that can still be read, for deleting what they name."""
    events = []
    for line in path.read_bytes().split(b"\n") if path.exists() else ():
        with suppress(ValueError):
            events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict) and "event" in event]


class Journal:
    """The writer of one journal. The caller makes sure that no other process writes to it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.events = read_events(path)
        self._format = format_of(self.events)
        self._lock = threading.Lock()
        self._size = path.read_bytes().rfind(b"\n") + 1 if path.exists() else 0

    def append(self, event: str, /, **fields: Any) -> None:
        """Return once the event is on disk."""
        with self._lock, writing(self.path):
            entry = {"event": event, "seq": len(self.events), "at": _now(), **fields}
            if self._format != FORMAT_VERSION:
                entry["format_version"] = FORMAT_VERSION
                make_folder(self.path.parent)
            line = json.dumps(entry, separators=(",", ":")).encode() + b"\n"
            with open(self.path, "ab", opener=private) as file:
                if file.tell() != self._size:
                    file.truncate(self._size)  # the stump of a write that did not finish
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
            self._size += len(line)
            self._format = FORMAT_VERSION
            self.events.append(entry)


def _now() -> str:
    return datetime.now(UTC).isoformat()
