"""Asking questions that know the earlier ones."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ayextractor.api.debugging import Debugger, RunHandle
from ayextractor.api.models import AskResult
from ayextractor.config.settings import Settings
from ayextractor.conversations import store
from ayextractor.conversations.rewriting import TURNS_RECALLED, standalone
from ayextractor.conversations.store import Conversation, Turn
from ayextractor.conversations.suggestions import suggestions
from ayextractor.core.errors import AyExtractorError, ConfigurationError
from ayextractor.core.paths import FilePath
from ayextractor.library.filters import documents_chosen, filters_for
from ayextractor.library.layout import DEFAULT_LIBRARY
from ayextractor.library.lookup import existing_library
from ayextractor.models.llm.usage import total_cost
from ayextractor.research.folder import find_research
from ayextractor.research.loop import checked_question, on_one_line, within_limits
from ayextractor.research.outputs import read_result

MAX_NAME_CHARS, GIST_CHARS = 200, 400


class Conversations:
    """A library's conversations. Each turn is an ordinary research run."""

    def __init__(
        self, output: FilePath | Debugger = DEFAULT_LIBRARY, *, settings: Settings | None = None
    ) -> None:
        self.debugger = (
            output if isinstance(output, Debugger) else Debugger(output, settings=settings)
        )
        self.path = self.debugger.path

    def all(self) -> list[Conversation]:
        """Every conversation, the latest first."""
        return store.conversations_in(self.path)

    def get(self, id: str) -> Conversation:
        """With its turns, each of which has `typed`, `question` and `run_id`."""
        return store.read(self.path, id)

    def open(
        self, id: str | None = None, *, documents: Collection[str] = (), tags: Collection[str] = ()
    ) -> Conversation:
        """Get or start the conversation with that id. `documents` and `tags` `limit` it."""
        id = id or secrets.token_hex(4)
        chosen = filters_for(existing_library(self.path), documents, tags)
        with store.lock_of(self.path, id):
            if not store.conversation_file(self.path, id).exists():
                store.save(self.path, Conversation(id=id, updated_at=datetime.now(UTC)))
        if chosen.documents or chosen.tags:
            self.limit(id, documents=documents, tags=tags)
        return self.get(id)

    def limit(
        self, id: str, *, documents: Collection[str] = (), tags: Collection[str] = ()
    ) -> None:
        """Keep later questions to these documents, and to those with all these tags."""
        chosen = filters_for(self.path, documents, tags)
        with store.changing(self.path, id) as conversation:
            conversation.documents, conversation.tags = chosen.documents, chosen.tags

    def rename(self, id: str, name: str) -> None:
        with store.changing(self.path, id) as conversation:
            conversation.name = on_one_line(name)[:MAX_NAME_CHARS]

    def delete(self, id: str) -> None:
        """Delete a conversation. Its runs stay."""
        with store.lock_of(self.path, self.get(id).id):
            store.conversation_file(self.path, id).unlink(missing_ok=True)

    def ask(
        self, id: str, question: str, *, corrects: int | None = None, **options: Any
    ) -> AskResult:
        """Ask the next turn. The result's `question` is this one, rewritten to stand alone.

        With `corrects`, the index of a turn, it is asked as it stands and takes that turn's place.
        The other options are those of `Debugger.ask`.
        """
        result = self.start(id, question, corrects=corrects, **options).result()
        assert isinstance(result, AskResult)
        return result

    def start(
        self, id: str, question: str, *, corrects: int | None = None, **options: Any
    ) -> RunHandle:
        """`ask`, which returns once the run has begun."""
        typed = checked_question(question)
        with store.changing(self.path, id) as conversation:
            turns, limits = conversation.turns, (conversation.documents, conversation.tags)
            chosen = documents_chosen(self.path, filters_for(self.path, *limits))
            conversation.updated_at = datetime.now(UTC)
            if corrects is None:
                earlier = self._as_context(turns)
                turns.append(turn := Turn(typed=typed, question=typed))
                store.save(self.path, conversation)  # so that a failure does not lose the question
                settings = within_limits(self.debugger.settings, options.get("budget"), None)
                turn.question, calls = standalone(typed, earlier, self.path, settings, chosen)
                turn.rewriting_cost_usd = total_cost(calls)
            elif -len(turns) <= corrects < len(turns):
                turn = turns[corrects]
                turn.question, calls = typed, []
            else:
                raise ConfigurationError(f"conversation {id} has no such turn to correct")
            run = self.debugger.ask(turn.question, documents=limits[0], tags=limits[1], **options)
            turn.run_id = run.id
            if calls:
                store.RewritingCalls(calls=calls).write(store.rewriting_file(self.path, run.id))
        return run

    def result(self, turn: Turn) -> AskResult | None:
        """A turn's answer, or None unless its run has ended."""
        with suppress(AyExtractorError):
            return read_result(find_research(self.path, turn.run_id or ""))
        return None

    def suggestions(self) -> list[str]:
        """Questions that the library can answer."""
        return suggestions(self.path, self.debugger.settings) if self.path.is_dir() else []

    def _as_context(self, turns: Sequence[Turn]) -> list[tuple[str, str]]:
        results = [(turn.question, self.result(turn)) for turn in turns[-TURNS_RECALLED:]]
        return [(asked, _gist(result) if result else "") for asked, result in results]


def _gist(result: AskResult) -> str:
    return result.short_answer or (result.answer[:GIST_CHARS] if result.answered else "")
