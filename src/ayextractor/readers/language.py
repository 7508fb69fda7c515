"""Which language a text is in, by py3langid."""

import re
from functools import cache
from typing import Any

from ayextractor.core.languages import LANGUAGE_NAMES
from ayextractor.core.tokens import estimate_tokens

ENGLISH = "en"
SOLID_TOKENS = 50
"""The length from which a passage may count as being in another language than its document."""
SAMPLE_WORDS = 2000
LIKELIER, FAR_LIKELIER = 5, 1000
"""How many times likelier another language must be, for a text and for a passage."""
PRIORS = dict.fromkeys(LANGUAGE_NAMES, 5) | dict.fromkeys(("de", "es", "fr", "ru", "zh"), 15)
"""A few words fit many languages, and most documents are in the widely written ones."""
ARTICLE_WEIGHT = 4
"""The model sees only letters, so an article decides a close call for a language with a parser."""
PLAINLY_ENGLISH = 0.15
"""With this share of the commonest English words, the model is not loaded, which takes 0.4 s."""

_COMMONEST = frozenset("the and of are were with that has have from it this not".split())
_ARTICLES = dict.fromkeys(("a", "an", "the"), ENGLISH) | dict.fromkeys(("le", "les", "une"), "fr")
_PARTICLES = r"(?:v[ao]n|d[aeiou][nrs]?|del(?:la)?|l[ae]|y)\s+"
_NAME_OR_CODE = re.compile(rf"(?<!\S)(?:(?:{_PARTICLES})*+\W?[A-ZÀ-ÞĀ-Ž]|[!-~]*[\d/_])[!-ž’]*")


def detect_language(text: str) -> str:
    """An ISO 639-1 code. Latin script that is too short to tell counts as English."""
    return _unless_clearly_another(ENGLISH, text, LIKELIER)


def passage_language(text: str, document_language: str) -> str:
    """The document's language, unless there is solid evidence of another."""
    if estimate_tokens(text) < SOLID_TOKENS:
        return document_language
    return _unless_clearly_another(document_language, text, FAR_LIKELIER)


def language_code(hint: str) -> str:
    """The ISO 639-1 code in a hint such as `FR`, `fr-CA` or `French`."""
    codes = {name.lower(): code for code, name in LANGUAGE_NAMES.items()}
    given = hint.strip().lower()
    return codes.get(given) or re.split("[-_]", given)[0]


def _unless_clearly_another(assumed: str, text: str, times: float) -> str:
    words = _ordinary_words(text)
    if not words:
        return assumed
    if sum(word in _COMMONEST for word in words) > PLAINLY_ENGLISH * len(words):
        return ENGLISH
    odds = dict(_identifier().rank(" ".join(words)))
    for language in {_ARTICLES[word] for word in words if word in _ARTICLES}:
        odds[language] *= ARTICLE_WEIGHT
    likeliest: str = max(odds, key=lambda code: odds[code] * PRIORS.get(code, 1))
    return likeliest if odds[likeliest] > times * odds.get(assumed, 1) else assumed


def _ordinary_words(text: str) -> list[str]:
    """A sample, without names, numbers and addresses: they are foreign in any language."""
    words = text.split()
    sample = " ".join(words[:: len(words) // SAMPLE_WORDS + 1])[: 20 * SAMPLE_WORDS]
    if sum(map(str.isupper, sample)) > sum(map(str.islower, sample)):
        sample = sample.lower()
    # A short first word is more often an article or a question word than a name.
    sample = re.sub(r"^\W?\w{1,4} (?=[a-zà-ÿ])", lambda first: first[0].lower(), sample)
    return _NAME_OR_CODE.sub("", sample).split()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
