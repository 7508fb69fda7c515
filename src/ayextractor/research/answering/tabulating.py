"""Comparing things: a row for each, a column for each criterion, a source's words in each cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from ayextractor.core.markdown import escaped
from ayextractor.research.answering.dossier import ALIKE, TITLED, Dossier, mentions
from ayextractor.research.answering.gathering import Gathering
from ayextractor.research.answering.passages import Passage, Statement
from ayextractor.research.answering.points import Point, Support
from ayextractor.research.answering.writing import Draft
from ayextractor.research.state import Intent
from ayextractor.research.words import SMALL_WORDS, alike, other_words, plain_words, terms

WHAT_IT_IS = "what it is"
MOST_ROWS = 12
MOST_ITEMS = 5
SHORTLIST = 6
DEFINING = 0.2
LONGEST_CELL_WORDS = 30
FEWEST_CELL_WORDS = 4
LEAST_CLOSENESS = 0.2
LONGEST_NAME_WORDS = 4
SOME = 0.3

_DEFINITION = re.compile(
    r"^(?P<name>[^,.:;]{2,60}?)(?: \([^()]*\))? (?:is|are|was) (?:an?|the) (?P<kind>.+)"
)
_ROW_OF_LINKS = re.compile(r" [·|✦•] ")
_IDIOM = re.compile(r"\bat the (?:cost|price|expense) of\b")
_YARDSTICK = re.compile(r"\b(?:than|[Uu]nlike|compared (?:to|with)) [^,;.()]+")
_APPARATUS = terms("authors contributors acknowledgements acknowledgments references sponsors")
_SHOWN_BY = {terms("open source"): terms("licensed")}
_CLAUSE = re.compile(r"(?<=[,;:]) | (?=[—–(])")


@dataclass(frozen=True)
class Row:
    name: str
    definition: Statement | None
    statements: Sequence[Statement]


@dataclass(frozen=True)
class Tabulating:
    dossier: Dossier
    gathering: Gathering

    def members(self, category: str) -> list[Row]:
        """The things that the sources say are of a kind, the plainest cases first."""
        wanted = terms(category)
        found: dict[str, tuple[float, str, Statement]] = {}
        for statement in filter(_is_prose, self.dossier.statements):
            name, kind = self._defined(statement)
            cover = self.dossier.cover(wanted, terms(kind))
            key = " ".join(plain_words(name))
            if name and wanted & terms(kind) and cover > found.get(key, (0,))[0]:
                found[key] = cover, name, statement
        ranked = sorted(found.values(), key=lambda entry: (-entry[0], entry[1].casefold()))
        rows = [self.row(name, statement) for _, name, statement in ranked]
        if sum(row.name in self._owners.values() for row in rows) > 1:
            rows += self._siblings(wanted, [row.name for row in rows])
        return rows[:MOST_ROWS]

    def _siblings(self, wanted: frozenset[str], known: Sequence[str]) -> list[Row]:
        """Where such things have a document each, one that only speaks of the kind is one too."""
        others = sorted(set(self._owners.values()) - {"", *known}, key=str.casefold)
        return [
            row
            for row in map(self.row, others)
            if any(self.dossier.cover(wanted, each.terms) >= SOME for each in row.statements)
        ]

    @cached_property
    def _owners(self) -> dict[str, str]:
        """By document, the name of the thing that it is about, or nothing."""
        passages = defaultdict(list)
        for passage in self.dossier.passages:
            passages[passage.source.document_id].append(passage)
        return {id: _owner(own) for id, own in passages.items()}

    def _is_own(self, statement: Statement, name: str) -> bool:
        return terms(name) == terms(self._owners[statement.source.document_id])

    def _defined(self, statement: Statement) -> tuple[str, str]:
        """The name of what a statement defines, and what it says that to be."""
        owner = self._owners[statement.source.document_id]
        if match := _DEFINITION.match(statement.text):
            name = match["name"].removeprefix("The ")
            if terms(name) == terms(owner):
                return owner, match["kind"]
            if name in statement.names and not SMALL_WORDS.issuperset(plain_words(name)):
                return name, match["kind"]
        is_opening = (
            statement.passage.excerpt.start == 0
            and statement in [each for each in statement.passage.statements if _is_prose(each)][:1]
        )
        return (owner, statement.text) if is_opening else ("", "")

    def row(self, name: str, definition: Statement | None = None) -> Row:
        ties = self.dossier.ties(name)
        statements = [
            statement
            for tie in ties
            for statement in tie.passage.statements
            if tie.is_about or _speaks_of(statement, tie.name) or self._is_own(statement, name)
        ]
        own = [each for each in self.dossier.statements if self._is_own(each, name)]
        statements = list(filter(_is_prose, own or statements))
        statements.sort(key=lambda each: (each.source.document_id, each.start))
        defining = [each for each in statements if terms(self._defined(each)[0]) == terms(name)]
        titled = [tie.passage.statements[0] for tie in ties if tie.closeness == TITLED]
        openings = [s for s in statements if own or (s in titled and mentions(s.text, name))][:1]
        return Row(name, definition or next(iter(defining + openings), None), statements)

    async def write(self, draft: Draft, rows: Sequence[Row], intent: Intent) -> list[Point]:
        criteria = intent.subtopics
        points = [
            [await self._cell(row, each, each in intent.constraints) for each in criteria]
            for row in rows
        ]
        filled = [at for at in range(len(criteria)) if any(cells[at].sides for cells in points)]
        is_defined = any(row.definition for row in rows)
        lines = [
            [
                f"**{escaped(row.name)}**",
                *[_quoted(draft, row.definition, "")] * is_defined,
                *(_quoted(draft, _statement(cells[at]), criteria[at]) for at in filled),
            ]
            for row, cells in zip(rows, points, strict=True)
            if row.statements
        ]
        header = ["", *[WHAT_IT_IS] * is_defined, *(criteria[at] for at in filled)]
        if lines and header[1:]:
            draft.table([name[:1].upper() + name[1:] for name in header], lines)
        return [point for cells in points for point in cells]

    async def _cell(self, row: Row, criterion: str, is_condition: bool) -> Point:
        queries = [f"{row.name} {criterion} {other_words(criterion)}".strip()]
        point = Point(criterion, row.name, bool(row.statements), queries=queries)
        wanted = terms(criterion) or frozenset(plain_words(criterion))
        covers = {each: cover for each in row.statements if (cover := self._cover(wanted, each))}

        def standing(statement: Statement) -> float:
            """What a thing is settles a condition, but says little on a criterion."""
            if statement is row.definition:
                return DEFINING if is_condition else -DEFINING
            is_titled = wanted <= terms(statement.passage.heading) and not statement.previous
            return DEFINING / 2 * mentions(statement.resolved, row.name) + DEFINING * is_titled

        shortlist = sorted(covers, key=lambda each: -covers[each] - standing(each))[:SHORTLIST]
        closeness = await self.gathering.closeness(criterion, shortlist)
        scores = {
            each: covers[each] / 4 + (near or 0) + standing(each)
            for each, near in zip(shortlist, closeness, strict=True)
            if near is None or near >= LEAST_CLOSENESS or covers[each] == 1
        }
        if best := max(scores, key=lambda each: scores[each], default=None):
            point.sides = [[Support((best,), round(covers[best], 3))]]
        return point

    def _cover(self, wanted: frozenset[str], statement: Statement) -> float:
        found = terms(_IDIOM.sub("", statement.resolved))
        if not statement.previous and wanted == terms(statement.passage.heading):
            return 1
        if not all(alike(term) & found for term in wanted):
            return ALIKE * bool(_SHOWN_BY.get(wanted, frozenset()) & found)
        return self.dossier.cover(wanted, found)


def _statement(point: Point) -> Statement | None:
    return point.best.statements[-1] if point.best else None


def _speaks_of(statement: Statement, name: str) -> bool:
    """To say that something is faster than it is to speak of that other thing."""
    return mentions(_YARDSTICK.sub("", statement.resolved), name)


def _is_prose(statement: Statement) -> bool:
    """Links, badges, credits and headings say nothing of a thing."""
    text = statement.text
    if statement.kind == "code" or statement.is_signpost or _ROW_OF_LINKS.search(text):
        return False
    # Under a heading, a few words can be a statement: "License", and then "MIT".
    is_filled_in = statement.passage.heading and not statement.previous and text[-1] != ":"
    is_scrap = len(text.split()) < FEWEST_CELL_WORDS and not is_filled_in
    if is_scrap or terms(statement.passage.heading) & _APPARATUS:
        return False
    return (
        statement.kind != "list_item" or bool(statement.claims) or ": " in text or text[-1] == "."
    )


def _owner(passages: Sequence[Passage]) -> str:
    """A document is about a thing if its text uses its file's name or its title as a name."""
    source = passages[0].source
    text = " ".join(passage.text for passage in passages)
    stem = PurePosixPath(source.filename).stem
    for name in (stem, source.title):
        if 0 < len(words := plain_words(name)) <= LONGEST_NAME_WORDS:
            pattern = rf"\b{'[-_ ]'.join(map(re.escape, words))}\b"
            uses = re.findall(pattern, text, re.IGNORECASE)
            if written := [use for use in uses if use != use.lower() or use == source.title]:
                return str(Counter(written).most_common(1)[0][0])
    return source.title if source.title == stem else ""


def _quoted(draft: Draft, statement: Statement | None, criterion: str) -> str:
    if statement is None:
        return "–"
    items = statement.items[:MOST_ITEMS]
    text = " ".join([statement.text, ", ".join(item.text for item in items)]).rstrip()
    text += " …" * (len(statement.items) > MOST_ITEMS)
    return f"{escaped(_clipped(text, criterion))} {draft.cite([statement, *items])}"


def _clipped(text: str, criterion: str) -> str:
    """A long sentence ends after the clause that matters. Its start stays, as it may deny it."""
    if len(text.split()) <= LONGEST_CELL_WORDS:
        return text
    cues = frozenset().union(*map(alike, terms(criterion)))
    kept = ""
    for clause in _CLAUSE.split(text):
        is_full = len(f"{kept} {clause}".split()) > LONGEST_CELL_WORDS
        if kept and is_full and (not cues or cues & terms(kept)):
            return f"{kept.rstrip(',;:')} …"
        kept = f"{kept} {clause}".lstrip()
    return kept
