"""The reference extractor: rules first, and a model for the sentences that they leave open."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel

from ayextractor.core.models import ExtractionResult, Reference
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.nlp.grounding import GroundingText
from ayextractor.nlp.words import exact_words_in
from ayextractor.pipeline.prompting.asking import ModelConfig, or_else
from ayextractor.pipeline.prompting.lines import LONGEST_LINE_TOKENS
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt, one_line
from ayextractor.pipeline.tasks.reading import Document
from ayextractor.readers.chunking.cuts import SENTENCE_END, split_at
from ayextractor.readers.references import find_references

TARGETS_OFFERED = 3
TARGET_CHARACTERS = 120
SHORTEST_CLUE = 4
MOST_TARGETS_OF_A_CLUE = 5
"""A word that more titles or entries share points at none of them."""

_CUE = re.compile(
    r"\b(?:1[5-9]|20)\d\d[a-z]?\)|\bet al\b|\b[Ii]bid\b|\bop\. cit|\b[Cc]f\.|§|\[\d{1,3}[\],–-]"
    r"|\b(?:[Aa]ccording to|[Ss]elon|[Dd]['’]après|(?:described|defined|reported|shown) (?:in|by))"
    r" (?:the )?[A-Z]|(?:\([Ss]ee|\bSee|\([Vv]oir|\bVoir|\b[Ss]iehe|\b[Vv]éase) "
    r"|\b(?:ISO|IEC|RFC|Regulation|Directive|Règlement) \(?[A-Z\d]"
)

Kind = Literal["citation", "internal_ref"]


@register("references.local", step="references", version="1.1.0", label="Finding references")
def extract(data: Document, config: NoConfig, ctx: Context) -> list[Reference]:
    return find_references(data.document)


class ProposedReference(BaseModel):
    text: str = ""
    type: Annotated[Kind, or_else("citation", Kind)] = "citation"
    target: str = ""


class Pointers(JobAnswer):
    references: list[ProposedReference] = []


JOBS = SmallJobs(Prompt("reference_extractor", "reference_extractor"), Pointers, answer_tokens=50)


@dataclass(frozen=True)
class ReferenceContext:
    start: int
    sentence: str
    targets: list[str]

    @property
    def job(self) -> str:
        offered = " | ".join(one_line(target)[:TARGET_CHARACTERS] for target in self.targets)
        return f"{self.sentence} Targets: {offered}" if offered else self.sentence


@register("references.model", step="references", version="1.1.0", label="Finding references")
async def with_model(data: Document, config: ModelConfig, ctx: Context) -> list[Reference]:
    by_rule = find_references(data.document)
    asked = list(windows(data.document, by_rule))
    names = {window.job: f"the sentence at {window.start}" for window in asked}
    answers = await JOBS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    references = list(by_rule)
    for window in asked:
        end = window.start + len(window.sentence)
        own = _positions(by_rule, window.start, end)
        for found in _grounded(window, answers.get(window.job, Pointers())):
            same = [
                at for at in own if by_rule[at].start < found.end and found.start < by_rule[at].end
            ]
            if not same:
                references.append(found)
            elif not references[same[0]].target:
                references[same[0]] = by_rule[same[0]].model_copy(update={"target": found.target})
    return sorted(references, key=lambda reference: reference.start)


def windows(document: ExtractionResult, by_rule: Sequence[Reference]) -> Iterator[ReferenceContext]:
    """The sentences that seem to point somewhere, where the rules could not say to what."""
    text = document.enriched_text
    entries = [reference.text for reference in by_rule if reference.type == "bibliography"]
    targets = defaultdict(list)
    for target in dict.fromkeys([*entries, *(s.title for s in document.structure.sections)]):
        for clue in _clues(target[:TARGET_CHARACTERS]):
            targets[clue].append(target)
    for block in document.blocks:
        if not (block.is_prose and _CUE.search(text, block.start, block.end)):
            continue
        for start, end, tokens in split_at(SENTENCE_END, text, block.start, block.end):
            known = [by_rule[at].target for at in _positions(by_rule, start, end)]
            is_open = not all(known) if known else _CUE.search(text, start, end)
            if is_open and tokens <= LONGEST_LINE_TOKENS:
                shared = (targets.get(clue, []) for clue in _clues(text[start:end]))
                votes = Counter(
                    t for own in shared if len(own) <= MOST_TARGETS_OF_A_CLUE for t in own
                )
                yield ReferenceContext(
                    start, text[start:end], [t for t, _ in votes.most_common(TARGETS_OFFERED)]
                )


def _clues(text: str) -> list[str]:
    """Names and years, by which a sentence can point at a title or an entry."""
    telling = (w.key for w in exact_words_in(text) if not text[w.start].islower())
    return [key for key in dict.fromkeys(telling) if len(key) >= SHORTEST_CLUE]


def _positions(references: Sequence[Reference], start: int, end: int) -> range:
    first, last = (bisect_left(references, at, key=lambda r: r.start) for at in (start, end))
    return range(first, last)


def _grounded(window: ReferenceContext, answer: Pointers) -> Iterator[Reference]:
    source = GroundingText(window.sentence)
    spans = {span: p for p in answer.references for span in source.places(p.text)[:1]}
    for (start, end), proposed in spans.items():
        meant = [target for target in window.targets if _names(proposed.target, target)]
        if meant or proposed.type == "citation":
            yield Reference(
                type=proposed.type,
                text=window.sentence[start:end],
                target=meant[0] if meant else None,
                start=window.start + start,
                end=window.start + end,
            )


def _names(given: str, target: str) -> bool:
    return given in GroundingText(one_line(target)[:TARGET_CHARACTERS])
