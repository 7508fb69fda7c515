"""Which language a text is in. CLD2 decides, and function words settle what is too short for it."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

import pycld2

from ayextractor.core.tokens import estimate_tokens

UNDETERMINED = "und"
DEFAULT_LANGUAGE = "en"
SOLID_TOKENS = 50
"""The length from which a passage may count as being in another language than its document."""
SOLID_PERCENT = 80
SHORT_WORDS = 30
"""Up to this many words, CLD2 is misled by names and needs a second opinion."""
MIN_FOREIGN_WORDS = 5
"""The distinct lower-case words that bear CLD2 out where no function word or accent does."""
REPETITIVE = 20
"""Uses of the average word, above which a text is mostly repetition."""
SAMPLE_CHARACTERS = 60_000
SAMPLE_SLICES = 30

# Words that are as much at home in English ("a", "in", "met", "die") are left out.
FUNCTION_WORDS = {
    "en": "the and of is are was were to with for that has have from by it this at not be",
    "fr": "le la les un une des du de et est sont dans pour avec sur au aux qui que il elle ne pas"
    " ce cette ses nous vous je l qu à été était",
    "de": "der das und ist sind nicht ein eine einen mit den dem des zu auf für im sich wird",
    "es": "el la los las un una del de es en por para con que se su está",
    "it": "il la lo gli le un una di del della è che non con sono nel alla",
    "nl": "de het een en van niet op zijn voor naar wordt ook dat",
    "pt": "os um uma de da dos das é não com para que em na foi",
}
_VOCABULARIES = {language: frozenset(words.split()) for language, words in FUNCTION_WORDS.items()}
_ALL_FUNCTION_WORDS = frozenset().union(*_VOCABULARIES.values())
_NAME_PARTICLES = re.compile(
    r"\b(?:v[ao]n(?: de[rn]?)?|de(?: l[ao]s?)?|d[aeo]s|d[aiou]|del(?:la)?|l[ae]|[ae]l|bin|ten|y)"
    r"[ -](?=[A-ZÀ-Þ])|\b[dl]['’](?=[A-ZÀ-Þ])"
)
_BORROWED = re.compile(
    r"\b(?:de (?:facto|jure|novo)|et al|ad hoc|per (?:se|diem|capita)|en (?:route|masse)|status quo"
    r"|à la (?:carte|mode)|vis-à-vis|déjà vu|au (?:lait|pair)|(?:café|résumé|cliché|fiancée?"
    r"|protégée?|attaché|communiqué|décor|entrée|façade|naïve|exposé|jalapeño|rosé)s?)\b",
    re.IGNORECASE,
)
_SELDOM_WRITTEN = ("la", "ia", "ie", "eo", "vo")
"""CLD2 falls back on these for jargon, so they need a longer text."""
_ISO_CODES = {"iw": "he", "jw": "jv", "sco": "en"}
_WORD = re.compile(r"[^\W\d_]+")
_WHOLE_WORD = re.compile(r"\b[^\W\d_]++\b")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_LAST_LATIN = "\u024f"


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or `und`. Latin script that is too short to tell counts as English."""
    text = _ADDRESS.sub(" ", _sample(text))
    words = _WORD.findall(text)
    if len(distinct := dict.fromkeys(words)) * REPETITIVE < len(words):
        # CLD2 drops what repeats, and would judge a log or a form by the scraps that are left.
        words = list(distinct)
        text = " ".join(words)
    letters = "".join(words)
    if sum(letter > _LAST_LATIN for letter in letters) > len(letters) / 2:
        return _ask_cld2(text, best_effort=True)[0]
    return _latin_language(text, _ordinary_words(text))


def passage_language(text: str, document_language: str) -> str:
    """The document's language, unless there is solid evidence of another."""
    if estimate_tokens(text) < SOLID_TOKENS:
        return document_language
    language, percent = _ask_cld2(_sample(text))
    if language in (UNDETERMINED, document_language) or percent < SOLID_PERCENT:
        return document_language
    return language if detect_language(text) == language else document_language


def language_code(hint: str) -> str:
    """The ISO 639-1 code in a hint such as `FR`, `fr-CA` or `French`."""
    names = dict(pycld2.LANGUAGES)
    return re.split("[-_]", names.get(hint.strip().upper(), hint.strip()))[0].lower()


def _latin_language(text: str, ordinary: list[str]) -> str:
    """CLD2 proposes, but only the words that are not names can take a text out of English."""
    votes = Counter(
        language
        for word in ordinary
        for language, vocabulary in _VOCABULARIES.items()
        if word in vocabulary
    )
    distinct = list(dict.fromkeys(ordinary))
    proposed = _ask_cld2(text)[0]
    by_words = _ask_cld2(" ".join(ordinary))[0]
    if len(distinct) > SHORT_WORDS:
        language = proposed if by_words == UNDETERMINED else by_words
        if language != UNDETERMINED and (votes[language] or language not in FUNCTION_WORDS):
            return language
    if proposed in (UNDETERMINED, *_SELDOM_WRITTEN):
        return _weak_guess(text, ordinary, votes)
    has_accents = not "".join(distinct).isascii()
    has_english = votes[DEFAULT_LANGUAGE] > 0
    is_borne_out = (
        votes[proposed] > votes[DEFAULT_LANGUAGE]
        or (has_accents and not has_english)
        or (by_words == proposed and len(distinct) >= MIN_FOREIGN_WORDS * (1 + has_english))
    )
    return proposed if is_borne_out else _weak_guess(text, ordinary, votes)


def _weak_guess(text: str, ordinary: list[str], votes: Counter[str]) -> str:
    """Leave English only for accents, for two function words, or for one that opens the text."""
    most = max(votes.values(), default=0)
    leaders = [language for language in FUNCTION_WORDS if votes[language] == most]
    if not ordinary or (most and DEFAULT_LANGUAGE in leaders):
        return DEFAULT_LANGUAGE
    guesses = (_ask_cld2(sample, best_effort=True)[0] for sample in (text, " ".join(ordinary)))
    guess = next((guess for guess in guesses if guess in leaders), leaders[0] if most else None)
    if guess and not "".join(ordinary).isascii():
        return guess
    opener = _WORD.findall(text)[0].lower()
    opens_text = len(ordinary) > 2 and opener == ordinary[0] and opener in _VOCABULARIES[leaders[0]]
    if most * SHORT_WORDS < len(ordinary) or not (most > 1 or opens_text):
        return DEFAULT_LANGUAGE
    return guess or DEFAULT_LANGUAGE


def _ordinary_words(text: str) -> list[str]:
    """The words in lower case, without names, their particles, and what English has borrowed."""
    if sum(map(str.isupper, text)) > sum(map(str.islower, text)):
        text = text.lower()
    words = _WHOLE_WORD.findall(_BORROWED.sub(" ", _NAME_PARTICLES.sub("", text)))
    return [
        word.lower()
        for word, following in pairwise([*words, ""])
        if word[0] <= _LAST_LATIN
        and (word.islower() or (word.lower() in _ALL_FUNCTION_WORDS and following.islower()))
    ]


def _ask_cld2(text: str, *, best_effort: bool = False) -> tuple[str, int]:
    """The language, and the percentage of the text that is in it."""
    if not text.isprintable():  # CLD2 refuses control characters and non-characters.
        text = "".join(" " if unicodedata.category(char)[0] == "C" else char for char in text)
    _, code, percent, _ = pycld2.detect(text, isPlainText=True, bestEffort=best_effort)[2][0]
    code = _ISO_CODES.get(code, code).partition("-")[0]
    is_known = len(code) == 2 and code not in ("un", "xx")
    return (code if is_known else UNDETERMINED), percent


def _sample(text: str) -> str:
    if len(text) <= SAMPLE_CHARACTERS:
        return text
    size = SAMPLE_CHARACTERS // SAMPLE_SLICES
    starts = range(0, len(text), len(text) // SAMPLE_SLICES)
    return " ".join(text[start : start + size] for start in starts)
