"""Sending the log to a collector over HTTP, without ever holding up the work."""

import logging
import threading
from collections import deque
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx

log = logging.getLogger(__name__)

BACKLOG_LINES = 10_000
LINES_PER_REQUEST = 500
PAUSE_SECONDS = 1.0
TIMEOUT_SECONDS = 3.0


class RemoteLog(logging.Handler):
    """Posts lines in batches. While the collector is down, the newest of them wait."""

    def __init__(self, url: str, complaint_level: int) -> None:
        super().__init__()
        self.url = url
        self._lines: deque[str] = deque(maxlen=BACKLOG_LINES)
        self._closing = threading.Event()
        self._complaint_level = complaint_level
        self._has_complained = False
        self._thread = threading.Thread(target=self._keep_sending, daemon=True)
        self._thread.start()

    def createLock(self) -> None:
        """A deque needs none, and the thread that sends may log while `close` waits for it."""
        self.lock = None

    def handle(self, record: logging.LogRecord) -> bool:
        self._lines.append(self.format(record))
        return True

    def close(self) -> None:
        self._closing.set()
        self._thread.join(TIMEOUT_SECONDS)
        super().close()

    def _keep_sending(self) -> None:
        import httpx

        unsent: list[str] = []
        with httpx.Client(timeout=TIMEOUT_SECONDS) as client:
            is_last = False
            while not is_last:
                is_last = self._closing.wait(PAUSE_SECONDS)
                while (unsent := unsent or self._next_lines()) and self._post(client, unsent):
                    unsent = []

    def _next_lines(self) -> list[str]:
        return [self._lines.popleft() for _ in range(min(len(self._lines), LINES_PER_REQUEST))]

    def _post(self, client: "httpx.Client", lines: list[str]) -> bool:
        """Whether the lines are done with. Those that the collector refuses are dropped."""
        import httpx

        body = "".join(f"{line}\n" for line in lines)
        try:
            reply = client.post(
                self.url, content=body, headers={"Content-Type": "application/x-ndjson"}
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            self._complain(type(error).__name__)  # its text may show the password in the address
            return False
        if not reply.is_success:
            self._complain(f"status {reply.status_code}")
        return not (reply.is_server_error or reply.status_code == httpx.codes.TOO_MANY_REQUESTS)

    def _complain(self, why: str) -> None:
        if not self._has_complained:
            self._has_complained = True
            log.log(
                self._complaint_level,
                "LOG_REMOTE_URL does not take the log (%s); the file has it all",
                why,
            )
