"""The two streams of the terminal. A document's text is never read as markup or control codes."""

import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ayextractor.config.logs import NOTICE

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def plain(words: object, style: str = "") -> Text:
    return Text(CONTROL.sub(" ", str(words)), style=style)


def say(words: object, style: str = "") -> None:
    """One line, which the terminal wraps, so that a path or an id can be copied whole."""
    out.print(plain(words, style), soft_wrap=True)


def remark(words: object, style: str = "") -> None:
    """`say`, on standard error."""
    err.print(plain(words, style), soft_wrap=True)


def heading(words: str) -> None:
    out.print(plain(f"\n{words}", "bold"))


def indented(text: Text, depth: int = 2) -> None:
    out.print(Padding(text, (0, 0, 0, depth), expand=False))


def show_link(label: str, path: Path) -> None:
    link = plain(path, f"link {path.absolute().as_uri()}")
    out.print(Text.assemble((f"{label} ", "bold"), link), soft_wrap=True)


def read_line(prompt: str) -> str | None:
    """None at the end of the input."""
    try:
        return err.input(plain(prompt)).strip()
    except EOFError:
        err.print()
        return None


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.4f}"


def show_table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """The first column is of ids, which are never broken."""
    table = Table(box=None, pad_edge=False)
    for at, heading in enumerate(headings):
        table.add_column(heading, overflow="fold", no_wrap=not at)
    for row in rows:
        table.add_row(*map(_cell, row))
    out.print(table)


def _cell(value: object) -> Text:
    return Text(f"{value:,}", justify="right") if isinstance(value, int) else plain(value)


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
            remark(self.format(record), "dim")


def show_notices(*, debug: bool) -> None:
    logger = logging.getLogger("ayextractor")
    logger.handlers = [h for h in logger.handlers if not isinstance(h, _Notices)]
    logger.addHandler(_Notices(debug))
