"""The one way to split and stem words, in any script.

A *word* is folded: it has no case or accents. A *term* is the Snowball stem of a word. An *exact
word* is for checking a quote: it keeps its accents and a number's sign, and % or $ is one too.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from ayextractor.core.memo import remembered
from ayextractor.core.tokens import UNSPACED

_SYLLABLES = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af\uac00-\ud7a3"
_KANA = "\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_THAI_TO_KHMER = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
_UNSPACED = f"{_SYLLABLES}{_KANA}{_THAI_TO_KHMER}\u1100-\u11ff"
_ACCENTS = "\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670"
_INDIC = "\u0900-\u0963\u0966-\u0dff"

_LETTER = rf"[^\W_{_UNSPACED}]|[{_INDIC}{_ACCENTS}]"
_RAISED = "¹²³⁰⁴-⁹¼-¾⅐-⅞"

# A mark between digits belongs to the word, since 1.5 is not 15. So does the end of C++ and C#.
# A power or a fraction does not, since 10³ is not 103.
WORD = re.compile(
    rf"([{_UNSPACED}]+)|(?:{_LETTER})(?:(?!(?<=\d)[{_RAISED}])(?:{_LETTER})|(?<=\d)[.,](?=\d))*"
    r"(?:(?<!\d)(?:\+\+|#)(?!\w))?"
)
LETTERS_OR_NUMBER = re.compile(r"\d+(?:[.,]\d+)*|\D+")
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
SYLLABLE = re.compile(f"[{_SYLLABLES}]")
NOT_LETTERS = re.compile(rf"(?![.,#+])[{_ACCENTS}\x00-/:-@\[-`{{-\x7f]")
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
)
SHORT_CODE = 3
"""A word of letters and digits that is no longer, such as 3M or H2O, stays one term."""
LONGEST_WORD = 64

_PUNCTUATION = r"!-/:-@\[-`{-~¡£¥§«¶·»¿،؛؟।€−\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20"
_GROUPED = r"\d{1,3}(?:[, \u00a0\u202f]\d{3})+(?!\d)"
# Letters are whatever is left, because `\w` leaves out the vowel signs of many scripts.
_EXACT_WORD = re.compile(
    rf"(?:(?<![^\s(])[-−])?(?:{_GROUPED}|\d+)(?:[.,]\d+)*|['’]t\b|[%$€£¥+#{UNSPACED}]"
    rf"|[^\s\d{UNSPACED}{_PUNCTUATION}]+"
)
_GROUP_MARK = re.compile(r"[, ](?=\d{3}(?!\d))")
_PLAIN_SIGNS = str.maketrans("’−", "'-", "\u00ad")

_STOP_WORDS = """
a about also am an and any are as at be been being both but by can could did do does for from had
has have he her him his how i if in into is it its me my of on or our s she so such t than that the
their them there these they this those to us was we were what when where which while who whom whose
why will with would you your
au aux ce ces cette d dans de des du elle en est et il ils l la le les lui ne ou par pas pour qu
que quel quelle quelles quels qui quoi sa se ses sont sur un une
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
ARTICLES = frozenset("the a an le la les l un une".split())
LINKING_WORDS = ARTICLES | frozenset(
    "and as at by for from in is of on or to with au aux d de des du en est et par pour sur".split()
)
"""Those that a name's initials may skip, as FDA skips the "and"."""

_CLASSICAL_PLURALS = dict(
    pair.split(":")
    for pair in """algae:alga bacteria:bacterium corpora:corpus criteria:criterion
    curricula:curriculum fungi:fungus genera:genus larvae:larva loci:locus nuclei:nucleus
    phenomena:phenomenon spectra:spectrum stimuli:stimulus strata:stratum taxa:taxon
    analyses:analysis hypotheses:hypothesis diagnoses:diagnosis viruses:virus""".split()
)

_INFLECTION = re.compile(r"(.)\1?(?:ies|ied|y|ed|ee?s?|s)?$")

Term = tuple[str, int, int]
"""A word or a term, and the span of the text that it stands for."""


class ExactWord(NamedTuple):
    key: str
    """The word in the one spelling by which it is compared."""
    start: int
    end: int


_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


@lru_cache(1 << 16)
def fold(word: str) -> str:
    if not word.isascii():
        apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
        word = unicodedata.normalize("NFC", NOT_LETTERS.sub("", apart)).translate(PLAIN_LETTERS)
    return THOUSANDS.sub("", word).replace(",", ".").lower()[:LONGEST_WORD]


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """One form for a folded word's endings, as in direct and directed. It need not be a word."""
    if word in STOP_WORDS:
        return word
    with _stemming:
        stemmed: str = _stemmer.stemWord(word)
    return word if stemmed in STOP_WORDS else stemmed


def singular(word: str) -> str:
    """For names, of which `stem` would join too many: universe and university."""
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if word in _CLASSICAL_PLURALS:
        return _CLASSICAL_PLURALS[word]
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "shes", "tches", "nches", "rches", "oaches")):
        return word[:-2]
    return word[:-1] if word.endswith(("s", "eaux")) else word


def uninflected(word: str) -> str:
    """Tells apart words that share a stem by derivation: operator and operations."""
    return _INFLECTION.sub(r"\1", word)


def words_in(text: str) -> Iterator[Term]:
    """Folded words with their spans. A run of a script without spaces is one word."""
    for match in WORD.finditer(text):
        if word := fold(match[0]):
            yield word, match.start(), match.end()


@remembered
def words_of(text: str) -> tuple[str, ...]:
    """Folded words, for comparing names and phrases."""
    return tuple(word for word, _, _ in words_in(text))


def lower_words(text: str) -> list[str]:
    """Words with their accents, for looking up in a lexicon."""
    return [match[0].lower() for match in WORD.finditer(text)]


def terms_in(text: str) -> Iterator[Term]:
    """Stems with their spans. TK1044 has the terms of TK-1044.

    Where no spaces part the words, every two neighbouring characters are a term.
    """
    for match in WORD.finditer(text):
        if match[1]:
            yield from _pairs(match[1], match.start())
            continue
        is_whole = match[0].isalpha() or len(match[0]) <= SHORT_CODE
        for part in [match] if is_whole else LETTERS_OR_NUMBER.finditer(text, *match.span()):
            if word := fold(part[0]):
                yield stem(word), part.start(), part.end()


@remembered
def content_terms(text: str) -> frozenset[str]:
    """The stems of all but the stop words, for measuring what two texts share."""
    return frozenset(term for term, _, _ in terms_in(text)) - STOP_WORDS


def query_terms(query: str) -> list[str]:
    """Each term once. Stop words count only in capitals, as in WHO, or if there is nothing else."""
    found = list(terms_in(query))
    is_shouted = query.isupper()
    keywords = [
        term
        for term, start, end in found
        if term not in STOP_WORDS
        or (end - start > 1 and query[start:end].isupper() and not is_shouted)
    ]
    return list(dict.fromkeys(keywords or (term for term, _, _ in found)))


def exact_words_in(text: str) -> list[ExactWord]:
    return [ExactWord(_exact_key(match[0]), *match.span()) for match in _EXACT_WORD.finditer(text)]


def numbers_in(text: str) -> set[str]:
    return {word.key for word in exact_words_in(text) if word.key[-1:].isdigit()}


def _exact_key(word: str) -> str:
    key = unicodedata.normalize("NFKC", word.translate(_PLAIN_SIGNS)).casefold()
    return _GROUP_MARK.sub("", key) if key[-1:].isdigit() else key


def _pairs(run: str, origin: int) -> Iterator[Term]:
    letters: list[Term] = []
    for at, character in enumerate(run, origin):
        # A kana and its voicing mark, or the jamo of a syllable, may come as several characters.
        if letters and len(joined := fold(letters[-1][0] + character)) == 1:
            letters[-1] = joined, letters[-1][1], at + 1
        elif folded := fold(character):
            letters.append((folded, at, at + 1))
    for position, (letter, start, end) in enumerate(letters, 1):
        if len(letters) == 1 or SYLLABLE.match(letter):
            yield letter, start, end
        if position < len(letters):
            yield letter + letters[position][0], start, letters[position][2]
