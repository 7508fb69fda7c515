"""What the commands on a whole library share: opening it, and showing its quotes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rich.padding import Padding
from rich.text import Text

from ayextractor.cli.options import Common
from ayextractor.cli.terminal import out, plain, warn

if TYPE_CHECKING:
    from ayextractor.api import Library
    from ayextractor.core.models import Citation, Contradiction

Result = TypeVar("Result")
Commands = Mapping[str, Callable[..., int | None]]


@contextmanager
def library_of(common: Common) -> Iterator["Library"]:
    from ayextractor.api import Library

    library = Library(common.output, settings=common.settings)
    yield library
    for problem in library.problems:
        warn(f"a document is left out: {problem}")


def for_reading(result: Result, common: Common) -> Result:
    """With documents of equal names told apart."""
    from ayextractor.api.paths import library_at
    from ayextractor.library.labels import told_apart

    return told_apart(result, library_at(common.output))


def heading(words: str) -> None:
    out.print()
    out.print(plain(words, "bold"))


def indented(text: Text, depth: int = 2) -> None:
    out.print(Padding(text, (0, 0, 0, depth), expand=False))


def show_link(label: str, path: Path) -> None:
    link = plain(path, f"link {path.absolute().as_uri()}")
    out.print(Text.assemble((f"{label} ", "bold"), link), soft_wrap=True)


def quoted(citation: "Citation", *, with_file: bool) -> Text:
    place = (
        with_file and citation.filename,
        citation.page and f"p. {citation.page}",
        citation.section,
    )
    return Text.assemble(
        plain(f"“{' '.join(citation.quote.split())}”"),
        plain(f"  {', '.join(part for part in place if part)}".rstrip(), "dim"),
    )


def show_contradictions(contradictions: Sequence["Contradiction"], *, unchecked: bool) -> None:
    if contradictions:
        heading(f"Contradictions ({len(contradictions):,})")
    for contradiction in contradictions:
        indented(plain(f"{contradiction.subject} ({contradiction.kind})", "yellow"))
        for side in contradiction.sides:
            indented(quoted(side, with_file=True), 4)
        if contradiction.superseded:
            earlier, later = (side.filename for side in contradiction.sides)
            indented(plain(f"{later} is later, and supersedes {earlier} here.", "dim"), 4)
    if unchecked:
        indented(plain("Not fully checked for contradictions; `consolidate` does that.", "dim"))
