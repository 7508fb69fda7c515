"""The languages that the rules know."""

from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.french import FRENCH

LEXICONS = {lexicon.code: lexicon for lexicon in (ENGLISH, FRENCH)}
