"""`chat`: a conversation in the terminal."""

from typing import Annotated

import typer

from ayextractor.cli.answers import show_answer
from ayextractor.cli.options import FAILED, Common, OnlyDocuments, OnlyTags, worst
from ayextractor.cli.stepping import attend, session
from ayextractor.cli.terminal import complain, read_line, remark
from ayextractor.core.errors import AyExtractorError, ConfigurationError

CORRECTION = "="
HINT = "Each answer is headed by the question as it was taken; =QUESTION corrects it. Ctrl-D ends."


def chat(
    common: Common,
    id: Annotated[
        str | None, typer.Argument(metavar="ID", help="A conversation to continue or start.")
    ] = None,
    document: OnlyDocuments = None,
    tag: OnlyTags = None,
    listing: Annotated[bool, typer.Option("--list", help="List the conversations.")] = False,
    rename: Annotated[str | None, typer.Option(metavar="TITLE", help="Only rename it.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Only delete it.")] = False,
) -> int:
    """Ask questions that know the earlier ones, one a line."""
    from ayextractor.api import Conversations

    statuses = []
    with session(common, "") as terminal:
        kept = Conversations(terminal.debugger)
        if listing:
            for each in kept.all():
                common.show(each, f"{each.id}  {each.updated_at.astimezone():%F %R}  {each.title}")
            return 0
        if delete or rename is not None:
            if id is None:
                raise ConfigurationError("no conversation is named", fix="--list shows their ids")
            kept.delete(id) if delete else kept.rename(id, rename or "")
            return 0
        conversation = kept.open(id, documents=document or (), tags=tag or ())
        for result in filter(None, map(kept.result, [] if common.as_json else conversation.turns)):
            show_answer(result)
        remark(f"Conversation {conversation.id}. {HINT}", "dim")
        try:
            while (line := read_line("" if common.as_json else "\n> ")) is not None:
                terminal.title = question = line.removeprefix(CORRECTION)
                try:
                    if question:
                        corrects = None if question == line else -1
                        run = kept.start(conversation.id, question, corrects=corrects)
                        statuses.append(attend(run, terminal))
                except AyExtractorError as error:
                    complain(str(error), traceback=common.debug)
                    statuses.append(FAILED)
        finally:
            if id is None and not kept.get(conversation.id).turns:
                kept.delete(conversation.id)
    return worst(statuses)
