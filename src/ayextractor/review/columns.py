"""A table's columns, from a list of questions as a person types it."""

import re
from collections.abc import Iterable
from importlib.resources import files

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models.base import Frozen

MAX_COLUMNS, MAX_CHARACTERS = 100, 2000
COLUMN_SETS = ("contracts", "papers", "minutes")

_NUMBERING = re.compile(
    r"^(?:[-*•–]\s|\(?(?:Q|Question )?\d{1,3}(?:[.):]\s|\)|\t|[,;](?=\D))|\(?[a-z]\)\s)\s*"
)
_AFTER_HEADING = re.compile(r'\t+| \| |(?<=\w)[,;](?="|[A-Z][a-z])')
"""In a CSV file no space follows the comma, as one would in a sentence."""
_NO_QUESTION = re.compile(r"#[^?]*|[^?]*:|questions?|\W*", re.IGNORECASE)
"""A comment, a title, a spreadsheet's header or a rule."""


class ReviewColumn(Frozen):
    heading: str = ""
    question: str

    @property
    def key(self) -> str:
        """Cells are kept under this, so that every table with the question shares them."""
        return " ".join(self.question.casefold().split()).rstrip("? ")


def columns_in(lines: Iterable[str]) -> list[ReviewColumn]:
    """A line is a question, or a heading and a question with `|` or a tab between them."""
    columns = []
    for line in lines:
        readable = _NUMBERING.sub("", line.encode(errors="replace").decode().strip())
        parts = _AFTER_HEADING.split(readable.strip(",; "), maxsplit=1)
        *heading, question = (" ".join(_unquoted(part.strip()).split()) for part in parts)
        if not _NO_QUESTION.fullmatch(question):
            columns.append(
                ReviewColumn(heading="".join(heading), question=_NUMBERING.sub("", question))
            )
    return columns


def column_set(name: str) -> list[ReviewColumn]:
    if name not in COLUMN_SETS:
        raise ConfigurationError(
            f"there is no column set {name!r}", fix=f"choose one of {', '.join(COLUMN_SETS)}"
        )
    return columns_in(
        (files(__package__) / f"column_sets/{name}.txt").read_text("utf-8").split("\n")
    )


def checked(columns: Iterable[str | ReviewColumn]) -> list[ReviewColumn]:
    found = [
        c for each in columns for c in (columns_in([each]) if isinstance(each, str) else [each])
    ]
    if any(re.search("[\0-\x08]", column.question) for column in found):
        raise ConfigurationError(
            "the questions are not plain text", fix="save them as .txt or .csv"
        )
    if not 0 < len(found) <= MAX_COLUMNS:
        raise ConfigurationError(
            f"the table has {len(found):,} questions", fix=f"give 1 to {MAX_COLUMNS}, one a line"
        )
    for number, column in enumerate(found, 1):
        if not column.key or len(column.heading + column.question) > MAX_CHARACTERS:
            raise ConfigurationError(
                f"question {number} has {len(column.question):,} characters",
                fix=f"ask one of 1 to {MAX_CHARACTERS:,}",
            )
    return found


def _unquoted(text: str) -> str:
    """A spreadsheet puts quotation marks around a cell that holds a comma."""
    return text[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', text) else text
