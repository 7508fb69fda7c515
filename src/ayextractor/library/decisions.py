"""`library.decisions.json`: what people have decided about entities, in the order that they did."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from ayextractor.core.format_version import StoredFile
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.base import Frozen
from ayextractor.graph.entity_linking import Sense, lookup_keys
from ayextractor.library.layout import DECISIONS

TOPIC_LEVELS = 3


class EntityDecision(Frozen):
    """A user's merge, split or topic. It uses names, not ids, so that it survives a rebuild."""

    action: Literal["merge", "split", "classify"]
    names: list[str] = Field(min_length=1)
    documents: list[str] = []
    """The ids of the documents whose use of the names is meant. Empty: all, future ones too."""
    topic: list[str] = Field(default=[], max_length=TOPIC_LEVELS)
    """For `classify`: a domain, and perhaps a subdomain and a concept."""


class Decisions(StoredFile):
    decisions: list[EntityDecision] = []


class Rulings:
    """People's decisions about identity, by the names that they concern."""

    def __init__(self, decisions: Sequence[EntityDecision]) -> None:
        self.by_key: dict[str, list[EntityDecision]] = {}
        for decision in decisions:
            if decision.action != "classify":
                for key in {key for name in decision.names for key in lookup_keys(name)}:
                    self.by_key.setdefault(key, []).append(decision)

    def apply(self, sense: Sense, document_id: str) -> Sense:
        for decision in self.by_key.get(sense.key, ()):
            if decision.documents and document_id not in decision.documents:
                continue
            tie = typed_id("~decision", decision)
            if decision.action == "split":
                sense = Sense(key=sense.key, kind=sense.kind, ties=[tie], decided=True)
            else:
                sense = Sense(**sense.model_dump() | {"ties": sorted({*sense.ties, tie})})
        return sense


def read_decisions(root: Path) -> list[EntityDecision]:
    path = root / DECISIONS
    return Decisions.read(path).decisions if path.exists() else []


def record_decision(root: Path, decision: EntityDecision) -> None:
    """The caller holds the index's write transaction, which makes writers take turns."""
    earlier = [other for other in read_decisions(root) if other != decision]
    Decisions(decisions=[*earlier, decision]).write(root / DECISIONS)


def erase_names(root: Path, is_erased: Callable[[str], bool]) -> None:
    """Take names out of the decisions, in the same transaction. One that has none left goes."""
    if decisions := read_decisions(root):
        left = (
            decision.model_copy(update={"names": names})
            for decision in decisions
            if (names := [name for name in decision.names if not is_erased(name)])
        )
        Decisions(decisions=list(left)).write(root / DECISIONS)
