"""The metadata in a document's opening lines: its identifier, authors, date and status."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from string import capwords
from typing import NamedTuple

from ayextractor.core.models import Block, Claim, Evidence, ExtractionResult, Mention
from ayextractor.core.models.claims import Link
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.nlp.dates import date_at_start
from ayextractor.nlp.definitions import own_mention
from ayextractor.nlp.known_names import GIVEN_NAMES
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.words import fold, words_of

OPENING_BLOCKS, TITLE_BLOCKS = 40, 2
PROSE_CHARACTERS = 200
"""The opening ends at the first paragraph of the text itself that is this long."""
MAX_NAME_WORDS, MAX_VALUE_WORDS = 6, 10
CONFIDENCE = 0.97

_LEXICON = LEXICONS["en"]
_FIELD = re.compile(
    r"^([^\W\d_][^\W\d]*(?:[ -][^\W\d]+){0,3}\.?) ?: +(\S.*)$|^(?i:(by|par)) +(.+)$", re.M
)
_ROW = re.compile(r"^\| *([^\W\d_][\w -]{1,30}?):? *\| *([^|\n]+?) *\|$()()", re.M)
_VERBS = {
    verb: re.compile(labels)
    for verb, labels in {
        "be written by": "authors?|auteurs?|(?:written |prepared )?by|par|from",
        "amend": "amends|updates|modifies|amendment to|modifie",
        "replace": "replaces|supersedes|obsoletes|remplace",
        "be replaced by": "(?:replaced|superseded|obsoleted) by",
        "require": "requires|depends on|prerequisites?",
        "have party": "party|parties|between",
    }.items()
}
_DATED = re.compile(r"(?:publication |effective |issue )?dated?|published|created|issued|posted")
_NUMBERED = re.compile(r"(?:\w+ )?(?:no|number|id|identifier|ref|reference)|doi|proposal|document")
_CODE = re.compile(
    r"[A-Z][A-Za-z]{0,9}(?:[ ./–-]?[A-Z]{0,4}\d[\w./–-]*)|10\.\d{4,}/\S+|\d{2,}[/–-][\w/–-]+"
)
_DOI = re.compile(r"(?:doi\.org/|\bDOI:? ?)(10\.\d{4,}/\S+)", re.IGNORECASE)
_MARKS = re.compile(
    r" ?\[\^?[\w,* -]{1,12}\]|[*∗†‡§¶⁰¹²³⁴⁵⁶⁷⁸⁹]|,? \b(?:M\.?D|Ph\.?D|MSc|MPH)\b\.?| ?<[^<>]*>"
)
_BETWEEN_NAMES = re.compile(
    r"(?:[,;·] ?| )(?:and|et|&) |[,;·](?! ?(?:Inc|Ltd|LLC|Jr)\b) ?", re.IGNORECASE
)
_NAME_WORD = re.compile(r"[^\W\d_][^\W\d_]*(?:[.'’-]{1,2}[^\W\d_]+)*\.?")
_BODY = re.compile(
    r"(?m:^|\b(?i:of|the|for) |[:,|–—] ?)(?P<name>(?:(?!(?i:of|the|for|and) )[A-Z][\w&'’-]* ){1,4}"
    r"(?P<head>[A-Z]\w+))(?=$|[,:|(]| [(|–—-])(?:,? ?\(?an? (?P<kind>[\w -]{3,60})\)?$)?"
)
_INITIAL = re.compile(r"(?:[A-Z]\.-?)+")


class _Field(NamedTuple):
    """A line such as "Status: Final"."""

    label: str
    value: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return " ".join(words_of(self.label))

    @property
    def verb(self) -> str:
        listed = (verb for verb, labels in _VERBS.items() if labels.fullmatch(self.key))
        return next(listed, f"have {self.key}")

    @property
    def members(self) -> list[str]:
        return [
            name.strip()
            for name in _BETWEEN_NAMES.split(_MARKS.sub("", self.value))
            if name.strip(" .")
        ]


def read_identity(document: ExtractionResult) -> DocumentIdentity:
    """The graph adds the parties and the related documents, which sentences may name too."""
    if mail := document.mail:
        sender = _MARKS.sub("", mail.sender)
        return DocumentIdentity(
            title=document.title,
            authors=[sender] if sender else [],
            published=date_at_start(mail.date or ""),
        )
    fields = list(_fields(document))
    days = (date_at_start(field.value) for field in fields if _DATED.fullmatch(field.key))
    return DocumentIdentity(
        title=document.title,
        identifier=_identifier(document, fields),
        authors=[
            name for field in fields if field.verb == "be written by" for name in field.members
        ],
        organization=_name_of(body) if (body := _named_body(document)) else "",
        published=next(filter(None, days), None),
    )


def identity_claims(document: ExtractionResult) -> list[Claim]:
    """A claim for each metadata line of the opening."""
    identity, claims = read_identity(document), []
    for field in _fields(document) if identity.name else ():
        source = own_mention(identity, field.start, field.start)
        links = [Link(source=source, verb=field.verb, target=end) for end in _ends(field)]
        if links and not (identity.identifier and identity.identifier.endswith(field.value)):
            own = None if links[0].target.is_literal else links.pop(0)
            claims.append(
                Claim.create(
                    subject=identity.name,
                    predicate="is written by"
                    if field.verb == "be written by"
                    else f"has as {field.key}",
                    object=_MARKS.sub("", field.value),
                    verb=field.verb,
                    confidence=CONFIDENCE,
                    evidence=Evidence.of(document, field.start, field.end),
                    subject_entity=source,
                    object_entity=own.target if own else None,
                    links=links,
                )
            )
    if (body := _named_body(document)) and body["kind"]:
        claims.append(_described(document, body))
    return claims


def _named_body(document: ExtractionResult) -> re.Match[str] | None:
    """As in "Minutes of the Selwick Harbour Trust (a registered charity)", above the text."""
    text = document.enriched_text
    lines = [block for block in _opening(document)[:TITLE_BLOCKS] if text[block.end - 1] != "."]
    bodies = [
        found
        for line in lines
        for found in _BODY.finditer(text, line.start, line.end)
        if _LEXICON.noun_types.get(found["head"].lower()) == "organization"
    ]
    return bodies[0] if len(set(map(_name_of, bodies))) == 1 else None


def _name_of(body: re.Match[str]) -> str:
    return capwords(body["name"]) if body["name"].isupper() else body["name"]


def _described(document: ExtractionResult, body: re.Match[str]) -> Claim:
    start, end = body.span("name")
    name = Mention(
        name=_name_of(body), entity_type="organization", proper=True, start=start, end=end
    )
    return Claim.create(
        subject=body["name"],
        predicate=_LEXICON.copulas[0],
        object=body["kind"],
        verb=_LEXICON.be,
        confidence=CONFIDENCE,
        evidence=Evidence.of(document, start, body.end()),
        subject_entity=name,
        object_entity=Mention(name=body["kind"], start=body.start("kind"), end=body.end("kind")),
    )


def _ends(field: _Field) -> Iterator[Mention]:
    def mention(name: str, kind: str, *, proper: bool) -> Mention:
        at = max(field.end - len(field.value) + field.value.find(name), field.start)
        return Mention(name=name, entity_type=kind, proper=proper, start=at, end=at + len(name))

    members = field.members
    if field.verb in ("be written by", "have party") or all(map(could_be_a_name, members)):
        for name in members:
            is_person = could_be_a_name(name) and (
                field.verb == "be written by" or _shows_a_person(name)
            )
            yield mention(
                name,
                "person" if is_person else "organization" if field.verb in _VERBS else "concept",
                proper=True,
            )
    elif field.verb in _VERBS or all(map(_CODE.fullmatch, members)):
        yield from (mention(name, "document", proper=True) for name in members)
    elif len(field.value.split()) <= MAX_VALUE_WORDS and "://" not in field.value:
        yield mention(
            field.value, "date" if date_at_start(field.value) else "attribute", proper=False
        )


def _opening(document: ExtractionResult) -> list[Block]:
    kinds = ("heading", "paragraph", "list_item", "table")
    blocks = (b for b in document.blocks if b.kind in kinds and b.zone != "toc")

    def is_before_the_text(block: Block) -> bool:
        is_short = block.end - block.start < PROSE_CHARACTERS
        return (
            is_short
            or not block.is_content
            or block.kind == "table"
            or "\n" in _text(document, block)
        )

    return list(takewhile(is_before_the_text, islice(blocks, OPENING_BLOCKS)))


def _text(document: ExtractionResult, block: Block) -> str:
    return document.enriched_text[block.start : block.end]


def _fields(document: ExtractionResult) -> Iterator[_Field]:
    """The fields before the first section. In a table, only the rows whose label is known."""
    opening = _opening(document)
    headings = [at for at, block in enumerate(opening) if block.kind == "heading"]
    is_credited = False
    for block in opening[: headings[1] if headings[1:] and headings[1] > headings[0] + 1 else None]:
        for found in (_ROW if block.kind == "table" else _FIELD).finditer(_text(document, block)):
            label, value = (found[1], found[2]) if found[1] else (found[3], found[4])
            field = _Field(
                label, value.strip(), block.start + found.start(), block.start + found.end()
            )
            is_known = (
                field.verb in _VERBS
                or _NUMBERED.fullmatch(field.key)
                or _DATED.fullmatch(field.key)
            )
            is_byline = not found[1] and not _are_people(field.members)
            is_sentence = not is_known and (
                value.endswith((".", "!", "?"))
                or (block.kind != "list_item" and len(value.split()) > MAX_NAME_WORDS)
            )
            if not (is_byline or is_sentence) and (
                is_known or block.kind not in ("table", "heading")
            ):
                is_credited = is_credited or field.verb == "be written by"
                yield field
    if not is_credited and headings:
        yield from _under_the_title(document, opening[headings[0] + 1 :])


def _under_the_title(document: ExtractionResult, blocks: list[Block]) -> Iterator[_Field]:
    """An article's authors, who have no label."""
    for block in takewhile(lambda block: block.zone == "front_matter", blocks):
        field = _Field("by", _text(document, block), block.start, block.end)
        if not _are_people(field.members):
            return
        yield field


def _identifier(document: ExtractionResult, fields: list[_Field]) -> str:
    """As in "Reference: AB-12", "RFC: 793", "RFC 793: ..." as a title, or an article's DOI."""
    for field in fields:
        if _NUMBERED.fullmatch(field.key) and _CODE.fullmatch(field.value):
            return field.value
        if field.label.isupper() and field.value.isdigit():
            return f"{field.label} {field.value}"
    if (code := _CODE.match(document.title)) and code[0][:2].isupper():
        return code[0].rstrip(".–-")
    dois = (_DOI.search(_text(document, block)) for block in _opening(document))
    return next((found[1] for found in dois if found), "")


def _are_people(names: list[str]) -> bool:
    return all(map(could_be_a_name, names)) and (len(names) > 2 or any(map(_shows_a_person, names)))


def could_be_a_name(name: str) -> bool:
    own = [word for word in name.split() if word not in _LEXICON.name_particles]
    return (
        1 < len(own) <= MAX_NAME_WORDS
        and all(word[0].isupper() and _NAME_WORD.fullmatch(word) for word in own)
        and not any(
            _LEXICON.noun_types.get(word.lower().rstrip(".")) in ("organization", "document")
            for word in own
        )
    )


def _shows_a_person(name: str) -> bool:
    words = name.split()
    return fold(words[0]) in GIVEN_NAMES or any(map(_INITIAL.fullmatch, words[:-1]))
