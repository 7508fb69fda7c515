"""Putting a document's words into Markdown."""

import re

MARKUP = re.compile(r"[\\`*_\[\]<>|#~]|&(?=#?\w+;)")


def escaped(words: str) -> str:
    """The words on one line, with nothing in them that would be read as markup."""
    return MARKUP.sub(r"\\\g<0>", " ".join(words.split()))
