"""Lines that give a person's role with no verb, as lists of those present and signatures do."""

import re
from collections.abc import Iterator

from ayextractor.core.models import Claim, Evidence, ExtractionResult, Mention
from ayextractor.core.models.claims import Link
from ayextractor.nlp.document_identity import could_be_a_name
from ayextractor.nlp.languages import LEXICONS

MAX_LINE_CHARACTERS = 160
CONFIDENCE = 0.93

_LINE = re.compile(r"[^|\s][^|\n]*(?<! )")
"""Of a paragraph, or a table's cell."""
_ROLE = r"(?P<role>[^\W\d_][\w&/' -]{2,60}?)"
_BODY = r"(?:,| at) (?P<body>[A-Z][\w&.' -]{1,50})"
_ENTRIES = (
    re.compile(
        r"(?:^|(?<=\) ))(?P<name>[^\s(),:–—][^(),:–—]{3,50}?)"
        rf"(?: \(|, | ?[–—:] | - ){_ROLE}(?:{_BODY})?(?:\)|$)"
    ),
    # A name above a role comes from a PDF as one line.
    re.compile(rf"^(?P<name>[\w'-]+ [\w'-]+) (?=[A-Z]){_ROLE}{_BODY}$"),
)


def roster_claims(document: ExtractionResult) -> Iterator[Claim]:
    """As in "Ada Byrne (Director of Finance)" and "Ada Byrne, Treasurer, Norvik"."""
    for block in document.blocks:
        if block.kind in ("paragraph", "list_item", "table") and block.zone in (
            "body",
            "front_matter",
        ):
            lines = _LINE.finditer(document.enriched_text, block.start, block.end)
            for line in (line for line in lines if len(line[0]) <= MAX_LINE_CHARACTERS):
                entries = (found for entry in _ENTRIES for found in entry.finditer(line[0]))
                yield from filter(
                    None, (_claim(document, found, line.start()) for found in entries)
                )


def _claim(document: ExtractionResult, found: re.Match[str], origin: int) -> Claim | None:
    def mention(part: str, kind: str) -> Mention:
        start, end = (origin + at for at in found.span(part))
        is_role = part == "role"
        return Mention(
            name=found[part],
            entity_type=kind,
            proper=not is_role,
            local=is_role,
            start=start,
            end=end,
        )

    lexicon = LEXICONS.get(document.language, LEXICONS["en"])
    words = re.split(r" (?:of|for|de|du) ", found["role"].lower())[0].replace("-", " ").split()
    post = words[0 if lexicon.head_initial else -1]
    is_office = not lexicon.person_nouns.keys().isdisjoint(found["name"].lower().split())
    if post not in lexicon.person_nouns or is_office or not could_be_a_name(found["name"]):
        return None
    person, role = mention("name", "person"), mention("role", "person")
    verb = f"{lexicon.be} {post} {min(lexicon.of)}"
    bodies = [mention("body", "organization")] if found["body"] else []
    return Claim.create(
        subject=person.name,
        predicate=lexicon.copulas[0],
        object=role.name,
        verb=lexicon.be,
        qualifiers={"at": f"at {bodies[0].name}"} if bodies else {},
        confidence=CONFIDENCE,
        evidence=Evidence.of(document, origin + found.start(), origin + found.end()),
        subject_entity=person,
        object_entity=role,
        links=[Link(source=person, verb=verb, target=body, words=role.name) for body in bodies],
    )
