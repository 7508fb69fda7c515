"""The proper names in a text, found from its capitals and its parse."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ayextractor.core.models import Mention
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.capitalization import CaseCounts, is_all_caps, is_name_word
from ayextractor.nlp.definitions import defined_terms
from ayextractor.nlp.name_types import name_types, noun_type
from ayextractor.nlp.phrases import detokenize, first_token, hyphenated
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.syntax import NOUNS, Sentence, Token

MAX_NAME_TOKENS = 12
MAX_ACRONYM_LENGTH = 6

CODES = ("CFR", "C.F.R.", "FR", "USC", "U.S.C.")
"""Bodies of law that are cited with a number before them."""
_ROMAN = re.compile(r"[IVX]+\.?")
_DESIGNATION = re.compile(r"\d[\w./–-]*")


def find_mentions(sentences: list[Sentence], known_names: Iterable[str] = ()) -> list[Mention]:
    """Every proper name, in text order. Mentions never overlap."""
    defined = {term for sentence in sentences for term in defined_terms(sentence)}
    acronyms = find_acronyms("\n\n".join(sentence.text for sentence in sentences))
    titled = (
        name for name in acronyms.values() if name[0].isupper() and name.split()[-1].istitle()
    )
    terms = (term for term in defined if " " in term and term[0].isupper())
    capitals, known = CaseCounts(sentences), _Gazetteer([*known_names, *titled, *terms])
    names = [
        run
        for sentence in sentences
        for run in _runs(sentence, capitals, known)
        if known.holds(run) or _is_name(run, capitals)
    ]
    return [
        Mention(
            name=detokenize(run),
            entity_type=entity_type,
            proper=True,
            local=_is_local(run, capitals, defined),
            start=run[0].start,
            end=run[-1].end,
        )
        for run, entity_type in zip(names, name_types(names, sentences, acronyms), strict=True)
    ]


class _Gazetteer:
    """The names that the user gives or an acronym spells, whatever their capitals."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings = {"".join(name.split()) for name in names}
        self._openings = {name[:at] for name in self._spellings for at in range(len(name))}

    def holds(self, run: list[Token]) -> bool:
        return "".join(token.text for token in run) in self._spellings

    def find(self, tokens: list[Token]) -> Iterator[tuple[int, list[Token]]]:
        """Each name with the index of its first token. A longer one comes after a shorter."""
        for first in range(len(tokens) if self._spellings else 0):
            spelled = ""
            for token in tokens[first : first + MAX_NAME_TOKENS]:
                spelled += token.text
                if spelled in self._spellings:
                    yield first, tokens[first : token.index + 1]
                if spelled not in self._openings:
                    break


def _is_local(run: list[Token], capitals: CaseCounts, defined: set[str]) -> bool:
    """Whether a name is a capitalised common noun: "the Board", a contract's "Order Form"."""
    lexicon, word = run[0].lexicon, run[0]
    is_ordinary = [
        not capitals.never_lower(t) or noun_type(t.lower.removesuffix("s"), lexicon) for t in run
    ]
    if detokenize(run) in defined:
        return bool(is_ordinary[-1] and (is_ordinary[0] or not run[1:])) and not word.text.islower()
    is_listed = noun_type(word.lower, lexicon) or word.lower in lexicon.general_nouns
    is_pointed = word.word_before in lexicon.definite | lexicon.demonstratives
    return (
        len(run) == 1 and word.text.istitle() and bool(is_listed or (is_pointed and is_ordinary[0]))
    )


def _runs(sentence: Sentence, capitals: CaseCounts, known: "_Gazetteer") -> Iterator[list[Token]]:
    tokens = sentence.tokens
    all_caps = is_all_caps(sentence)
    named = [is_name_word(token, capitals, all_caps) for token in tokens]
    given = dict(known.find(tokens))
    index = done = 0
    while index < len(tokens):
        if title := given.get(index):
            index = done = title[-1].index + 1
            yield title
            continue
        if not named[index] and not _opens_name(tokens[index], named):
            index += 1
            continue
        run = [tokens[index]]
        word = hyphenated(tokens[index])
        before = tokens[index - 1]
        if index > done and tokens[index].text in CODES and before.text.isdigit():
            run = [before, *run]
        elif word[0].text.istitle() and word[0].index >= done:
            run = word
        while len(run) <= MAX_NAME_TOKENS and (more := _continuation(run, named)):
            run += more
        # "The Oslo Centre for Law and Ethics (CLE)" ends where the name that it holds does.
        last = max((given[t.index][-1].index for t in run if t.index in given), default=0)
        run += tokens[run[-1].index + 1 : last + 1]
        index = done = run[-1].index + 1
        yield _without_office(run)


def _without_office(run: list[Token]) -> list[Token]:
    """The person in "Chief Executive Officer Ada Byrne"."""
    for at, office in enumerate(run[:-2]):
        opens_person = run[at + 1].entity == "PERSON" and run[at + 1].entity_start > office.start
        is_title = at == 0 and office.lower in office.lexicon.titles
        if opens_person and office.lower in office.lexicon.person_nouns and not is_title:
            return run[at + 1 :]
    return run


def _opens_name(token: Token, named: list[bool]) -> bool:
    """Whether a title, or a common word at the start of a sentence, begins the name after it."""
    following = token.index + 1
    if following == len(named) or not named[following] or token.lower in token.lexicon.imperatives:
        return False
    if token.lower.rstrip(".") in token.lexicon.titles:
        return token.text[0].isupper() or token.lexicon.head_initial
    is_kind = token.lexicon.head_initial and token.pos == "NOUN" and token.entity != "PER"
    second = token.sentence.tokens[following]
    is_joined = token.entity_start == token.start == second.entity_start or (
        token.dep == "compound" and token.head is second and not second.entity and not is_kind
    )
    return (
        (is_kind or (token.text[0].isupper() and token.pos == "PROPN"))
        and is_joined
        and token.lower not in token.lexicon.function_words
        and token.lower not in token.lexicon.vague_adjectives
        and not (token.lower.endswith("ment") and token.lexicon.head_initial and not is_kind)
    )


def _continuation(run: list[Token], named: list[bool]) -> list[Token]:
    """The tokens that carry a name on, if any."""
    last = run[-1]
    ahead = last.sentence.tokens[last.index + 1 : last.index + 4]
    if not ahead:
        return []
    if suffix := _suffix(last, ahead):
        return suffix
    if named[ahead[0].index] or _is_designation(ahead[0], last):
        return ahead[:1]
    if last.lexicon.head_initial and (rest := _lowercase_rest(run, ahead)):
        return rest
    if len(ahead) > 1 and last.end == ahead[0].start and ahead[0].text in "-–":
        joined = ahead[0].end == ahead[1].start
        fits = named[ahead[1].index] or ahead[1].text[0].isdigit() or ahead[1].pos == "PROPN"
        return ahead[:2] if joined and (fits or len(last.text) == 1) else []
    for count in (1, 2):
        if len(ahead) > count and named[ahead[count].index]:
            linked = _links(run, ahead[:count], ahead[count])
            return ahead[: count + 1] if linked else []
    return []


def _suffix(last: Token, ahead: list[Token]) -> list[Token]:
    """The rest of "Tesla, Inc.", "Regulation No. 155" or "ISO/SAE 21434"."""
    match [token.text for token in ahead]:
        case [",", form, *_] if form.lower().rstrip(".") in last.lexicon.legal_forms:
            return ahead[:2]
        case [form, *_] if (
            form in (*last.lexicon.legal_forms, "fils", "père") and last.pos == "PROPN"
        ):
            return ahead[:1]
        case ["the", "Elder" | "Younger" | "Great", *_]:
            return ahead[:2]
        case ["No" | "part" | "§", number, *_] if number[0].isdigit():
            return ahead[:2]
        case [number, "/", issuer] if "/" in number and number[0].isdigit() and issuer.isupper():
            return ahead
        case ["/", issuer, number] if (last.text + issuer).isupper() and number.isdigit():
            return ahead
    return []


def _lowercase_rest(run: list[Token], ahead: list[Token]) -> list[Token]:
    """French gives a capital only to the first word of "Institut du radium"."""
    last, lexicon = run[-1], run[-1].lexicon
    is_kind = run[0].lower in lexicon.noun_types or first_token(run[0]).pos == "DET"
    if last.entity not in ("ORG", "LOC", "MISC") or not is_kind:
        return []
    inside = list(takewhile(lambda token: token.entity_start == last.entity_start, ahead))
    for count, token in enumerate(inside, 1):
        if token.pos in ("NOUN", "ADJ"):
            return inside[:count]
        if token.lower not in lexicon.name_links | lexicon.definite:
            break
    return []


def _is_designation(token: Token, last: Token) -> bool:
    """Whether a number belongs to the name before it, as in "Boeing 737"."""
    if token.text.isupper() and len(token.text) == 1 and token.text != "I":
        return token.pos != "DET" or last.lower in token.lexicon.labelled_nouns
    if token.text == "I":
        return token.pos != "PRON"
    if not _DESIGNATION.fullmatch(token.text) or is_year(token.text) or last.text[0].isdigit():
        return False
    same_entity = token.entity and token.entity_start == last.entity_start
    counts = token.head.is_plural or token.head.text == "%" or token.head.pos == "NUM"
    is_model = token.head is last.head and last.dep in ("compound", "nmod")
    return bool(same_entity or token.head is last or is_model or last.head is token) and not (
        counts and token.head is not last and not is_model
    )


def _links(run: list[Token], between: list[Token], following: Token) -> bool:
    lexicon = following.lexicon
    last, link = run[-1], between[0].lower
    same_entity = bool(last.entity) and last.entity_start == following.entity_start
    if len(between) == 2 and between[1].lower not in lexicon.definite:
        return False
    if link in lexicon.name_particles:
        return len(between) == 1 or same_entity
    if link in lexicon.name_links:
        takes_complement = last.lower in lexicon.noun_types or last.lower in lexicon.titles
        is_body = lexicon.noun_types.get(last.lower) == "organization" and between[0].head is last
        if (link in lexicon.of and takes_complement) or (
            is_body and last.lower not in lexicon.firms
        ):
            return True
        is_role = last.lower in lexicon.person_nouns
        # English gives no article to a name, so "the Order of Merit" is one name.
        is_headed = link == "of" and len(between) == 1 and last.child("det") is not None
        return (same_entity or is_headed) and not last.text.isupper() and not is_role
    if link in ("and", ",") and same_entity and len(between) == 1:
        return last.entity == "ORG" and _is_one_body(run, link, following)
    return link == "'s" and same_entity and last.entity != "PERSON"


def _is_one_body(run: list[Token], link: str, following: Token) -> bool:
    """Tell "Food and Drug Administration" from "Boeing and Airbus"."""
    lexicon = following.lexicon
    if run[-1].lower in lexicon.noun_types:
        return False
    has_link = link == "and" and any(token.lower in lexicon.name_links for token in run)
    heads = (following, following.head, following.head.head)
    is_headed = any(
        head.lower in lexicon.noun_types and head.entity_start == following.entity_start
        for head in heads
    )
    return has_link or is_headed or following.has(["&"])


def _is_name(run: list[Token], capitals: CaseCounts) -> bool:
    first, lexicon = run[0], run[0].lexicon
    word = first.lower.rstrip(".")
    if len(run) > MAX_NAME_TOKENS or (word in lexicon.locators and len(run[-1].text) < 5):
        return False
    if all(token.lower.rstrip(".") in lexicon.titles for token in run):
        return False
    if len(run) > 1:
        return any(len(token.text.rstrip(".")) > 1 for token in run)
    if capitals.is_firm(first):
        return True
    if len(word) < 2 or word in lexicon.locators or _ROMAN.fullmatch(first.text):
        return False
    if first.text.isupper() and len(word) <= MAX_ACRONYM_LENGTH:
        return True
    if first.entity in ("NORP", "LANGUAGE") and first.pos not in NOUNS:
        return False
    if first.entity == "PER" and first.index:
        return True
    if first.pos not in NOUNS and not capitals.mostly_upper(first):
        return False
    is_adjective = first.pos == "ADJ" and first.dep == "amod" and first.entity != "ORG"
    return not capitals.mostly_lower(first) and not is_adjective
