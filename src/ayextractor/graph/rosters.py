"""Lines that give a person's role with no verb, as lists of those present and signatures do."""

import re
from collections.abc import Iterator

from ayextractor.core.models import Claim, Evidence, ExtractionResult, Mention
from ayextractor.core.models.claims import Link
from ayextractor.graph.identity import could_be_a_name
from ayextractor.nlp.languages import LEXICONS

MAX_LINE_CHARACTERS = 160
CONFIDENCE = 0.93

_ROLE = r"[^\W\d_][\w&/' -]{2,60}?"
_ENTRY = re.compile(
    r"(?:^|(?<=\) ))(?P<name>[^\s(),:–—][^(),:–—]{3,50}?)"
    rf"(?: \(|, | ?[–—:] | - )(?P<role>{_ROLE})"
    r"(?:(?:,| at) (?P<body>[A-Z][\w&.' -]{1,50}))?(?:\)|$)"
)


def roster_claims(document: ExtractionResult) -> Iterator[Claim]:
    """As in "Ada Byrne (Director of Finance)" and "Ada Byrne, Treasurer, Norvik"."""
    lexicon = LEXICONS.get(document.language, LEXICONS["en"])
    for block in document.blocks:
        is_listed = block.kind in ("paragraph", "list_item") and block.zone in (
            "body",
            "front_matter",
        )
        if not is_listed or block.end - block.start > MAX_LINE_CHARACTERS:
            continue
        for found in _ENTRY.finditer(document.enriched_text[block.start : block.end]):
            post = (
                re.split(r" (?:of|for|de|du) ", found["role"].lower())[0].replace("-", " ").split()
            )
            if (
                not could_be_a_name(found["name"])
                or post[0 if lexicon.head_first else -1] not in lexicon.person_nouns
            ):
                continue
            person, role = (
                _mention(found, part, block.start, "person") for part in ("name", "role")
            )
            verb = f"{lexicon.be} {post[0 if lexicon.head_first else -1]} {min(lexicon.of)}"
            body = _mention(found, "body", block.start, "organization") if found["body"] else None
            yield Claim.create(
                subject=person.name,
                predicate=lexicon.copulas[0],
                object=role.name,
                verb=lexicon.be,
                qualifiers={"at": body.name} if body else {},
                confidence=CONFIDENCE,
                evidence=Evidence.of(
                    document, block.start + found.start(), block.start + found.end()
                ),
                subject_entity=person,
                object_entity=role,
                links=[Link(source=person, verb=verb, target=body, words=role.name)]
                if body
                else [],
            )


def _mention(found: re.Match[str], part: str, origin: int, kind: str) -> Mention:
    start, end = (origin + at for at in found.span(part))
    is_role = part == "role"
    return Mention(
        name=found[part], entity_type=kind, proper=not is_role, local=is_role, start=start, end=end
    )
