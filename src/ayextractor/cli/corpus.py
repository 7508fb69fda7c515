"""`report`, `export`, `consolidate` and `rebuild-graph-db`: the corpus graph as a whole."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ayextractor.cli.options import DEGRADED, Common, emit
from ayextractor.cli.progress import progress_of
from ayextractor.cli.quotes import show_contradictions
from ayextractor.cli.terminal import err, out, remark, say, show_link
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.config.corpus import Trigger

CORPUS_WORDS = {"cnodes": "entities", "xedges": "relations", "tnodes": "topics"}
WAKE_SECONDS = 30
"""`time.sleep` does not count the time that a computer is suspended."""


def report(common: Common) -> None:
    """Write report.html for the whole library: its topics, its graph and its contradictions."""
    path = common.library.report()
    common.show({"report_path": str(path)}, lambda _: show_link("Report", path))


def export(
    common: Common,
    to: Annotated[Path, typer.Option(metavar="FILE", help="The file to write; for csv, a folder.")],
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="json, graphml, gexf, cypher or csv. By default, FILE's ending."
        ),
    ] = None,
    hide_pruned: Annotated[
        bool, typer.Option("--hide-pruned", help="Leave out old facts that have one source.")
    ] = False,
) -> None:
    """Write the corpus graph to a file."""
    path = common.library.export(to, format, hide_pruned=hide_pruned)
    common.show({"path": str(path)}, lambda _: show_link("Wrote", path))


def consolidate(
    common: Common,
    watch: Annotated[
        bool, typer.Option("--watch", help="Stay, and run whenever CONSOLIDATOR_SCHEDULE says.")
    ] = False,
) -> None:
    """Find the library's topics, inferred relations, stale facts and contradictions."""
    if not watch:
        _consolidate("manual", common)
    while watch:
        due = common.library.next_consolidation()
        err.print(f"The next consolidation is at {due.astimezone():%Y-%m-%d %H:%M}.")
        while (left := (due - datetime.now(UTC)).total_seconds()) > 0:
            time.sleep(min(left, WAKE_SECONDS))
        _consolidate("scheduled", common)


def rebuild_graph_db(
    common: Common,
    source: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The library, as with --output.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="URI",
            help="Also fill this graph store: neo4j://HOST, ArangoDB's http://HOST:PORT or sqlite:///FILE.",
        ),
    ] = None,
) -> int:
    """Make the library's index again from its files, and bring its back ends up to date."""
    common.output = source or common.output
    result = common.library.rebuild(target)
    if common.as_json:
        emit(result)
    else:
        entities = counted(result.entities, "entity", "entities")
        held = f"{counted(result.claims, 'claim')} and {entities}"
        out.print(f"Indexed {counted(result.documents, 'document')}, with {held}.")
        if result.reembedded:
            out.print(f"Embedded {counted(result.reembedded, 'document')} again.")
        for store in result.stores:
            out.print(f"The {store} is up to date.")
        for problem in result.missing:
            remark(f"Missing: {problem}", "yellow")
    return DEGRADED if result.problems or result.missing else 0


def _consolidate(trigger: "Trigger", common: Common) -> None:
    from ayextractor.library.layout import LIBRARY_REPORT

    with progress_of("Consolidating") as on_progress:
        report = common.library.consolidate(trigger, on_progress=on_progress)
    if common.as_json:
        emit(report)
        return
    stats = report.corpus_stats
    counts = (
        counted(stats["total_documents"], "document"),
        counted(stats["total_cnodes"], "entity", "entities"),
        counted(stats["total_xedges"], "relation"),
        counted(stats["total_tnodes"], "topic"),
    )
    say(", ".join(counts), "bold")
    for name, result in report.results.items():
        figures = (f"{_in_words(k)} {n:,}" for k, n in result.details.items() if type(n) is int)
        out.print(f"  {name:<15}{', '.join(figures)}", soft_wrap=True)
    show_contradictions(common.labelled(report.contradictions), unchecked=report.unchecked)
    out.print()
    show_link("Report", common.output / LIBRARY_REPORT)


def _in_words(key: str) -> str:
    return " ".join(CORPUS_WORDS.get(word, word) for word in key.split("_"))
