"""An answer as Markdown, in which every statement is followed by its citations."""

import re
from collections.abc import Iterable, Sequence

from ayextractor.core.markdown import escaped
from ayextractor.research.answer import Answer, Citation, Conflict, Finding
from ayextractor.research.answering.dossier import Dossier, bare, mentions
from ayextractor.research.answering.passages import Statement, spelt_out
from ayextractor.research.answering.points import Point, Side, Support
from ayextractor.research.words import listed, terms

NOTHING = "No answer was found in the sources."
WIDEST_ROW = 6

_FENCE = re.compile(r"^\s*(?:```|~~~).*\n?", re.MULTILINE)


class Draft:
    """Citations are numbered in the order in which they are first used."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self._numbers: dict[Statement, int] = {}
        self._told: set[Statement] = set()
        self._conflicts: list[tuple[str, list[Side], int | None]] = []
        self.blocks: list[str] = []

    def cite(self, statements: Iterable[Statement]) -> str:
        return "".join(f"[{number}]" for number in self._numbered(statements))

    def cite_best(self, points: Iterable[Point]) -> str:
        return self.cite(s for p in points if p.best for s in _intelligible(p.best, p.subject))

    def headline(self, short_answer: str, marks: str) -> None:
        self.blocks.append(f"**{escaped(short_answer[0].upper() + short_answer[1:])}** {marks}")

    def tell(self, points: Sequence[Point]) -> None:
        """The statements behind the points, as a list. What is disputed is told apart."""
        items = [
            item
            for point in points
            if not point.disputed
            for side in point.sides
            for item in self._items(side, point)
        ]
        self.blocks += ["\n".join(items)] * bool(items)

    def offer(self, closest: Sequence[Statement], question: str) -> None:
        if closest:
            self.blocks.append("**Closest to it**")
            self.quote(closest, question)

    def quote(self, statements: Sequence[Statement], question: str) -> None:
        """As a list, in which each says whose words it is."""
        lines = (
            f"- {escaped(f'{each.source.filename}: {_to_the_point(each, question)}')} "
            f"{self.cite([each])}"
            for each in statements
        )
        self.blocks.append("\n".join(lines))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = [[escaped(name) for name in header], ["---"] * len(header), *rows]
        self.blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))

    def finished(
        self,
        points: Sequence[Point],
        *,
        answered: bool,
        short_answer: str | None = None,
        also_missing: Sequence[str] = (),
    ) -> Answer:
        disputed = [point for point in points if point.disputed]
        self._conflicts += [(point.subtopic, point.sides, point.preferred) for point in disputed]
        self._find_disputes(points)
        findings = [self._finding(point) for point in points]
        blocks = [*[NOTHING] * (not answered), *self.blocks, *self._conflict_blocks()]
        if answered or len(points) != 1 or not points[0].subject_found or also_missing:
            blocks += _missing(points, also_missing)
        return Answer(
            answer="\n\n".join(blocks) + "\n",
            short_answer=short_answer if answered else None,
            answered=answered,
            citations=[_checked(statement) for statement in self._numbers],
            conflicts=[
                Conflict(
                    topic=topic, sides=[_checked(s[0].statements[-1]) for s in sides], preferred=at
                )
                for topic, sides, at in self._conflicts
            ],
            findings=findings,
        )

    def _numbered(self, statements: Iterable[Statement]) -> list[int]:
        return sorted(
            {self._numbers.setdefault(each, len(self._numbers) + 1) for each in statements}
        )

    def _items(self, side: Side, point: Point) -> Iterable[str]:
        first, *others = side
        is_mixed = not point.subject and len({s[0].source.document_id for s in point.sides}) > 1
        for statement in _intelligible(first, point.subject):
            if statement in self._told:
                continue
            self._told.add(statement)
            also = (each.statements[-1] for each in others if statement is first.statements[-1])
            marks = self.cite([statement, *also])
            if statement.kind == "code":
                code = _FENCE.sub("", statement.quote).splitlines()
                fence = "`" * (3 + max(map(len, re.findall("`+", "".join(code))), default=0))
                yield "\n".join([f"- {marks}", *(f"  {line}" for line in (fence, *code, fence))])
            else:
                said = escaped(_to_the_point(statement, point.subtopic))
                topic = _topic(statement, point.subject)
                if is_mixed and not topic and statement is first.statements[0]:
                    topic = f"{escaped(statement.source.filename)}: "
                yield f"- {topic}{said} {marks}"
        if first.is_cut:
            yield f"- … The source may go on. {self.cite(first.statements[-1:])}"

    def _finding(self, point: Point) -> Finding:
        sides = point.sides
        if point.value and point.preferred is not None:
            sides = [sides[point.preferred]]
        return Finding(
            subtopic=point.subtopic,
            subject=point.subject,
            subject_found=point.subject_found,
            value=point.value,
            citations=self._numbered(each.statements[-1] for side in sides for each in side),
            strength=point.strength,
            queries=point.queries,
        )

    def _find_disputes(self, points: Sequence[Point]) -> None:
        """A statement is never cited without what another source says against it."""
        holders = {
            (statement.passage.excerpt.id, claim.id): statement
            for statement in self._dossier.statements
            for claim in statement.claims
        }
        shown = {
            s
            for _, sides, _ in self._conflicts
            for side in sides
            for e in side
            for s in e.statements
        }
        for dispute in self._dossier.knowledge.disputes:
            found = [holders.get((ref.excerpt_id, ref.claim_id)) for ref in dispute.sides]
            sides = [[Support((statement,), 1.0)] for statement in found if statement]
            for point in points:
                cited = {s for side in point.sides for each in side for s in each.statements}
                if len(sides) > 1 and cited & set(found) and shown.isdisjoint(found):
                    shown.update(filter(None, found))
                    rivals = Point(point.subtopic, sides=sides, disputed=True)
                    self._conflicts.append((point.subtopic, sides, rivals.preferred))

    def _conflict_blocks(self) -> Iterable[str]:
        for _, sides, preferred in self._conflicts:
            yield "**The sources disagree**"
            yield "\n".join(
                f"- {escaped(listed(dict.fromkeys(each.source.filename for each in side)))}"
                f"{' (the better supported)' * (at == preferred)}: "
                f"{escaped(side[0].statements[-1].text)} "
                f"{self.cite(each.statements[-1] for each in side)}"
                for at, side in enumerate(sides)
            )


def _intelligible(support: Support, subject: str) -> Sequence[Statement]:
    """A pronoun that nothing else explains needs the sentence before it."""
    first = support.statements[0]
    is_clear = not first.opens_with_pronoun or first.meant or _topic(first, subject)
    return (
        [first.previous, *support.statements]
        if first.previous and not is_clear
        else support.statements
    )


def _topic(statement: Statement, subject: str) -> str:
    """ "He died in 1901" needs the heading that says who."""
    if statement.start == statement.passage.excerpt.key_sentence and not subject:
        return f"{escaped(statement.source.filename)}: "
    if statement.meant:
        return ""
    heading = bare(statement.passage.heading)
    is_needed = (
        subject and mentions(subject, heading) and not mentions(statement.text, heading.split()[-1])
    )
    return f"{escaped(heading)}: " if is_needed else ""


def _to_the_point(statement: Statement, question: str) -> str:
    """With a pronoun spelt out, and a wide row cut to the cells that the question names."""
    if statement.meant:
        return statement.text.replace(" ", f" [{statement.meant}] ", 1)
    if len(statement.cells) <= WIDEST_ROW:
        return statement.text
    first, *others = statement.cells
    asked = terms(question)
    named = [cell for cell in others if any(terms(part) and terms(part) <= asked for part in cell)]
    return spelt_out([first, *named]) if named else statement.text


def _checked(statement: Statement) -> Citation:
    citation, excerpt = statement.citation, statement.passage.excerpt
    if not excerpt.start <= citation.start < citation.end <= excerpt.start + len(excerpt.text):
        raise ValueError(
            f"a citation of {citation.filename} lies outside the passage that was read"
        )
    return citation


def _missing(points: Sequence[Point], more: Sequence[str]) -> list[str]:
    unknown = dict.fromkeys(point.subject for point in points if not point.subject_found)
    lines = [f"- Anything about {escaped(name)}" for name in unknown]
    for subtopic in dict.fromkeys(point.subtopic for point in points):
        column = [each for each in points if each.subtopic == subtopic and each.subject_found]
        lacking = [each.subject for each in column if not each.sides]
        if lacking and len(column) == 1:
            lines.append(f"- {escaped(subtopic)}")
        elif lacking:
            whom = "any of them" if len(lacking) == len(column) else listed(lacking, "or")
            lines.append(f"- {escaped(subtopic[0].upper() + subtopic[1:])}, for {escaped(whom)}")
    lines += [f"- {each}" for each in more]
    return ["**Not found in the sources**", "\n".join(lines)] if lines else []
