"""The surface forms of entities, and the clusters into which they are joined."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ayextractor.core.models.claims import EntityType, Mention
from ayextractor.graph.names import Words, is_acronym, normal_words
from ayextractor.nlp.languages import LEXICONS

MAX_NAME_WORDS = 16
MAX_NAME_CHARACTERS = 140
_FUNCTION_WORDS = {
    word
    for lexicon in LEXICONS.values()
    for entry in lexicon.function_words
    for word in normal_words(entry)
}
# A tagger often mistypes a name, so a type is trusted only with this share of the mentions.
STEADY_TYPE_SHARE = 0.85
EXCLUSIVE_TYPES: tuple[EntityType, ...] = ("person", "organization", "location")


@dataclass
class SurfaceForm:
    """One spelling, with all the places where it stands."""

    name: str
    mentions: list[Mention] = field(default_factory=list)

    @cached_property
    def words(self) -> Words:
        return normal_words(self.name)

    @cached_property
    def proper(self) -> bool:
        if not self.mentions:
            return self.name[0].isupper() and not self.name[1:].islower()
        votes = sum(mention.proper for mention in self.mentions)
        return is_acronym(self.name) or 2 * votes >= len(self.mentions)

    @property
    def lemma(self) -> str:
        return min((mention.lemma for mention in self.mentions if mention.lemma), default=self.name)

    @property
    def names_something(self) -> bool:
        """Whether the form is neither a pronoun, a bare number nor a clause."""
        if len(self.words) > MAX_NAME_WORDS or len(self.name) > MAX_NAME_CHARACTERS:
            return False
        is_defined = not self.mentions
        if is_acronym(self.name) and (is_defined or any(m.proper for m in self.mentions)):
            return True
        has_letters = any(letter.isalpha() for letter in self.name)
        return has_letters and not all(word in _FUNCTION_WORDS for word in self.words)


def collect_forms(mentions: Iterable[Mention], other_names: Iterable[str]) -> list[SurfaceForm]:
    """Sort mentions by spelling. A place that several claims share counts once."""
    places: dict[tuple[str, int], Mention] = {}
    for mention in mentions:
        places.setdefault((spelling(mention.name), mention.start), mention)
    forms = {name: SurfaceForm(name) for name in map(spelling, other_names)}
    for (name, _), mention in sorted(places.items()):
        forms.setdefault(name, SurfaceForm(name)).mentions.append(mention)
    return [form for name, form in sorted(forms.items()) if name and form.names_something]


def spelling(name: str) -> str:
    return " ".join(name.split())


def commonest_type(votes: Mapping[EntityType, int]) -> EntityType:
    """A tagger says "concept" when it cannot tell, so such a vote counts for a third."""
    weights = {kind: n if kind == "concept" else 3 * n for kind, n in votes.items()}
    return max(sorted(weights), key=weights.__getitem__, default="concept")


def is_steady(kind: EntityType, votes: Counter[EntityType]) -> bool:
    return kind in EXCLUSIVE_TYPES and votes[kind] >= STEADY_TYPE_SHARE * votes.total()


class FormCluster:
    """A cluster of surface forms that name one entity."""

    def __init__(self, form: SurfaceForm) -> None:
        self.forms = [form]
        self.count = len(form.mentions)
        self.types = Counter(mention.entity_type for mention in form.mentions)

    @property
    def entity_type(self) -> EntityType:
        return commonest_type(self.types)

    @property
    def steady_type(self) -> EntityType | None:
        kind = self.entity_type
        return kind if is_steady(kind, self.types) else None

    def differs_in_type(self, other: "FormCluster") -> bool:
        """Whether one is steadily a person, say, and the other a place that is never a person."""
        return any(
            first.steady_type is not None
            and second.entity_type in EXCLUSIVE_TYPES
            and not second.types[first.steady_type]
            and not first.types[second.entity_type]
            for first, second in ((self, other), (other, self))
        )


class FormClusters:
    """A union-find over surface forms."""

    def __init__(self, forms: list[SurfaceForm]) -> None:
        self.forms = forms
        self.spellings = {form.words for form in forms}
        self._groups = {form.name: FormCluster(form) for form in forms}

    def __contains__(self, name: str) -> bool:
        return name in self._groups

    def __getitem__(self, name: str) -> FormCluster:
        return self._groups[name]

    def join(self, first: str, second: str) -> None:
        small, large = sorted((self[first], self[second]), key=lambda group: len(group.forms))
        if small is large:
            return
        large.forms += small.forms
        large.count += small.count
        large.types += small.types
        for form in small.forms:
            self._groups[form.name] = large

    def distinct(self, names: Iterable[str]) -> list[FormCluster]:
        return list(dict.fromkeys(self[name] for name in names))

    def groups(self) -> list[FormCluster]:
        return self.distinct(self._groups)
