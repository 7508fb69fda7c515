"""The log file, whose every line says which document, run and step it is about."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import MappingProxyType
from typing import Any

from ayextractor.config.remote_log import RemoteLog
from ayextractor.core.files import make_folder, private

Entry = dict[str, Any]

NOTICE = logging.INFO + 5
"""The level of what a person at the terminal should hear, such as why nothing seems to move."""
ROTATED_FILES = 20
DAY_SECONDS = 86_400
FORWARDED_FIELDS = ("name", "levelno", "levelname", "created")

logging.addLevelName(NOTICE, "NOTICE")
logger = logging.getLogger("ayextractor")
logger.addHandler(logging.NullHandler())

_context: ContextVar[Mapping[str, str]] = ContextVar("log_context", default=MappingProxyType({}))
_opening = threading.Lock()


@contextmanager
def log_context(**fields: str) -> Iterator[None]:
    token = _context.set({**_context.get(), **fields})
    try:
        yield
    finally:
        _context.reset(token)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "timestamp": _timestamp(record),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            "context": dict(_context.get()),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        elif record.exc_text:
            entry["traceback"] = record.exc_text
        return json.dumps(entry)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        context = " ".join(f"{name}={value}" for name, value in _context.get().items())
        return (
            f"{_timestamp(record)} | {record.levelname:<7} | {context} | {super().format(record)}"
        )


class LogFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(
            self.baseFilename, "a", encoding="utf-8", errors="backslashreplace", opener=private
        )

    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written, say on a full disk, must not bury the real error."""


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[[Entry], None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        entry = {name: getattr(record, name) for name in FORWARDED_FIELDS}
        entry |= {"msg": record.getMessage(), "context": dict(_context.get())}
        if record.exc_info:
            entry["exc_text"] = logging.Formatter().formatException(record.exc_info)
        self._send(entry)


def forward_log(send: Callable[[Entry], None], level: int) -> None:
    """Make a worker hand its log to the process that writes it, and open none of its own."""
    logger.handlers = [_Forwarder(send)]
    logger.propagate = False
    logger.setLevel(level)


def log_forwarded(entry: Entry) -> None:
    with log_context(**entry.pop("context")):
        logger.handle(logging.makeLogRecord(entry))


def open_log(
    path: Path, *, level: str, as_json: bool, max_bytes: int, days: int, url: str | None = None
) -> None:
    """Send the program's log to a file and to any server, in place of those of an earlier call."""
    if any(isinstance(handler, _Forwarder) for handler in logger.handlers):
        return
    with _opening:
        _open_file(path, level, as_json, max_bytes, days)
        _open_remote(url, level)


def _open_remote(url: str | None, level: str) -> None:
    remote = next((h for h in logger.handlers if isinstance(h, RemoteLog)), None)
    if remote and remote.url != url:
        logger.removeHandler(remote)
        remote.close()
        remote = None
    if url:
        remote = remote or RemoteLog(url, NOTICE)
        remote.setFormatter(JsonFormatter())
        remote.setLevel(level)
        logger.addHandler(remote)


def _open_file(path: Path, level: str, as_json: bool, max_bytes: int, days: int) -> None:
    old = [handler for handler in logger.handlers if isinstance(handler, LogFile)]
    with suppress(OSError):
        make_folder(path.parent)
        _drop_expired(path, days)
    handler = LogFile(
        path,
        maxBytes=max_bytes,
        backupCount=ROTATED_FILES,
        delay=True,
    )
    handler.setFormatter(JsonFormatter() if as_json else TextFormatter())
    handler.setLevel(level)
    # In one step, as other threads may be logging.
    logger.handlers = [*(other for other in logger.handlers if other not in old), handler]
    logger.setLevel(min(handler.level, logging.INFO))
    for replaced in old:
        with suppress(OSError):
            replaced.close()


def _drop_expired(path: Path, days: int) -> None:
    for number in range(1, ROTATED_FILES + 1):
        rotated = path.with_name(f"{path.name}.{number}")
        if rotated.exists() and rotated.stat().st_mtime < time.time() - days * DAY_SECONDS:
            rotated.unlink()


def _timestamp(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
