"""`library.decisions.json`: what people have decided about entities, in the order that they did."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from ayextractor.core.format_version import StoredFile
from ayextractor.core.models.base import Frozen
from ayextractor.library.layout import DECISIONS

TOPIC_LEVELS = 3


class Decision(Frozen):
    """It names entities as the documents do, so it outlives every id and every rebuild."""

    action: Literal["merge", "split", "classify"]
    names: list[str] = Field(min_length=1)
    documents: list[str] = []
    """The ids of the documents whose use of the names is meant. Empty: all, future ones too."""
    topic: list[str] = Field(default=[], max_length=TOPIC_LEVELS)
    """For `classify`: a domain, and perhaps a subdomain and a concept."""


class Decisions(StoredFile):
    decisions: list[Decision] = []


def read_decisions(root: Path) -> list[Decision]:
    path = root / DECISIONS
    return Decisions.read(path).decisions if path.exists() else []


def record_decision(root: Path, decision: Decision) -> None:
    """The caller holds the index's write transaction, which makes writers take turns."""
    earlier = [other for other in read_decisions(root) if other != decision]
    Decisions(decisions=[*earlier, decision]).write(root / DECISIONS)
