"""Negation by word lists, to check a model's claims in languages with or without a parser."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ayextractor.nlp.grounding import Span
from ayextractor.nlp.words import exact_words_in

VERB_REACH, NOUN_REACH = 5, 3
"""How many words before a verb or a noun phrase a negator may stand."""

_ASIDE = re.compile(r",[^,]*,|\([^()]*\)")
_PAUSE = re.compile(r"[,;:.!?—“”\"，；：。]|--")
_CONTRAST = re.compile(
    r"[;.!?；。但而]|\b(?:but|while|whereas|yet|mais|tandis|aber|sondern|pero|sino|ma|mas|maar|но)\b"
)
_CONJUNCTION = re.compile(r"\b(?:and|who|which|because|et|qui|und|y|и)\b")


@dataclass(frozen=True)
class Negators:
    words: frozenset[str]
    verbs: frozenset[str] = frozenset()
    """Words that deny the verb after them, but can as well be a plain predicate."""
    undone_by: frozenset[str] = frozenset()
    """What makes an idiom of the negator before it, as in "not only"."""
    may_follow: bool = False
    """Whether the negator can stand after the object."""

    def first_in(self, text: str, *, verbs: bool = False, last: int = 0) -> str | None:
        """The first negator of a text, or of its `last` words."""
        found = exact_words_in(text)[-last:]
        for word, following in pairwise([*found, None]):
            assert word
            if following and following.key in self.undone_by:
                continue
            is_compound = text[word.end : word.end + 1] == "-" and text[word.end + 1 :][:1] != "-"
            if (word.key in self.words and not is_compound) or (verbs and word.key in self.verbs):
                return "not" if word.key == "'t" else word.key
        return None

    def opens(self, phrase: str) -> bool:
        """Whether a noun phrase denies its own clause, as "no ferry" does."""
        first, *rest = phrase.split()[:2] or [""]
        return first.casefold() in self.words and self.undone_by.isdisjoint(rest)

    def near(
        self, text: str, subject: Span, predicate: Span | None, target: Span | None
    ) -> str | None:
        """A negator that could bear on the statement. Without one, it is certainly affirmed."""
        spans = sorted(span for span in (subject, predicate, target) if span)
        lead = _clause_end(_ASIDE.sub(" ", text[: spans[0].start]))
        # A negator inside the object belongs to the object: "said that it is not".
        inner = text[spans[0].start : spans[-1].start if spans[-1] == target else spans[-1].end]
        opening = text[slice(*target)].split()[:1] if target else []
        after = _clause_start(text[spans[-1].end :])
        nearby = (lead, _CONTRAST.split(inner)[-1], *opening, after)
        return next(filter(None, (self.first_in(part, verbs=True) for part in nearby)), None)

    def deny(self, text: str, subject: Span, predicate: Span | None, target: Span | None) -> bool:
        """Whether a negator certainly bears on the statement, and not on a clause beside it."""
        ends = sorted(end for end in (subject, target) if end)
        leads = [(_clause_end(text[: end.start]), NOUN_REACH) for end in ends]
        if any(self.first_in(lead, last=reach) for lead, reach in leads):
            return True
        if self.may_follow and self.first_in(_clause_start(text[ends[-1].end :])):
            return True
        if predicate:
            origin = subject.end if subject.end <= predicate.start else 0
            lead = _clause_end(_ASIDE.sub(" ", text[origin : predicate.start]))
            beside = text[predicate.end :].split()[:2] if target is None else []
            if self.first_in(lead, verbs=True, last=VERB_REACH) or self.opens(" ".join(beside)):
                return True
            if target is None or subject.start <= predicate.start <= target.start:
                return False
        between = _ASIDE.sub(" ", text[ends[0].end : ends[-1].start])
        return bool(self.first_in(_CONTRAST.split(between)[-1]))


def _clause_end(text: str) -> str:
    for boundary in (_PAUSE, _CONTRAST, _CONJUNCTION):
        text = boundary.split(text)[-1]
    return text


def _clause_start(text: str) -> str:
    for boundary in (_PAUSE, _CONTRAST, _CONJUNCTION):
        text = boundary.split(text)[0]
    return " ".join(text.split()[:NOUN_REACH])


def _negators(words: str, verbs: str = "", idioms: str = "", *, follow: bool = False) -> Negators:
    first, second, third = (frozenset(each.split()) for each in (words, verbs, idioms))
    return Negators(first, second, third, follow)


_ENGLISH = _negators(
    "not 't no never neither nor cannot none nobody nothing",
    "fail fails failed refuse refuses refused declined ceased denied denies unable without hardly "
    "scarcely",
    "only just merely doubt sooner less fewer more later",
)
NEGATORS = {
    "en": _ENGLISH,
    "und": _ENGLISH,
    "fr": _negators(
        "ne n pas jamais aucun aucune nul nulle ni rien guère",
        "sans refuse refusé refusa cessé cessa",
        "seulement moins",
    ),
    "de": _negators(
        "nicht nie niemals kein keine keinen keinem keiner keines weder niemand nichts",
        "ohne",
        "nur",
        follow=True,
    ),
    "nl": _negators("niet nooit geen niemand niets noch", "zonder", "alleen", follow=True),
    "es": _negators("no nunca jamás ni ningún ninguna ninguno nadie tampoco", "sin", "solo sólo"),
    "pt": _negators("não nunca jamais nem nenhum nenhuma ninguém", "sem", "só apenas"),
    "it": _negators("non mai né nessun nessuno nessuna", "senza", "solo soltanto"),
    "ru": _negators("не нет ни никогда нельзя", "без", "только"),
    "pl": _negators("nie nigdy ani żaden żadna żadne", "bez", "tylko"),
    "zh": _negators("不 没 沒 未", "无 無 非 别 別", "仅 僅 但 久 过 過 少 来 來"),
}
"""A language that is not listed has its negation taken on trust."""
