"""A token count that needs no vocabulary, for sizes and limits."""

import re

from ayextractor.core.memo import remembered

# Scripts that are written without spaces cost about one token a character.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

TOKEN = re.compile(rf"[{UNSPACED}]|\d{{1,3}}|[^\W\d{UNSPACED}]{{1,8}}|\S")
"""One estimated token: up to eight letters, up to three digits, or any other visible character."""


@remembered
def estimate_tokens(text: str) -> int:
    """Count tokens. The count of two texts joined by white space is the sum of their counts."""
    return TOKEN.subn("", text)[1]
