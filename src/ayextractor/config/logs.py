"""The log file, whose every line says which document, run and step it is about."""

import json
import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import MappingProxyType

NOTICE = logging.INFO + 5
"""The level of what a person at the terminal should hear, such as why nothing seems to move."""
ROTATED_FILES = 20
DAY_SECONDS = 86_400

logging.addLevelName(NOTICE, "NOTICE")
logger = logging.getLogger("ayextractor")
logger.addHandler(logging.NullHandler())

_context: ContextVar[Mapping[str, str]] = ContextVar("log_context", default=MappingProxyType({}))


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
        return json.dumps(entry)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        context = " ".join(f"{name}={value}" for name, value in _context.get().items())
        return (
            f"{_timestamp(record)} | {record.levelname:<7} | {context} | {super().format(record)}"
        )


class LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written, say on a full disk, must not bury the real error."""


def open_log(path: Path, *, level: str, as_json: bool, max_bytes: int, days: int) -> None:
    """Send the program's log to a file, in place of any that an earlier call opened."""
    for old in [handler for handler in logger.handlers if isinstance(handler, LogFile)]:
        logger.removeHandler(old)
        with suppress(OSError):
            old.close()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        _drop_expired(path, days)
    handler = LogFile(
        path,
        maxBytes=max_bytes,
        backupCount=ROTATED_FILES,
        encoding="utf-8",
        errors="backslashreplace",
        delay=True,
    )
    handler.setFormatter(JsonFormatter() if as_json else TextFormatter())
    handler.setLevel(level)
    logger.addHandler(handler)
    logger.setLevel(min(handler.level, logging.INFO))


def _drop_expired(path: Path, days: int) -> None:
    for number in range(1, ROTATED_FILES + 1):
        rotated = path.with_name(f"{path.name}.{number}")
        if rotated.exists() and rotated.stat().st_mtime < time.time() - days * DAY_SECONDS:
            rotated.unlink()


def _timestamp(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
