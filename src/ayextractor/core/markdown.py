"""Putting a document's words into Markdown."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>|~&]|(?<!\w)_|_(?!\w)|^[#+-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def escaped(words: str) -> str:
    """The words on one line, with nothing that could pass for a citation, a link or a tag."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))
