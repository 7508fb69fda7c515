"""Showing what a search found."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from ayextractor.cli.quotes import place_of
from ayextractor.cli.terminal import heading, indented, out, plain
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.core.models.passages import Connection, SearchHit
    from ayextractor.retrieval.models import SearchResponse

EXCERPT_CHARACTERS = 420
LEAD_CHARACTERS = 60
EXPLAINED_HITS, SHOWN_ROWS = 5, 3
MARK = "bold yellow"
SPACE = re.compile(r"\s")


def show_response(
    response: "SearchResponse", *, titled: bool, explain: bool, filtered: bool
) -> None:
    if titled:
        out.rule(plain(response.query, "bold"), align="left")
    if not response.hits:
        out.print(f"No passage matches{' in the documents that pass the filters' * filtered}.")
    numbers = {hit.id: number for number, hit in enumerate(response.hits, 1)}
    for hit in response.hits:
        number, score = f"{numbers[hit.id]:>2}. ", f"  {hit.score:.2f}"
        out.print(Text.assemble(number, plain(place_of(hit), "bold"), (score, "dim")))
        for words in _rows(hit) if hit.rows else [_excerpt(hit)]:
            indented(words, 4)
        for connection in hit.connections:
            indented(plain(_connected(connection, numbers), "cyan"), 4)
        out.print()
    if explain:
        _explain(response)


def _connected(connection: "Connection", numbers: Mapping[str, int]) -> str:
    other = connection.section or connection.filename
    if connection.passage_id in numbers:
        other = f"{numbers[connection.passage_id]} ({other})"
    if connection.name:
        return f"Linked to {other} by “{connection.name}”"
    return f"Goes with {other}, which matches another part of the query"


def _excerpt(hit: "SearchHit") -> Text:
    """The window of the passage with the most distinct highlighted words."""
    title = f"{hit.section}\n"
    start = len(title) if hit.text.startswith(title) else 0
    marks = [mark for mark in hit.highlights if mark[0] >= start]

    def matches(first: int) -> int:
        last = first + EXCERPT_CHARACTERS
        return len({hit.text[a:b].lower() for a, b in marks if first <= a and b <= last})

    latest = max(len(hit.text) - EXCERPT_CHARACTERS, start)
    leads = (min(max(a - LEAD_CHARACTERS, start), latest) for a, _ in marks)
    first = max([start, *leads], key=matches)
    last = _word_end(hit.text, first + EXCERPT_CHARACTERS)
    first = _word_end(hit.text, first) if first > start else first
    while first < last and hit.text[first].isspace():
        first += 1
    text = plain(SPACE.sub(" ", hit.text[first:last]))
    for a, b in marks:
        if b > first:
            text.stylize(MARK, max(a - first, 0), b - first)
    is_cut = bool(hit.text[start:first].strip())
    return Text.assemble("… " * is_cut, text, " …" * (last < len(hit.text)))


def _rows(hit: "SearchHit") -> Iterator[Text]:
    """The table rows with the most highlighted words, in their order."""
    marked = {hit.text[start:end] for start, end in hit.highlights}
    rows = [plain(row) for row in hit.rows.split("\n")]
    counts = [sum(bool(row.highlight_words([word], MARK)) for word in marked) for row in rows]
    shown = sorted(sorted(range(len(rows)), key=lambda at: -counts[at])[:SHOWN_ROWS])
    yield from (rows[at] for at in shown)
    if len(rows) > SHOWN_ROWS:
        yield plain(f"… and {counted(len(rows) - SHOWN_ROWS, 'more row')}", "dim")


def _word_end(text: str, at: int) -> int:
    space = SPACE.search(text, at, at + LEAD_CHARACTERS // 3)
    return space.start() if space else min(at, len(text))


def _explain(response: "SearchResponse") -> None:
    for found in response.backends:
        outcome = found.error or counted(len(found.hits), "passage")
        heading(f"{found.backend}: {outcome}, {found.latency_ms:.1f} ms")
        for rank, hit in enumerate(found.hits[:EXPLAINED_HITS], 1):
            indented(plain(f"{rank}. {hit.original_score:.3f}  {place_of(hit)}"))
    if not response.hits:
        return
    heading("The rank of each hit, from the back ends to the result")
    names = [found.backend for found in response.backends]
    table = Table(box=None)
    for title in (*names, "merged", "reranker", "final"):
        table.add_column(plain(title), justify="right")
    table.add_column("passage", overflow="fold")
    steps = {step.id: step for step in response.merge_log}
    for number, hit in enumerate(response.hits, 1):
        step = steps.get(hit.id)
        ranks: list[object] = [step and step.ranks.get(name) for name in names]
        odds = None if hit.reranker_score is None else f"{hit.reranker_score:+.1f}"
        ranks += [step and step.rank, odds, number]
        table.add_row(*(str(rank or "-") for rank in ranks), plain(place_of(hit)))
    out.print(table)
