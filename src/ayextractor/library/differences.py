"""What code can tell of two statements: the figure that differs, a denial, and which is newer."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ayextractor.core.models import Claim
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.nlp.measures import DATE, Measure, measures_in, without_measures
from ayextractor.nlp.words import content_terms, stem, words_of

MAX_RIVALS = COUNTED_WORDS = 3
AFFIRMED = {
    "must not": "may",
    "shall not": "may",
    "cannot": "can",
    "can't": "can",
    "won't": "will",
    "do not": "",
    "no longer": "still",
    "not": "",
    "n't": "",
    "never": "",
    "no": "",
    "prohibited": "allowed",
    "forbidden": "allowed",
    "banned": "allowed",
}
_DENIAL = re.compile("|".join(rf"\b{words}\b" for words in AFFIRMED) + r"|n't\b", re.IGNORECASE)
_ONCE = content_terms(
    "founded established born died built invented launched incorporated completed opened acquired"
    " fondé né naît mort meurt construit"
)
_PRESENT = frozenset(["is", "are", "am", "has", "have", "do", "does", "est", "sont", "a", "ont"])


@dataclass(frozen=True)
class Wording:
    text: str
    language: str = "en"

    @cached_property
    def measures(self) -> list[Measure]:
        return measures_in(self.text, self.language)

    @cached_property
    def terms(self) -> frozenset[str]:
        """Without figures and denials, so that two sides of a contradiction share them."""
        return content_terms(_affirm(without_measures(self.text, self.measures)))

    @cached_property
    def denials(self) -> int:
        return len(_DENIAL.findall(self.text.replace("’", "'")))

    @property
    def affirmed(self) -> str:
        return " ".join(_affirm(self.text).split())

    @property
    def is_dated(self) -> bool:
        return any(measure.dimension == DATE for measure in self.measures)

    def unmatched(self, other: "Wording") -> list[Measure]:
        return [mine for mine in self.measures if not any(map(mine.agrees, other.measures))]

    def like(self, other: "Wording") -> "Wording":
        """With equal figures as the other writes them. No model knows 28 days for four weeks."""
        result = self
        for mine in reversed([each for each in self.measures if each.dimension != DATE]):
            if theirs := next(filter(mine.agrees, other.measures), None):
                result = Wording(result._with(mine, theirs, other), self.language)
        return result

    def rivals(self, other: "Wording") -> list[tuple[Measure, Measure]]:
        """Each of its figures that the other lacks, with one that the other has in its place."""
        theirs = other.unmatched(self)
        pairs = [(a, b) for a in self.unmatched(other) for b in theirs if a.is_comparable(b)]
        pairs += self.changed_by(other).items()
        return sorted(pairs, key=lambda pair: pair[0].dimension != pair[1].dimension)

    def changed_by(self, other: "Wording") -> dict[Measure, Measure]:
        """Its figures that the other has in "from X to Y", which may be a change or a range."""
        return {
            mine: new
            for old, new in pairwise(other.measures)
            if other.text.endswith(" from ", 0, old.start) and new in other.unmatched(self)
            if other.text[old.end : new.start] == " to "
            for mine in self.measures
            if mine.agrees(old) and mine.is_comparable(new)
        }

    def counts_alike(self, other: "Wording") -> bool:
        """Whether rival figures have units of one kind, or stand before the same word."""
        return any(
            a.dimension == b.dimension and (a.dimension or self._counted(a) & other._counted(b))
            for a, b in self.rivals(other)
        )

    def corrections(self, other: "Wording") -> list[tuple[Measure, str]]:
        """This statement with one figure replaced by the other's.

        With two figures at odds there are none, since 240 in 2023 and 180 in 2024 can both hold.
        Nor are there where a date says which thing is meant, as in "the 4 May minutes".
        """
        rivals = self.rivals(other)
        alike = [(mine, theirs) for mine, theirs in rivals if mine.dimension == theirs.dimension]
        if all(len({pair[side] for pair in alike}) > 1 for side in (0, 1)):
            return []
        if any(self._is_attributive(mine) for mine, _ in alike if mine.dimension == DATE):
            return []
        return [(mine, self._with(mine, theirs, other)) for mine, theirs in rivals[:MAX_RIVALS]]

    def _is_attributive(self, measure: Measure) -> bool:
        before, after = self.text[: measure.start], self.text[measure.end :].split()[:1]
        return before.lower().endswith("the ") and any(
            w.isalpha() and content_terms(w) for w in after
        )

    def _counted(self, measure: Measure) -> frozenset[str]:
        return content_terms(" ".join(self.text[measure.end :].split()[:COUNTED_WORDS]))

    def _with(self, mine: Measure, theirs: Measure, other: "Wording") -> str:
        is_alike = mine.dimension == theirs.dimension
        end, their_end = (m.end if is_alike else m.figure_end for m in (mine, theirs))
        return self.text[: mine.start] + other.text[theirs.start : their_end] + self.text[end:]


def is_standing(claim: Claim) -> bool:
    """Whether a claim is about the present or sets a rule. An undated past could be any time."""
    words, lemma = words_of(claim.predicate), claim.verb.partition(" ")[0]
    present = {lemma, f"{lemma}s", f"{lemma}es", f"{lemma[:-1]}ies", lemma.removesuffix("r")}
    is_rule = claim.modality in ("possible", "required", "future")
    is_past = "did" in words or "had" in words
    return not claim.verb or is_rule or not (is_past or (_PRESENT | present).isdisjoint(words))


def single_event(claim: Claim) -> str | None:
    """The stem of what happens to a thing only once, so that it has one date."""
    return next(filter(_ONCE.__contains__, map(stem, words_of(claim.predicate))), None)


def revises(later: DocumentIdentity, earlier: DocumentIdentity) -> bool:
    """Whether one document says that it amends or replaces the other, by its whole title or id."""
    known = content_terms(earlier.title), content_terms(earlier.identifier)
    return any(name in known for name in _revised(later))


def supersedes(later: DocumentIdentity, earlier: DocumentIdentity, can_change: bool) -> bool:
    """Where two disagree. A date decides only what `can_change`, or what the later may amend."""
    if revises(later, earlier) != revises(earlier, later):
        return revises(later, earlier)
    known = content_terms(" ".join([earlier.title, earlier.identifier, *earlier.parties]))
    may_amend = any(name <= known for name in _revised(later))
    then, now = earlier.published, later.published
    return bool((can_change or may_amend) and then and now and then < now)


def _revised(document: DocumentIdentity) -> list[frozenset[str]]:
    return list(filter(None, map(content_terms, (*document.amends, *document.replaces))))


def _affirm(text: str) -> str:
    return _DENIAL.sub(lambda match: AFFIRMED[match[0].lower()], text.replace("’", "'"))
