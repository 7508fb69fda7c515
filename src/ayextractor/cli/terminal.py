"""The two streams of the terminal. A document's text is never read as markup or control codes."""

import logging
import re

from rich.console import Console
from rich.text import Text

from ayextractor.config.logs import NOTICE

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def plain(words: object, style: str = "") -> Text:
    return Text(CONTROL.sub(" ", str(words)), style=style)


def complain(message: str, *, traceback: bool = False) -> None:
    if traceback:
        err.print_exception()
    err.print(Text.assemble(("error: ", "bold red"), plain(message)), soft_wrap=True)


def warn(message: str) -> None:
    err.print(Text.assemble(("warning: ", "yellow"), plain(message)), soft_wrap=True)


class _Notices(logging.Handler):
    """Shows the log's notices, or with `debug` all of it."""

    def __init__(self, debug: bool) -> None:
        super().__init__()
        self._debug = debug

    def emit(self, record: logging.LogRecord) -> None:
        if self._debug or record.levelno == NOTICE:
            err.print(plain(self.format(record), "dim"), soft_wrap=True)


def show_notices(*, debug: bool) -> None:
    logger = logging.getLogger("ayextractor")
    logger.handlers = [h for h in logger.handlers if not isinstance(h, _Notices)]
    logger.addHandler(_Notices(debug))
