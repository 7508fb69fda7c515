"""Which capitals mark a name, and which come from a sentence's start, a date or emphasis."""

import re
from collections import Counter
from collections.abc import Iterator

from ayextractor.nlp.lexicon import UNIT_SYMBOLS
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.syntax import Sentence, Token

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ", "PUNCT")
_OPENERS = frozenset(".!?:\"“‘'«([—–•*") | {"--", "``", "...", "…"}
_NOT_NAMES = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL")
_NAME_WORD = re.compile(r"[^\W_][\w&.'’+#-]*")


class CaseCounts:
    """How often each word has a capital or none, where its position does not force one."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self._upper: Counter[str] = Counter()
        self._lower: Counter[str] = Counter()
        self._firms: set[str] = set()
        for sentence in sentences:
            self._firms.update(_lower_case_firms(sentence))
            all_caps = is_all_caps(sentence)
            for token in sentence.tokens:
                if token.text.islower():
                    self._lower[token.lower] += 1
                elif not all_caps and not _opens(token) and token.word_after != "!":
                    self._upper[token.lower] += 1

    def is_firm(self, token: Token) -> bool:
        return token.text in self._firms

    def mostly_upper(self, token: Token) -> bool:
        return self._upper[token.lower] > self._lower[token.lower]

    def mostly_lower(self, token: Token) -> bool:
        return self._lower[token.lower] > 2 * self._upper[token.lower]

    def never_lower(self, token: Token) -> bool:
        return not self._lower[token.lower] and not self._lower[token.lemma]


def _lower_case_firms(sentence: Sentence) -> Iterator[str]:
    """Words with no capital in front that a legal form shows to be names: "npm, Inc.", "3i plc"."""
    for form in sentence.tokens[1:]:
        if form.lower.rstrip(".") in sentence.lexicon.legal_forms and not form.text.islower():
            word = sentence.tokens[form.index - 1 - (form.word_before == ",")]
            is_odd = not word.text[0].isupper() and any(map(str.isalpha, word.text))
            if is_odd and word.pos not in (*_CLOSED_CLASSES, "ADJ") and not word.child("det"):
                yield word.text


def _opens(token: Token) -> bool:
    """Whether any word would take a capital in this place."""
    before = token.word_before
    return not before or before in _OPENERS


def is_all_caps(sentence: Sentence) -> bool:
    """Whether a sentence is set in capitals, like a heading or a warranty."""
    words = [token for token in sentence.tokens if token.text.isalpha()]
    return len(words) > 1 and not any(token.text.islower() for token in words)


def is_name_word(token: Token, capitals: CaseCounts, all_caps: bool) -> bool:
    text, lexicon = token.text, token.lexicon
    if capitals.is_firm(token):
        return True
    if text.islower() or text == token.lower or not _NAME_WORD.fullmatch(text):
        return False
    if all_caps:
        return capitals.mostly_upper(token) and token.lower not in lexicon.function_words
    if text[0].isdigit():
        # A subject or owner such as "3M" is a name, unlike "5G" or "10MB".
        return token.entity == "ORG" or (token.dep in ("nsubj", "poss") and not token.child("det"))
    if _is_unit(token):
        return False
    if any(letter.isupper() for letter in text[1:]) and "-" not in text:
        return not _is_emphasis(token, capitals)
    if token.lower in lexicon.function_words or _is_date(token):
        return False
    if not _opens(token):
        return token.pos not in _CLOSED_CLASSES or len(text) == 1 or capitals.mostly_upper(token)
    # The tagger takes an interjection that it does not know for a name.
    is_exclaimed = token.word_after in (("!", ",") if "!" in token.sentence.text[-3:] else ("!",))
    if (is_exclaimed or token.lower in lexicon.imperatives) and not capitals.mostly_upper(token):
        return False
    looks_named = token.pos == "PROPN" or (token.entity and token.entity not in _NOT_NAMES)
    if capitals.mostly_upper(token) or _is_numbered(token):
        return True
    return bool(looks_named) and capitals.never_lower(token)


def _is_numbered(token: Token) -> bool:
    """As in "Python 3", "Directive 95/46/EC" and "Building A"."""
    following = token.sentence.tokens[token.index + 1 : token.index + 2]
    if token.lower in token.lexicon.labelled_nouns and any(
        re.fullmatch("[A-Z]", t.text) for t in following
    ):
        return True
    return token.tag in ("NN", "NNP") and any(
        number.text[0].isdigit()
        and not is_year(number.text)
        and (number.head is token or "/" in number.text)
        for number in token.sentence.tokens[token.index + 1 : token.index + 2]
    )


def _is_emphasis(token: Token, capitals: CaseCounts) -> bool:
    return token.text.isupper() and capitals.mostly_lower(token)


def _is_unit(token: Token) -> bool:
    follows_number = token.word_before[-1:].isdigit()
    return token.lower in UNIT_SYMBOLS and (follows_number or token.text[0].islower())


def _is_date(token: Token) -> bool:
    """Whether a capital is a month's or a day's. April may be a person, and Year end a name."""
    lexicon = token.lexicon
    beside = token.sentence.tokens[max(token.index - 1, 0) : token.index + 2]
    if token.lower in lexicon.months:
        return token.entity != "PERSON" or any(word.text[0].isdigit() for word in beside)
    in_name = sum(word.text.istitle() and word.pos == "PROPN" for word in beside) > 1
    return token.lower.removesuffix("s") in lexicon.time_nouns and not in_name
