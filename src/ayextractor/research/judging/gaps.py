"""What an answer lacks, and how far it can be relied on. Gaps belong to the goal's subtopics."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import prod
from statistics import fmean

from ayextractor.core.iteration import interleaved
from ayextractor.core.wording import counted, listed
from ayextractor.research.answer import Answer, Finding
from ayextractor.research.query_text import keywords
from ayextractor.research.stage_outputs import Knowledge, SourceDocument
from ayextractor.research.state import Gap, GapType

DOUBT_LEFT = 0.7
"""The share of a finding's doubt that is left after each further independent source."""
DISPUTED = 0.5
"""What is left of a finding's confidence while a conflict over it is open."""
IMPORTANCE: dict[GapType, float] = {
    "MISSING_ENTITY": 1.0,
    "MISSING_RELATION": 0.9,
    "CONFLICTING": 0.8,
    "STALE_DATA": 0.6,
    "LOW_CONFIDENCE": 0.4,
}


@dataclass(frozen=True)
class Thresholds:
    """What an answer has to meet, and in how many loops."""

    coverage: float
    confidence: float
    iterations: int
    sources: int = 1
    trust_power: float = 1.0
    """Above 1, sources that are less than fully trusted count for still less."""
    today: date | None = None
    """Only for a question about now, to which no source older than `fresh_days` will do."""
    fresh_days: int = 0

    def is_stale(self, source: SourceDocument) -> bool:
        return bool(
            self.today
            and source.published
            and (self.today - source.published).days > self.fresh_days
        )


@dataclass(frozen=True)
class Assessment:
    answer: Answer
    knowledge: Knowledge
    thresholds: Thresholds

    @property
    def coverage(self) -> float:
        """The share of the subtopics that the sources speak to."""
        shares = [fmean(bool(f.citations) for f in group) for group in self._subtopics.values()]
        return round(fmean(shares), 3) if shares else 0.0

    @property
    def confidence(self) -> float:
        found = [self._confidence(each) for each in self._findings if each.citations]
        return round(fmean(found), 3) if found and self.answer.answered else 0.0

    def detect_gaps(self) -> list[Gap]:
        """The most important first."""
        gaps = [gap for topic, group in self._subtopics.items() for gap in self._gaps(topic, group)]
        return sorted(gaps, key=lambda gap: -gap.importance)

    @property
    def _findings(self) -> list[Finding]:
        return [finding for finding in self.answer.findings if not finding.is_step]

    @cached_property
    def _subtopics(self) -> dict[str, list[Finding]]:
        groups = defaultdict(list)
        for finding in self._findings:
            groups[finding.subtopic].append(finding)
        return groups

    @cached_property
    def _documents(self) -> dict[str, SourceDocument]:
        return {document.document_id: document for document in self.knowledge.documents}

    def _sources(self, finding: Finding) -> list[SourceDocument]:
        """The most trusted of each group, since copies and pages of one site count once."""
        cited = (self.answer.citations[number - 1].document_id for number in finding.citations)
        documents = sorted((self._documents[id] for id in cited), key=lambda each: each.trust)
        return list({document.group: document for document in documents}.values())

    def _trust(self, finding: Finding) -> float:
        trusts = (min(s.trust, 1) ** self.thresholds.trust_power for s in self._sources(finding))
        return 1 - prod(1 - trust for trust in trusts)

    def _confidence(self, finding: Finding) -> float:
        doubt = (1 - finding.strength) * DOUBT_LEFT ** (len(self._sources(finding)) - 1)
        return (1 - doubt) * self._trust(finding) * (DISPUTED if self._is_disputed(finding) else 1)

    def _is_disputed(self, finding: Finding) -> bool:
        conflicts = self.answer.conflicts
        return any(each.topic == finding.subtopic and each.preferred is None for each in conflicts)

    def _gap_type(self, finding: Finding) -> GapType | None:
        if not finding.citations:
            return "MISSING_RELATION" if finding.subject_found else "MISSING_ENTITY"
        if self._is_disputed(finding):
            return "CONFLICTING"
        if all(map(self.thresholds.is_stale, sources := self._sources(finding))):
            return "STALE_DATA"
        is_weak = self._confidence(finding) < self.thresholds.confidence
        return "LOW_CONFIDENCE" if is_weak or len(sources) < self.thresholds.sources else None

    def _gaps(self, subtopic: str, findings: Sequence[Finding]) -> Iterator[Gap]:
        for kind, weight in IMPORTANCE.items():
            if lacking := [finding for finding in findings if self._gap_type(finding) == kind]:
                queries = interleaved(self._queries(kind, finding) for finding in lacking)
                yield Gap(
                    type=kind,
                    target=subtopic,
                    description=self._describe(kind, lacking, len(findings) > 1),
                    importance=round(weight * (1 + len(lacking) / len(findings)) / 2, 3),
                    subjects=list(dict.fromkeys(filter(None, (f.subject for f in lacking)))),
                    leads=list(dict.fromkeys(lead for each in lacking for lead in each.leads)),
                    queries=list(dict.fromkeys(filter(None, queries))),
                )

    def _queries(self, kind: GapType, finding: Finding) -> list[str]:
        """A second source is sought only where the doubt is in the source, not in the reading."""
        if kind == "STALE_DATA" and (today := self.thresholds.today):
            return [f"{keywords(finding.subtopic)} {year}" for year in (today.year, today.year - 1)]
        is_too_few = len(self._sources(finding)) < self.thresholds.sources
        is_doubted = is_too_few or self._trust(finding) < self.thresholds.confidence
        if kind == "CONFLICTING" or (kind == "LOW_CONFIDENCE" and is_doubted):
            return [*finding.queries, keywords(f"{finding.subtopic} {finding.value or ''}")]
        return finding.queries

    def _describe(self, kind: GapType, findings: Sequence[Finding], is_column: bool) -> str:
        first = findings[0]
        subjects = listed((finding.subject for finding in findings), "or")
        point = f"“{first.subtopic}”" + (f" for {subjects}" if is_column and subjects else "")
        sources = [source for finding in findings for source in self._sources(finding)]
        if kind == "MISSING_ENTITY":
            return f"Nothing was found about {subjects or point}."
        if kind == "MISSING_RELATION":
            return f"No passage was found for {point}."
        if kind == "CONFLICTING":
            return f"The sources disagree on {point}."
        if kind == "STALE_DATA":
            newest = max(source.published or date.min for source in sources)
            return f"The newest source on {point} dates from {newest}."
        most = max(len(self._sources(finding)) for finding in findings)
        if most < self.thresholds.sources:
            return f"Only {counted(most, 'source')} bear{'s' * (most == 1)} on {point}."
        return f"The sources on {point} are unclear or little trusted."
