"""`entity`: what the library says of something, and merging, splitting and classifying it."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ayextractor.cli.options import Command, Common, emit
from ayextractor.cli.quotes import quoted, show_contradictions
from ayextractor.cli.terminal import heading, indented, out, plain
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.core.models.graph import Edge
    from ayextractor.library.consolidation.dossier import Dossier

Name = Annotated[str, typer.Argument(metavar="NAME", help="Any of its names, or its id.")]


def show(
    common: Common,
    name: Name,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most relations and quotes; 0 is all.")
    ] = 40,
) -> None:
    """Show all that the library says of something, with quotes. `entity NAME` is short for it."""
    for number, dossier in enumerate(common.library.entities(name)):
        if common.as_json:
            emit(dossier)
        else:
            out.line(2 * bool(number))
            _show_dossier(common.labelled(dossier), limit or None)


def merge(common: Common, names: Annotated[list[str], typer.Argument(metavar="NAME")]) -> None:
    """Record that several entities are one. One name alone merges its namesakes."""
    known_as = common.library.entities(names[0])[0].entity.canonical_name
    common.library.merge(*names)
    _show_outcome(common, known_as)


def split(
    common: Common,
    name: Name,
    document: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A document that means something else by it. Repeatable."),
    ] = None,
) -> None:
    """Record that a name, or some documents' use of it, is an entity of its own."""
    entity = common.library.entities(name)[0].entity
    common.library.split(name, document or ())
    _show_outcome(common, entity.canonical_name if name == entity.id else name)


def classify(
    common: Common,
    name: Name,
    topic: Annotated[str, typer.Argument(metavar="TOPIC", help="Such as 'Transport > Ferries'.")],
) -> None:
    """Put an entity under a topic of your own, from the next report or consolidation on."""
    common.library.classify(name, topic)
    _show_outcome(common, name)


def _show_outcome(common: Common, name: str) -> None:
    for dossier in common.library.entities(name):
        if common.as_json:
            emit(dossier.entity)
        else:
            _show_title(dossier)
            files = sorted(s.filename for s in common.labelled(dossier.entity).source_documents)
            indented(plain(f"in {', '.join(files)}"))


def _show_title(dossier: "Dossier") -> None:
    entity = dossier.entity
    documents = counted(len(entity.source_documents), "document")
    if entity.corroboration < len(entity.source_documents):
        documents += f" ({counted(entity.corroboration, 'independent source')})"
    facts = f"  {entity.entity_type}, {documents}, {entity.id}"
    out.print(Text.assemble(plain(entity.canonical_name, "bold"), plain(facts, "dim")))
    if entity.aliases:
        indented(plain(f"also {', '.join(entity.aliases)}"))


def _show_dossier(dossier: "Dossier", limit: int | None) -> None:
    _show_title(dossier)
    if dossier.entity.taxonomy_path:
        indented(plain(f"topic: {dossier.entity.taxonomy_path}"))
    show_contradictions(dossier.contradictions, unchecked=dossier.unchecked)
    if dossier.relations:
        heading(f"Relations ({len(dossier.relations):,})")
    for edge in dossier.relations[:limit]:
        indented(Text.assemble(plain(edge.statement), plain(_caveats(edge), "dim")))
    quotes = list({(c.document_id, c.claim.evidence.start): c for c in dossier.claims}.values())
    for (_, filename), own in groupby(quotes[:limit], lambda c: (c.document_id, c.filename)):
        heading(filename)
        for cited in own:
            indented(quoted(cited.citation, with_file=False))
    if limit and max(len(quotes), len(dossier.relations)) > limit:
        out.print(f"\nThere are {counted(len(quotes), 'quote')}; --limit 0 shows everything.")


def _caveats(edge: "Edge") -> str:
    caveats = (
        edge.temporal_scope and edge.temporal_scope.raw_expression,
        edge.modality != "asserted" and edge.modality,
        edge.corroboration > 1 and f"{edge.corroboration} sources",
        edge.inferred and "inferred",
        edge.contradiction_ids and "disputed",
        edge.stale and "stale",
    )
    return f"  {', '.join(caveat for caveat in caveats if caveat)}".rstrip()


COMMANDS: dict[str, Command] = {"show": show, "merge": merge, "split": split, "classify": classify}
