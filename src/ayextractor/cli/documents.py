"""`docs`: listing, showing, tagging, removing and restoring a library's documents."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from ayextractor.cli.options import DEGRADED, FAILED, Command, Common, worst
from ayextractor.cli.terminal import (
    complain,
    heading,
    indented,
    out,
    plain,
    say,
    show_link,
    show_table,
    warn,
)
from ayextractor.core.errors import AyExtractorError, ConfigurationError
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import DocumentDetails, DocumentRecord, Removal

NAMING = "A document's id, or the name or path of its file."
Name = Annotated[str, typer.Argument(metavar="ID", help=NAMING)]


def list_documents(
    common: Common,
    tag: Annotated[str | None, typer.Option(metavar="TAG", help="Only those with it.")] = None,
) -> None:
    """List the library's documents."""
    documents = common.library.documents(tag)
    if common.as_json:
        common.emit(*documents)
    elif documents:
        show_table(("Document", "File", "Claims", "Tags"), map(_row, common.labelled(documents)))
    elif tag:
        say(f"{common.output} has no documents tagged {tag}.")
    else:
        say(f"{common.output} has no documents; `ayextractor batch DIR` adds some.")


def _row(record: "DocumentRecord") -> tuple[object, ...]:
    name = record.filename + " (degraded)" * record.degraded
    return record.document_id, name, record.claim_count, ", ".join(record.tags)


def show(common: Common, name: Name) -> None:
    """Show a document: its summary, its themes, its copies and where its files are."""
    common.show(common.library.document(name), _show_details)


def tag(
    common: Common,
    name: Name,
    tags: Annotated[list[str], typer.Argument(metavar="TAG")],
    drop: Annotated[bool, typer.Option("--remove", help="Take the tags off instead.")] = False,
) -> None:
    """Tag a document. Its tags stay through edits and rebuilds."""
    common.library.tag(name, add=() if drop else tags, drop=tags if drop else ())
    document = common.library.document(name)
    common.show(
        document.model_dump(include={"document_id", "filename", "tags"}),
        f"{document.filename}: {', '.join(document.tags) or 'no tags'}",
    )


def remove(
    common: Common,
    names: Annotated[list[str], typer.Argument(metavar="ID", help=NAMING)],
    purge: Annotated[
        bool, typer.Option("--purge", help="Also erase its words, and the questions that cite it.")
    ] = False,
) -> int:
    """Take documents out of the library. Your own files stay as they are."""
    status = 0
    for name in names:
        try:
            removal = common.library.remove(name, purge=purge)
        except AyExtractorError as error:
            complain(str(error), traceback=common.debug)
            status = FAILED
            continue
        common.show(removal, partial(_show_removal, name=name))
        for problem in removal.missing:
            warn(problem)
            status = worst([status, DEGRADED])
    return status


def restore(
    common: Common,
    names: Annotated[list[str] | None, typer.Argument(metavar="ID", help=NAMING)] = None,
    every: Annotated[bool, typer.Option("--all", help="All that batches have set aside.")] = False,
) -> None:
    """Bring back documents that were removed or set aside, from the library's own copy."""
    if bool(names) == every:
        raise ConfigurationError("name the documents to restore, or give --all")
    documents = common.library.restore(*names or ())
    for document in documents:
        common.show(document, f"Restored {document.filename} ({document.document_id}).")
    if not documents:
        warn("no document is set aside")


def _show_removal(removal: "Removal", name: str) -> None:
    if removal.copy_of:
        kept = f"it is a copy of {removal.copy_of}, which stays with its text"
        say(f"Forgot {removal.filename}; {kept}.")
    elif removal.purged:
        own_id = f" ({removal.document_id})" if removal.document_id else ""
        say(f"Erased {removal.filename}{own_id}.")
    else:
        kept = f"`docs remove {removal.document_id or name} --purge` erases its runs too"
        say(f"Removed {removal.filename}; {kept}.")
    fates = {
        "Erased with it, for citing it": removal.runs_erased,
        "Kept with the answer but not the steps, for having read it": removal.runs_stripped,
    }
    for fate, runs in fates.items():
        if runs:
            listed = f"{counted(len(runs), 'saved question')} ({', '.join(runs)})"
            say(f"{fate}: {listed}.")
    if removal.members:
        say(f"With it went {', '.join(removal.members)}.")


def _show_details(document: "DocumentDetails") -> None:
    out.print(plain(document.title, "bold"))
    entities = counted(document.entity_count, "entity", "entities")
    facts = {
        "Document": document.document_id,
        "File": document.path or document.filename,
        "Analysed": f"{document.analyzed_at.astimezone():%Y-%m-%d %H:%M}, run {document.run_id}",
        "Holds": f"{counted(document.claim_count, 'claim')}, {entities}",
        "Tags": ", ".join(document.tags),
        "Copies": "\n".join(document.copies),
        "Near-duplicates": "\n".join(
            f"{other.document_id} ({other.level}, {other.similarity:.0%})"
            for other in document.near_duplicates
        ),
    }
    table = Table(box=None, pad_edge=False, show_header=False)
    table.add_column(style="dim")
    table.add_column(overflow="fold")
    for label, value in facts.items():
        if value:
            table.add_row(label, plain(value))
    out.print(table)
    if document.summary:
        heading("Summary")
        indented(plain(document.summary))
    if document.themes:
        heading("Themes")
    for theme in document.themes:
        indented(plain(f"- {theme.name}"))
    for warning in document.warnings:
        warn(warning)
    out.print()
    show_link("Report", document.report_path)


COMMANDS: dict[str, Command] = {
    "list": list_documents,
    "show": show,
    "tag": tag,
    "remove": remove,
    "restore": restore,
}
