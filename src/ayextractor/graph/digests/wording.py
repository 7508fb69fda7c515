"""The few words that digests add to a document's own, in its language."""

import re
from collections.abc import Sequence

from ayextractor.core.wording import listed

_AND = {"en": "and", "fr": "et"}
_ALSO = {"en": "also ", "fr": "aussi "}
_LINKED = {"en": "{name}: linked to {others}.", "fr": "{name} : en lien avec {others}."}
_VOWEL_SOUND = re.compile(r"(?!eu|uni|us[ae]|ut[io])[aeiou]|h(?:eir|our|on[eo])", re.IGNORECASE)
_NOT = {"fr": "ne pas "}


def listing(names: Sequence[str], language: str) -> str:
    """Write "A, B and C"."""
    return listed(names, _AND[language]) if language in _AND else ", ".join(names)


def capitalised(text: str) -> str:
    """Start with a capital, unless the first word has a case of its own, as "iPhone" has."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def statement(subject: str, relation: str, target: str, negated: bool, language: str) -> str:
    """Write an edge on one line."""
    denial = _NOT.get(language, "not ") if negated else ""
    words = relation.replace("_", " ")
    if relation == "is_a":
        article = "an" if _VOWEL_SOUND.match(target) else "a"
        negation = "not " if negated else ""
        if language == "fr":
            return f"{subject} {'n’est pas' if negated else 'est'} {target}"
        return f"{subject} is {negation}{article} {target}"
    return f"{subject} {denial}{words} {target}"


def introduction(name: str, aliases: Sequence[str], others: Sequence[str], language: str) -> str:
    """Say what else an entity is called, and what it is linked to."""
    name = capitalised(name)
    if aliases:
        name = f"{name} ({_ALSO.get(language, '')}{', '.join(aliases)})"
    if not others:
        return f"{name}."
    template = _LINKED.get(language, "{name}: {others}.")
    return template.format(name=name, others=listing(others, language))
