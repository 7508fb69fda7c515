"""What the sources say on one subtopic, before it is written up."""

from dataclasses import dataclass, field

from ayextractor.research.answering.passages import Statement
from ayextractor.research.material import SourceDocument

CLEAR_LEAD = 1.5
"""How many times the trust behind any other side it takes to be preferred."""


@dataclass(frozen=True)
class Support:
    statements: tuple[Statement, ...]
    """The last one holds the value."""
    strength: float
    value: str | None = None
    is_cut: bool = False
    """Whether they are a list or a section of which there may be more."""

    @property
    def source(self) -> SourceDocument:
        return self.statements[-1].source


Side = list[Support]
"""Sources that agree, the plainest first."""


def trust_in(side: Side) -> float:
    groups: dict[str, float] = {}
    for each in side:
        groups[each.source.group] = max(groups.get(each.source.group, 0), each.source.trust)
    return sum(groups.values())


@dataclass
class Point:
    subtopic: str
    subject: str = ""
    subject_found: bool = True
    sides: list[Side] = field(default_factory=list)
    disputed: bool = False
    """Whether the sides exclude each other. If not, each adds to the answer."""
    queries: list[str] = field(default_factory=list)

    @property
    def preferred(self) -> int | None:
        """The side to go by, if there is one."""
        if not self.disputed:
            return 0 if self.sides else None
        trusts = [trust_in(side) for side in self.sides]
        second, first = sorted(trusts)[-2:]
        return trusts.index(first) if first > second and first >= CLEAR_LEAD * second else None

    @property
    def best(self) -> Support | None:
        return self.sides[self.preferred or 0][0] if self.sides else None

    @property
    def value(self) -> str | None:
        return self.best.value if self.best and self.preferred is not None else None

    @property
    def strength(self) -> float:
        return self.best.strength if self.best else 0.0
