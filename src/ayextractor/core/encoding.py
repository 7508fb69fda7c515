"""From bytes to text, in whatever encoding they were saved."""

import re
from contextlib import suppress

HEAD_BYTES = 8192
STRAY_CONTROLS = 2
MIN_DISTINCT_BYTES = 5
"""With fewer different bytes outside ASCII, a rare code page would win only by chance."""

_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_CONTROLS_IN_TEXT = re.compile(rb"\0\0\0\0+|(?<=[^\0]{3})\0+\Z|\x1b\[|\x08[ -~]")
"""Padding, and a terminal's colours and overstrikes, with which text would pass for binary."""


def decode_text(content: bytes) -> str:
    """An HTML or XML file's declared charset counts where it fits the bytes."""
    text = content.decode("utf-8-sig", "replace")
    # One byte pasted from a Windows file would make the detector give up UTF-8 for the whole.
    if len(text) - len(text.encode("ascii", "ignore")) > 3 * text.count("\ufffd"):
        return text
    return content.decode(_encoding_of(content) or "utf-8", "replace").removeprefix("\ufeff")


def decode_labelled(content: bytes, charset: str | None) -> str:
    """Text whose charset is named beside it, as in mail. A name that does not fit is ignored."""
    is_latin = re.fullmatch("(?i)iso.?8859.?1|latin.?1", charset or "")
    for name in ("utf-8" * (not content.isascii()), "cp1252" if is_latin else charset, "ascii"):
        with suppress(LookupError, ValueError):
            return content.decode(name or "").removeprefix("\ufeff")
    return decode_text(content)


def looks_like_text(content: bytes) -> bool:
    """Text may be padded with NULs or hold a few control characters, but not both."""
    head = content[:HEAD_BYTES]
    if (encoding := _encoding_of(head)) is None:
        return False
    text = head.decode(encoding, "replace")
    return "\0" not in text or len(_CONTROL.findall(text)) <= STRAY_CONTROLS


def wide_encoding(content: bytes) -> str | None:
    """UTF-16 or UTF-32 with its byte order, in which a line end is more than one byte."""
    name = _encoding_of(content) or ""
    if name in ("utf-16", "utf-32"):
        name += "-le" if content.startswith(b"\xff") else "-be"
    return name if name.startswith(("utf-16", "utf-32")) else None


def _encoding_of(content: bytes) -> str | None:
    from chardet import EncodingEra, detect

    has_evidence = len(set(content.translate(None, bytes(range(128))))) >= MIN_DISTINCT_BYTES
    has_evidence |= bool(re.search(rb"(?i)(charset|encoding) ?=", content[:HEAD_BYTES]))
    return detect(
        _CONTROLS_IN_TEXT.sub(b"", content),
        encoding_era=~EncodingEra.MAINFRAME if has_evidence else EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,  # The first accent may stand at the very end.
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
