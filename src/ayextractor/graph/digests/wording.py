"""The few words that digests add to a document's own, in its language."""

from collections.abc import Sequence

_AND = {"en": " and ", "fr": " et "}
_ALSO = {"en": "also ", "fr": "aussi "}
_LINKED = {"en": "{name}: linked to {others}.", "fr": "{name} : en lien avec {others}."}
_NOT = {"fr": "ne pas "}


def listing(names: Sequence[str], language: str) -> str:
    """Write "A, B and C"."""
    if len(names) < 2:
        return "".join(names)
    return ", ".join(names[:-1]) + _AND.get(language, ", ") + names[-1]


def capitalised(text: str) -> str:
    """Start with a capital, unless the first word has a case of its own, as "iPhone" has."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def statement(subject: str, relation: str, target: str, negated: bool, language: str) -> str:
    """Write an edge on one line."""
    denial = _NOT.get(language, "not ") if negated else ""
    return f"{subject} {denial}{relation.replace('_', ' ')} {target}"


def introduction(name: str, aliases: Sequence[str], others: Sequence[str], language: str) -> str:
    """Say what else an entity is called, and what it is linked to."""
    name = capitalised(name)
    if aliases:
        name = f"{name} ({_ALSO.get(language, '')}{', '.join(aliases)})"
    if not others:
        return f"{name}."
    template = _LINKED.get(language, "{name}: {others}.")
    return template.format(name=name, others=listing(others, language))
