"""Quotes, their places and contradictions in the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from ayextractor.cli.terminal import heading, indented, plain

if TYPE_CHECKING:
    from ayextractor.core.models import Citation, Contradiction
    from ayextractor.core.models.passages import SearchHit


def place_of(words: "Citation | SearchHit", *, with_file: bool = True) -> str:
    page = words.page and f"p. {words.page}"
    parts = (with_file and words.filename, page, words.cells or words.section)
    return ", ".join(part for part in parts if part)


def quoted(citation: "Citation", *, with_file: bool = True) -> Text:
    place = f"  {place_of(citation, with_file=with_file)}".rstrip()
    return Text.assemble(plain(f"“{' '.join(citation.quote.split())}”"), plain(place, "dim"))


def show_contradictions(contradictions: Sequence["Contradiction"], *, unchecked: bool) -> None:
    if contradictions:
        heading(f"Contradictions ({len(contradictions):,})")
    for contradiction in contradictions:
        indented(plain(f"{contradiction.subject} ({contradiction.kind})", "yellow"))
        for side in contradiction.sides:
            indented(quoted(side), 4)
        if contradiction.superseded:
            earlier, later = (side.filename for side in contradiction.sides)
            indented(plain(f"{later} is later, and supersedes {earlier} here.", "dim"), 4)
    if unchecked:
        indented(plain("Not fully checked for contradictions; `consolidate` does that.", "dim"))
