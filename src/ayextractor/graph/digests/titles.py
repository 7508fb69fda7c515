"""Names communities after the section that they fill, or after their leading entities."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ayextractor.core.models.documents import ExtractionResult, Section
from ayextractor.core.models.graph import Entity
from ayextractor.graph.digests.ranking import is_passing_phrase, weight_of
from ayextractor.graph.digests.wording import capitalised, listing
from ayextractor.graph.name_words import ARTICLES, LINKING_WORDS, word_set
from ayextractor.graph.names import singular, words_of

TITLE_NAMES = 3
CANDIDATE_NAMES = 12
# A member with less than this share of the leader's weight is no part of the title.
MIN_LEADER_SHARE = 0.15
# A name that has less than this share of another member's mentions does not lead the title.
MIN_LEADER_MENTION_SHARE = 0.5
MAX_MENTIONS_OF_A_MINOR_LEADER = 4
MAX_TITLE_CHARACTERS = 70
# A heading names a community when each holds this much of the other.
MIN_SECTION_SHARE = 0.5
# Down to this share of its section, a community still has the heading before its names.
MIN_FILLED_SHARE = 0.3
# A shorter heading, such as "Key features", says too little without some names after it.
TELLING_HEADING_WORDS = 3

_NUMBERING = re.compile(
    r"(?:(?:chap(?:ter|itre)|part(?:ie)?|section|book|livre|article) \w{1,9}\b"
    r"|\w{1,12} (?:\d+|[IVXLC]+)[.:]"
    r"|\(?(?:\d[\d.]{0,9}|[IVXLC]+\.|(?-i:[IVXL]{2,8})|\w[.)])(?=\s|$))[\s.:)—–-]*",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w\w+")
_DECORATION = re.compile(r"^[^\w(\"“«]+|[^\w)\"”»?+#]+$")
_SMALL_WORDS = ARTICLES | LINKING_WORDS
_NO_THEME = word_set(
    """
    abstract summary overview introduction preface contents notes background materials method
    methods results discussion conclusion conclusions and resume sommaire avant propos contexte
    methodes resultats et
    """
)


class Titler:
    """Gives each community a title that no earlier one has."""

    def __init__(self, document: ExtractionResult, entities: Sequence[Entity]) -> None:
        self._language = document.language
        self._sections = document.structure.sections
        self._parents = _parents(self._sections)
        self._presence = self._presence_of(entities)
        self._names = name_words(entities)
        self._taken: set[str] = set()
        self._headings: set[str] = set()

    def title(self, members: Sequence[Entity]) -> str:
        """Name a community whose members are given from the most prominent down."""
        heading, filled = self._home(members)
        candidates = self._candidates(members, "" if heading in self._headings else heading, filled)
        title = next(t for t in candidates if t.casefold() not in self._taken)
        self._headings.add(
            heading if heading and title.startswith(heading) else title.partition(": ")[0]
        )
        self._taken.add(title.casefold())
        return title

    def _candidates(self, members: Sequence[Entity], heading: str, filled: float) -> Iterator[str]:
        names = _telling(members[:CANDIDATE_NAMES])
        is_filled = filled >= MIN_SECTION_SHARE
        if len(heading.split()) >= TELLING_HEADING_WORDS and is_filled:
            yield heading
        # A heading of several words is not improved by "users" or "data".
        terms = [name for name in names if " " not in heading or not name.islower() or " " in name]
        further = _leading([heading, *terms])[1:] if heading else []
        if heading and not further:
            yield heading
        if further and len(heading) <= MAX_TITLE_CHARACTERS / 2:
            yield f"{heading}: {listing(further, self._language)}"
        # A community often has the leaders of its parent, and then does without the second one.
        for skipped in range(len(names)):
            chosen = _leading([names[0], *names[1 + skipped :]])
            yield capitalised(listing(chosen, self._language))
        yield from (f"{capitalised(names[0])} ({number})" for number in count(2))

    def _home(self, members: Sequence[Entity]) -> tuple[str, float]:
        """The heading under which most of a community stands, and how much of it that fills."""
        whole = sum(map(weight_of, members))
        homes = [
            (round(held / self._presence[section], 4), section)
            for section, held in self._presence_of(members).items()
            if held >= MIN_SECTION_SHARE * whole
        ]
        filled, section = max(homes, default=(0.0, 0))
        # A part of a book holds many themes, and is named after at most one of them.
        is_divided = self._parents[section + 1 : section + 2] == [section]
        if filled < (MIN_SECTION_SHARE if is_divided else MIN_FILLED_SHARE):
            return "", 0.0
        return _as_title(self._sections[section].title, self._names), filled

    def _presence_of(self, entities: Sequence[Entity]) -> dict[int, float]:
        """The weight of the entities in each section, each being shared among its sections."""
        presence: defaultdict[int, float] = defaultdict(float)
        for node in entities:
            for own in node.source_sections:
                section: int | None = own
                while section is not None:
                    presence[section] += weight_of(node) / len(node.source_sections)
                    section = self._parents[section]
        return presence


def _telling(members: Sequence[Entity]) -> list[str]:
    """The members' names, but for those that are passing beside the leader."""
    members = [node for node in members if not is_passing_phrase(node)] or members
    commonest = max(members, key=lambda node: node.occurrence_count)
    if members[0].occurrence_count < MIN_LEADER_MENTION_SHARE * commonest.occurrence_count:
        members = sorted(members, key=lambda node: -node.occurrence_count)
    least = MIN_LEADER_SHARE * weight_of(members[0])
    leader, *others = members
    telling = [node for node in others if weight_of(node) >= least and _recurs(node, leader)]
    if all(map(_is_one_common_word, (leader, *telling[: TITLE_NAMES - 1]))):
        # "Patients and services" could be the name of any theme.
        terms = [node for node in others if not _is_one_common_word(node)][: TITLE_NAMES - 1]
        telling = [*terms, *(node for node in telling if node not in terms)]
    return [node.canonical_name for node in (leader, *telling)]


def _is_one_common_word(node: Entity) -> bool:
    return not node.proper and " " not in node.canonical_name


def _recurs(node: Entity, leader: Entity) -> bool:
    """A lone noun has to be far commoner than a name or a term to say what a theme is."""
    if _is_one_common_word(node):
        return node.occurrence_count >= MIN_LEADER_MENTION_SHARE * leader.occurrence_count
    return node.occurrence_count > 1 or leader.occurrence_count <= MAX_MENTIONS_OF_A_MINOR_LEADER


def _parents(sections: Sequence[Section]) -> list[int | None]:
    parents: list[int | None] = []
    enclosing: list[int] = []
    for index, section in enumerate(sections):
        while enclosing and sections[enclosing[-1]].level >= section.level:
            enclosing.pop()
        parents.append(enclosing[-1] if enclosing else None)
        enclosing.append(index)
    return parents


def _as_title(heading: str, names: Mapping[str, str]) -> str:
    """A heading without its number and ornaments; nothing if the rest would not name a theme."""
    if len(heading) > 2 * MAX_TITLE_CHARACTERS:
        return ""
    numbering = _NUMBERING.match(heading)
    text = _DECORATION.sub("", heading[numbering.end() if numbering else 0 :])
    if len(text) > MAX_TITLE_CHARACTERS or _NO_THEME.issuperset(words_of(text)):
        return ""
    return unshouted(text, names)


def name_words(entities: Sequence[Entity]) -> dict[str, str]:
    """How the words of names are written, by their lower case."""
    words = (w for e in reversed(entities) if e.proper for w in _WORD.findall(e.canonical_name))
    return {word.lower(): word for word in words if word.lower() not in _SMALL_WORDS}


def unshouted(heading: str, names: Mapping[str, str]) -> str:
    """In a heading that is set in capitals, only names and its numbering keep theirs."""
    if not heading.isupper():
        return heading
    numbering = _NUMBERING.match(heading) or re.match(r"[IVX] |", heading)
    start = numbering.end() if numbering else 0
    label = re.sub(r"\b(?![IVXLC]+\b)\w+", lambda word: word[0].capitalize(), heading[:start])
    text = _WORD.sub(lambda word: names.get(word[0], word[0]), heading[start:].lower())
    return label + text[:1].upper() + text[1:]


def _leading(names: Sequence[str]) -> list[str]:
    """The first few names that fit a title and do not repeat each other."""
    chosen: dict[str, set[str]] = {}
    for name in names:
        words = set(map(singular, words_of(name)))
        repeats = any(words <= other or other <= words for other in chosen.values())
        # Ada's nephew is not Ada again.
        repeats = repeats and "s" not in words
        is_long = sum(map(len, [*chosen, name])) > MAX_TITLE_CHARACTERS
        if not chosen or not (repeats or is_long):
            chosen[name] = words
    return list(chosen)[:TITLE_NAMES]
