"""Names a community after the heading of the section that it covers, or else its key phrase."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from math import log1p, sqrt
from typing import NamedTuple

from ayextractor.core.models.documents import ExtractionResult, Section
from ayextractor.core.models.graph import Entity
from ayextractor.graph.digests.wording import capitalised
from ayextractor.nlp.words import STOP_WORDS, WORD, content_terms, words_of

MAX_CHARACTERS = 70
MAX_PHRASE_WORDS = 5
CANDIDATE_PHRASES = 60
MIN_FIT = 0.3
"""How well a section and a community must cover each other, as an F-score, to share a name."""
SECOND_FIT = 0.6
"""A second heading joins the name if it has this share of the best one's fit."""
HUBS, HUB_MENTIONS = 4, 10
PASSING_MENTIONS = 2
LONE_NOUN = 0.3
"""What "patient" is worth as a name, beside a proper name or "patient confusion"."""

_NUMBERING = re.compile(
    r"(?:(?:chap(?:ter|itre)|part(?:ie)?|section|book|livre|article) \w{1,9}\b"
    r"|\w{1,12} (?:\d+|[IVXLC]+)[.:]"
    r"|\(?(?:\d[\d.]{0,9}|[IVXLC]+\.|(?-i:[IVXL]{2,8})|\w[.)])(?=\s|$))[\s.:)—–-]*",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"^[^\w(\"“«@]+|[^\w)\"”»?+#]+$")
_NO_THEME = content_terms(
    """
    abstract summary overview introduction preface contents notes background context motivation
    materials methods design detailed proposed solution results discussion conclusion general other
    miscellaneous aob terms opening closing remarks thanks acknowledgments
    resume sommaire avant propos contexte methodes resultats
    """
)
"""A heading of only these words says where in a document its text stands, not what it is about."""


class ThemeName(NamedTuple):
    name: str
    sections: list[Section]
    """Those whose headings it is made of."""


class ThemeNamer:
    """Gives each community a name that no earlier one has."""

    def __init__(self, document: ExtractionResult, entities: Sequence[Entity]) -> None:
        sections, names = document.structure.sections, name_words(entities)
        self._joiner = {"en": " and ", "fr": " et "}.get(document.language, " / ")
        self._title = content_terms(document.title)
        self._sections = sections
        # The commonest entities occur in every theme, so they name none.
        commonest = sorted(entities, key=lambda node: -node.occurrence_count)[:HUBS]
        self._hubs = {node.id for node in commonest if node.occurrence_count >= HUB_MENTIONS}
        self._parents = _parents(sections)
        self._headings = [
            "" if section.title == document.title else _as_name(section.title, names)
            for section in sections
        ]
        self._presence = self._presence_of(entities)
        self._uses = _term_uses(entities)
        self._taken: set[str] = set()

    def name(self, members: Sequence[Entity], preferred: Sequence[str] = ()) -> ThemeName:
        """`preferred` are some of `phrases(members)`, in a better order."""
        phrases = [*preferred, *self.phrases(members)]
        options = chain(
            (([self._headings[at] for at in own], own) for own in self._fitting_sections(members)),
            (([phrase], []) for phrase in phrases),
            (([f"{phrases[0]} ({number})"], []) for number in count(2)),
        )
        parts, sections = next(o for o in options if self._taken.isdisjoint(map(str.lower, o[0])))
        self._taken.update(map(str.lower, parts))
        name = self._joiner.join(parts) if sections else capitalised(parts[0])
        return ThemeName(name, [self._sections[at] for at in sections])

    def _fitting_sections(self, members: Sequence[Entity]) -> Iterator[list[int]]:
        """The headings that fit, the best first. Two may fit together where neither does alone."""
        whole, held = sum(map(_weight, members)), self._presence_of(members)

        def fit(*sections: int) -> float:
            spread = sum(self._presence[section] for section in sections)
            return 2 * sum(held[section] for section in sections) / (whole + spread)

        headed = sorted((at for at in sorted(held) if self._headings[at]), key=fit, reverse=True)
        options = [(at,) for at in headed[:3]] + [
            (first, second)
            for first in headed[:1]
            for second in headed[1:3]
            if fit(second) >= SECOND_FIT * fit(first) and self._can_join(first, second)
        ]
        for option in sorted(options, key=lambda option: -fit(*option)):
            if fit(*option) >= MIN_FIT:
                yield sorted(option)

    def _can_join(self, *sections: int) -> bool:
        text = " ".join(self._headings[section] for section in sections)
        is_short = len(text.split()) <= MAX_PHRASE_WORDS and not re.search(
            r"[,&:]| and | et ", text
        )
        is_nested = any(set(sections) <= set(self._with_parents(each)) for each in sections)
        return is_short and not is_nested and len({self._headings[at] for at in sections}) > 1

    def phrases(self, members: Sequence[Entity]) -> list[str]:
        """Members' names, by how much of the community's own vocabulary each has."""
        own = _term_uses(members)

        def merit(node: Entity) -> float:
            name = node.canonical_name
            terms = content_terms(name)
            typical = sum(own[term] * own[term] / self._uses[term] for term in sorted(terms))
            is_specific = len(terms) > 1 or (
                node.proper and node.occurrence_count > PASSING_MENTIONS
            )
            size = (1 if is_specific else LONE_NOUN) / sqrt(len(terms) or 1)
            return typical * log1p(node.occurrence_count) * size

        fitting = [
            node
            for node in members[:CANDIDATE_PHRASES]
            if len(node.canonical_name.split()) <= MAX_PHRASE_WORDS
            and not content_terms(node.canonical_name) <= self._title
            and node.id not in self._hubs
        ]
        ranked = sorted(fitting or members[:1], key=merit, reverse=True)
        return [node.canonical_name for node in ranked]

    def _presence_of(self, entities: Sequence[Entity]) -> dict[int, float]:
        """The weight of the entities in each section, each being shared among its sections."""
        presence: defaultdict[int, float] = defaultdict(float)
        for node in entities:
            for own in node.source_sections:
                for section in self._with_parents(own):
                    presence[section] += _weight(node) / len(node.source_sections)
        return presence

    def _with_parents(self, section: int | None) -> Iterator[int]:
        while section is not None:
            yield section
            section = self._parents[section]


def _weight(node: Entity) -> float:
    """Many particular entities say more of a theme than one that is named everywhere."""
    return log1p(node.occurrence_count)


def _term_uses(entities: Sequence[Entity]) -> Counter[str]:
    """In how many names each term stands, with a little more for a name that recurs."""
    uses: Counter[str] = Counter()
    for node in entities:
        for term in content_terms(node.canonical_name):
            uses[term] += node.occurrence_count.bit_length() or 1
    return uses


def _parents(sections: Sequence[Section]) -> list[int | None]:
    parents: list[int | None] = []
    enclosing: list[int] = []
    for index, section in enumerate(sections):
        while enclosing and sections[enclosing[-1]].level >= section.level:
            enclosing.pop()
        parents.append(enclosing[-1] if enclosing else None)
        enclosing.append(index)
    return parents


def _as_name(heading: str, names: Mapping[str, str]) -> str:
    """A heading without its number and ornaments; nothing if the rest would not name a theme."""
    if len(heading) > 2 * MAX_CHARACTERS:
        return ""
    numbering = _NUMBERING.match(heading)
    text = _DECORATION.sub("", heading[numbering.end() if numbering else 0 :])
    if len(text) > MAX_CHARACTERS or content_terms(text) <= _NO_THEME:
        return ""
    return sentence_case(text, names)


def name_words(entities: Sequence[Entity]) -> dict[str, str]:
    """How the words of names are written, by their lower case."""
    words = (w[0] for e in reversed(entities) if e.proper for w in WORD.finditer(e.canonical_name))
    return {
        word.lower(): word for word in words if word[1:] and STOP_WORDS.isdisjoint(words_of(word))
    }


def sentence_case(heading: str, names: Mapping[str, str]) -> str:
    """In a heading that is set in capitals, only names and its numbering keep theirs."""
    if not heading.isupper():
        return heading
    numbering = _NUMBERING.match(heading) or re.match(r"[IVX] |", heading)
    start = numbering.end() if numbering else 0
    label = re.sub(r"\b(?![IVXLC]+\b)\w+", lambda word: word[0].capitalize(), heading[:start])
    text = WORD.sub(lambda word: names.get(word[0], word[0]), heading[start:].lower())
    return label + text[:1].upper() + text[1:]
