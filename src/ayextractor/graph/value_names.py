"""What a value's node is called."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ayextractor.core.models.claims import Claim, Quantity
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.graph.consolidation import time_key
from ayextractor.graph.verbs import COPULAS

MAX_HEADING_CHARACTERS = 60


def value_names(
    document: ExtractionResult, values: Sequence[tuple[Quantity, list[Claim]]]
) -> Iterator[str]:
    """Where a subject has another latency under each heading, the heading says which is which."""
    placed = [
        (value, _measure(value, claim), _heading(document, claim)) for value, (claim, *_) in values
    ]
    headings = defaultdict(set)
    for _, measure, heading in placed:
        headings[measure].add(heading)
    for value, measure, heading in placed:
        is_ambiguous = heading and len(headings[measure]) > 1
        yield f"{_worded(value)} ({heading})" if is_ambiguous else _worded(value)


def _measure(value: Quantity, claim: Claim) -> tuple[object, ...]:
    is_row = claim.evidence.quote.startswith("|")
    return claim.subject, is_row or value.attribute, time_key(claim.temporal_scope)


def _heading(document: ExtractionResult, claim: Claim) -> str:
    section = document.section_at(claim.evidence.start)
    return section.title if section and len(section.title) <= MAX_HEADING_CHARACTERS else ""


def _worded(value: Quantity) -> str:
    """With its unit and its attribute, where its own words lack them."""
    name = value.text.removesuffix(".") if value.text[-2:-1].isdigit() else value.text
    is_bare_figure = name[-1:].isdigit() and name.lstrip("-−+<>~≈ ")[:1].isdigit()
    if value.unit and value.unit not in name and is_bare_figure:
        name = f"{name} {value.unit}"
    is_said = value.attribute in COPULAS or value.attribute.casefold() in name.casefold()
    return name if is_said else f"{value.attribute}: {name}"
