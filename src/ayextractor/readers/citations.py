"""The entries of a bibliography, and the numeric and author-year citations that lead to them."""

import re
from collections.abc import Iterator

from ayextractor.core.models.documents import Block, ExtractionResult, Reference
from ayextractor.nlp.words import fold
from ayextractor.readers.standard_headings import zone_of_title

MAX_RANGE = 30
"""A wider "[3-90]" is an interval, not a run of sources."""
MIN_ENTRY_CHARACTERS = 12
MIN_STYLE_USES = 3
"""How often "(3)" or a superscript must lead to an entry to be the document's way of citing."""

_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_NAME = r"(?:(?:van|von|de|der|di|le|la) ){0,2}[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}"
_AUTHOR_YEAR = re.compile(
    rf"(?<![\w'’-])(?P<first>{_NAME})"
    rf"(?P<others>(?:, {_NAME}){{0,4}},? (?:and|&|et) {_NAME}|,? et (?:al|coll)\.?)?"
    rf"(?:,? (?P<inside>{_YEAR})(?=[,;:)\]])"
    rf"| [(\[](?P<after>{_YEAR})(?:[,:] ?[p. \d–-]{{1,12}})?[)\]])"
)
_NUMBERS = r"\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30}"
_BRACKETED = re.compile(rf"\[({_NUMBERS})(?:, pp?\. ?[\d–-]+)?\]")
_OTHER_STYLES = (
    re.compile(rf"(?<= )\(({_NUMBERS})\)"),
    re.compile(r"(?<=[^\W\d]{3}|..[.,;)])([⁰¹²³⁴-⁹]{1,3}(?:[,⁻–-][⁰¹²³⁴-⁹]{1,3}){0,30})"),
)
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻–;", "0123456789--,")
_ENTRY_NUMBER = re.compile(r"(?<!\S)(?:\[(\d{1,3})\]|(\d{1,3})\.?(?= [^\W\d])) ?")
_NOT_AN_AUTHOR = re.compile(
    r"Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?(?:ember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|Spring|Summer|Fall|Autumn|Winter|In|Since|From|En"
)
_SURNAME_REACH = 40
"""The first author's surname is among the words of this many characters of an entry."""


def find_citations(document: ExtractionResult) -> list[Reference]:
    """The bibliography's entries, and one citation for each source that the text cites."""
    numbered = list(_entries(document))
    entries = [entry for _, entry in numbered]
    by_number = {number: entry.text for number, entry in numbered if number}
    by_number = by_number or {number: entry.text for number, entry in enumerate(entries, 1)}
    blocks = [
        (block, document.enriched_text[block.start : block.end])
        for block in document.blocks
        if block.is_prose
    ]
    numeric = list(_numeric(_BRACKETED, blocks, by_number))
    for style in _OTHER_STYLES if any(number for number, _ in numbered) else ():
        if not numeric and len(found := list(_numeric(style, blocks, by_number))) >= MIN_STYLE_USES:
            numeric = found
    return [*entries, *numeric, *_by_author(blocks, _author_index(entries))]


def _entries(document: ExtractionResult) -> Iterator[tuple[int | None, Reference]]:
    """Each entry with its printed number. A numbered list may have several to a block."""
    expected = 1
    for block in document.blocks:
        text = document.enriched_text[block.start : block.end]
        is_line = block.kind in ("paragraph", "list_item", "footnote")
        if block.zone != "bibliography" or not is_line or zone_of_title(text) == "bibliography":
            continue
        starts: list[tuple[int | None, int, int]] = []
        for mark in _ENTRY_NUMBER.finditer(text):
            number = int(mark[1] or mark[2])
            is_next = (
                number == expected and (expected > 1 or mark[1]) and mark[0].strip()[-1] in ".]"
            )
            if mark.start() == 0 or is_next:
                starts.append((number, mark.start(), mark.end()))
                expected = number + 1
        if not starts and expected == 1:
            starts.append((None, 0, 0))
        ends = [start for _, start, _ in starts[1:]] + [len(text)]
        for (printed, _, start), end in zip(starts, ends, strict=False):
            if len(entry := text[start:end].rstrip()) >= MIN_ENTRY_CHARACTERS:
                yield printed, _bibliography_entry(entry, block.start + start)


def _bibliography_entry(text: str, start: int) -> Reference:
    address = re.search(r"https?://\S+[\w/]", text)
    target = address[0] if address else None
    return Reference(
        type="bibliography", text=text, target=target, start=start, end=start + len(text)
    )


def _numeric(
    style: re.Pattern[str], blocks: list[tuple[Block, str]], entries: dict[int, str]
) -> Iterator[Reference]:
    for block, text in blocks:
        for match in style.finditer(text):
            numbers = _expanded(match[1].translate(_PLAIN_DIGITS))
            if 0 not in numbers:  # "[0, 1]" is an interval.
                yield from (_citation(match, block, entries[n]) for n in numbers if n in entries)


def _expanded(numbers: str) -> list[int]:
    expanded: list[int] = []
    for run in numbers.split(","):
        bounds = [int(bound) for bound in run.split("-")]
        expanded += range(bounds[0], bounds[-1] + 1) if bounds[-1] - bounds[0] <= MAX_RANGE else []
    return expanded


def _by_author(
    blocks: list[tuple[Block, str]], entries: dict[tuple[str, str], str]
) -> Iterator[Reference]:
    """Author-year citations. One with no bibliography entry must have an unmistakable form."""
    for block, text in blocks:
        for match in _AUTHOR_YEAR.finditer(text):
            surname = fold(re.sub("['’]s$", "", match["first"].split()[-1]))
            year = match["inside"] or match["after"]
            target = entries.get((surname, year)) or entries.get((surname, year[:4]))
            before = text[max(match.start() - 2, 0) : match.start()]
            is_bracketed = match["inside"] and before.endswith(("(", "[", "; "))
            is_certain = is_bracketed or " et al" in (match["others"] or "")
            if (target or is_certain) and not _NOT_AN_AUTHOR.fullmatch(match["first"]):
                yield _citation(match, block, target)


def _author_index(entries: list[Reference]) -> dict[tuple[str, str], str]:
    """Entries by a name near their start and a year in them. The earlier name in an entry wins."""
    keys = [
        (place, (fold(name), year), entry.text)
        for entry in entries
        for place, name in enumerate(re.findall(r"[\w'’-]{2,}", entry.text[:_SURNAME_REACH]))
        for year in re.findall(rf"\b{_YEAR}\b", entry.text)
    ]
    index: dict[tuple[str, str], str] = {}
    for _, key, text in sorted(keys, key=lambda found: found[0]):
        index.setdefault(key, text)
    return index


def _citation(match: re.Match[str], block: Block, target: str | None) -> Reference:
    start, end = block.start + match.start(), block.start + match.end()
    return Reference(type="citation", text=match[0], target=target, start=start, end=end)
