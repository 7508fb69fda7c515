"""A library's conversations, one file each. An answer is kept only in its run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import make_folder, writing
from ayextractor.core.format_version import FileDamaged, StoredFile
from ayextractor.core.locks import lock_named
from ayextractor.core.models import LLMCallRecord
from ayextractor.library.lookup import NotInLibrary
from ayextractor.library.traces import Traces
from ayextractor.research.erasing import erase_from_questions
from ayextractor.research.folder import ResearchFolder

FOLDER = "library.conversations"
ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class Turn(BaseModel):
    typed: str
    question: str
    """The standalone rewrite."""
    run_id: str | None = None
    """None until the question is rewritten, or if it could not be asked."""
    rewriting_cost_usd: float | None = 0


class Conversation(StoredFile):
    id: str
    name: str = ""
    """The name that the user gave it."""
    updated_at: datetime
    documents: list[str] = []
    tags: list[str] = []
    turns: list[Turn] = []

    @property
    def title(self) -> str:
        return self.name or (self.turns[0].typed if self.turns else "New conversation")


class RewritingCalls(StoredFile):
    """The calls that rewrote a run's question. They hold no text, and outlive a conversation."""

    calls: list[LLMCallRecord]


def rewriting_file(root: Path, run_id: str) -> Path:
    return root / FOLDER / f"calls_{run_id}.json"


def conversation_file(root: Path, id: str) -> Path:
    if not ID.fullmatch(id):
        raise ConfigurationError(
            f"{id[:80]!r} cannot be a conversation's id",
            fix="use up to 64 small letters, digits, hyphens and underscores",
        )
    return root / FOLDER / f"c_{id}.json"


def lock_of(root: Path, id: str) -> FileLock:
    return lock_named(root, f"library.{conversation_file(root, id).stem}")


def read(root: Path, id: str) -> Conversation:
    if not (path := conversation_file(root, id)).is_file():
        raise NotInLibrary(f"there is no conversation {id}", fix="it may have been deleted")
    return Conversation.read(path)


def save(root: Path, conversation: Conversation) -> None:
    with writing(root):
        make_folder(root / FOLDER)
    conversation.write(conversation_file(root, conversation.id))


@contextmanager
def changing(root: Path, id: str) -> Iterator[Conversation]:
    """Other writers wait, and the changes are saved unless the block fails."""
    read(root, id)
    with lock_of(root, id):
        yield (conversation := read(root, id))
        save(root, conversation)


def conversations_in(root: Path) -> list[Conversation]:
    """The latest first. A damaged one is left out, and named by `read`."""
    found = []
    for path in (root / FOLDER).glob("c_*.json"):
        with suppress(FileDamaged):
            found.append(Conversation.read(path))
    return sorted(found, key=lambda each: each.updated_at, reverse=True)


def erase_from_conversations(traces: Traces, cache_root: Path) -> list[str]:
    """Drop the turns whose runs a purge has deleted, and give the further runs that go with them.

    A follow-up may have taken a name from an erased answer, so it goes too.
    """
    root, erased = traces.document.root, []
    for id in (each.id for each in conversations_in(root)):
        with lock_of(root, id):
            conversation, kept, follows = read(root, id), [], False
            runs: list[str] = []
            for turn in conversation.turns:
                if turn.run_id and not ResearchFolder(root, turn.run_id).path.exists():
                    follows = True
                elif follows and turn.question != turn.typed:
                    runs += filter(None, [turn.run_id])
                else:
                    kept.append(turn)
            erased += erase_from_questions(traces, cache_root, runs).deleted if runs else []
            others = [each for each in conversation.documents if each != traces.document.id]
            others = others or conversation.documents  # no limit at all would mean every document
            if follows and not kept:
                conversation_file(root, id).unlink()
            elif follows or others != conversation.documents:
                save(root, conversation.model_copy(update={"turns": kept, "documents": others}))
    return erased
