"""Filling review tables in the background, one thread for each."""

import logging
import threading
from dataclasses import dataclass, field

from ayextractor.api.tables import Tables
from ayextractor.core.errors import AyExtractorError
from ayextractor.review.store import StoredTable

log = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


@dataclass
class TableJob:
    is_running: bool
    missing: list[str] = field(default_factory=list)


class TableJobs:
    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._jobs: dict[str, TableJob] = {}
        self._starting = threading.Lock()

    def of(self, table: StoredTable) -> TableJob:
        return self._jobs.get(table.id) or TableJob(is_running=False)

    def start(self, tables: Tables, table: StoredTable) -> None:
        with self._starting:
            if not self.of(table).is_running:
                job = self._jobs[table.id] = TableJob(is_running=True)
                threading.Thread(target=self._fill, args=[tables, table, job], daemon=True).start()

    def stop(self, table: StoredTable) -> None:
        self._jobs.pop(table.id, None)

    def _fill(self, tables: Tables, table: StoredTable, job: TableJob) -> None:
        def check(_: object) -> None:
            if self.of(table) is not job or self._closing.is_set():
                raise _Stopped

        try:
            job.missing = tables.fill(table, check).missing
        except _Stopped:
            pass
        except AyExtractorError as error:
            job.missing = [str(error)]
        except Exception as error:
            log.exception("A table could not be filled")
            job.missing = [f"unexpected {type(error).__name__}; the log has the traceback"]
        finally:
            job.is_running = False
