"""From bytes to text, in whatever encoding they were saved."""

import codecs
import re
from collections.abc import Iterable

from ayextractor.readers.language import detect_language, is_known_language

HEAD_BYTES = 8192
SAMPLE_BYTES = 16_384
MAX_CONTROL_SHARE = 0.03
STRAY_CONTROLS = 2
MIN_COMMON_SHARE = 0.8
"""The share of everyday characters that marks an East Asian encoding as the right one."""
COMMON_SHARE_MARGIN = 0.04

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Each national standard keeps its everyday characters in known ranges of codes. Korean reads as
# everyday Chinese but not the other way round, so it comes first and wins a near tie.
_COMMON_CODES = {
    "euc_kr": ((0xA1A1, 0xA3FE), (0xB0A1, 0xC8FE)),
    "gb2312": ((0xA1A1, 0xA3FE), (0xB0A1, 0xD7FE)),
    "euc_jp": ((0xA1A1, 0xA5FE), (0xB0A1, 0xCFFE)),
    "cp950": ((0xA140, 0xA2FE), (0xA440, 0xC67E)),
}
_EVERYDAY = {
    "cp949": "euc_kr",
    "gb18030": "gb2312",
    "cp932": "euc_jp",
    "euc_jp": "euc_jp",
    "cp950": "cp950",
    "gbk": "cp950",  # Traditional characters, saved on a mainland system.
}
_WESTERN_PAGES = ("cp1252", "mac_roman", "cp850")
# The other code pages for Latin script, with the languages that each is for and their letters.
_CENTRAL_EUROPEAN = {
    **dict.fromkeys(("hr", "bs", "sr", "sl"), "čćđšž"),
    "pl": "ąćęłńóśźż",
    "cs": "áčďéěíňóřšťúůýž",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "hu": "áéíóöőúüű",
    "ro": "ăâîşţ",
}
_EASTERN_PAGES = {
    "cp1250": _CENTRAL_EUROPEAN,
    "iso8859_2": _CENTRAL_EUROPEAN,
    "cp1254": {"tr": "âçğıîöşûü"},
    "cp1257": {"lt": "ąčęėįšųūž", "lv": "āčēģīķļņšūž", "et": "äöõüšž"},
}
_OTHER_ALPHABETS = (
    *("cp1251", "koi8_r", "cp866", "iso8859_5"),
    *("cp1253", "iso8859_7", "cp1255", "cp1256", "cp874"),
)
_ONE_LANGUAGE_PAGES = ("cp1253", "iso8859_7", "cp874")
"""Greek and Thai are told by their letters alone, so even garbled text passes for them."""
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_OVERSTRIKE = re.compile(rb"([!-~])\x08\1|_\x08")
_HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]+")
_HIRAGANA = re.compile("[ぁ-ん]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_UNDECODED = re.compile("[\udc80-\udcff]")
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")
_TYPOGRAPHY = "’‘“”„«»–—…•·€£°©®™§¿¡\u00a0\u00ad"


def decode_text(content: bytes, declared: str | None = None) -> str:
    """Decode a text file. A declared encoding counts only where the bytes leave a choice."""
    if wide := wide_encoding(content):
        return content.decode(wide, "replace").removeprefix("\ufeff")
    content = content.removeprefix(codecs.BOM_UTF8)
    if content.isascii() and b"\x1b$B" in content:
        return content.decode("iso2022_jp", "replace")
    text = content.decode("utf-8", "surrogateescape")
    stray = _UNDECODED.subn("", text)[1]
    sequences = len(text) - len(text.encode("ascii", "ignore")) - stray
    if stray <= sequences / 2:
        # A few stray bytes in UTF-8 are pieces pasted from a Windows file.
        return _UNDECODED.sub(_as_windows_character, text)
    return content.decode(_text_codec(declared) or _legacy_encoding(content), "replace")


def looks_like_text(content: bytes) -> bool:
    """Text may be padded with NULs or hold a few control characters, but not both."""
    head = content[:HEAD_BYTES]
    if wide := wide_encoding(content):
        head = head.decode(wide, "replace").encode()
    share = 0 if b"\0" in head else MAX_CONTROL_SHARE
    return len(_CONTROL.findall(_OVERSTRIKE.sub(b"", head))) <= max(
        STRAY_CONTROLS, share * len(head)
    )


def wide_encoding(content: bytes) -> str | None:
    """UTF-16 or UTF-32, told by the byte-order mark or by the rhythm of the high bytes."""
    for mark, name in _MARKS:
        if content.startswith(mark):
            return name
    head = content[:HEAD_BYTES].rstrip(b"\0")
    head = content[: len(head) + -len(head) % 4]
    for name, top, plane, low in (("utf-32-le", 3, 2, 0), ("utf-32-be", 0, 1, 3)):
        fits = len(head) >= 8 and not any(head[top::4]) and max(head[plane::4]) <= 2
        if fits and head[low::4].count(0) < len(head) / 8:
            return name
    even, odd = _share_of_small(head[::2]), _share_of_small(head[1::2])
    if abs(even - odd) > 0.5:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None if head.isascii() else _wide_east_asian(head[: len(head) // 2 * 2])


def _share_of_small(lane: bytes) -> float:
    """The high bytes of all alphabets from Latin to Arabic are under 9."""
    return sum(byte < 9 for byte in lane) / max(len(lane), 1)


def _wide_east_asian(head: bytes) -> str | None:
    for name in ("utf-16-le", "utf-16-be"):
        text = head[:512].decode(name, "replace")
        has_punctuation = any(mark in text for mark in "。、，\n")
        if has_punctuation and max(_common_share(text, c) for c in _EVERYDAY) >= MIN_COMMON_SHARE:
            return name
    return None


def _as_windows_character(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "ignore")


def _text_codec(label: str | None) -> str | None:
    """The codec for a declared label, widened as browsers widen it."""
    try:
        name = codecs.lookup(label or "").name
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    if name.startswith(("utf", "ascii", "idna", "puny")) or "escape" in name:
        return None
    wider = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
    return wider.get(name, name)


def _legacy_encoding(content: bytes) -> str:
    sample = _telling_sample(content)
    shares = {name: _common_share(sample.decode(name, "replace"), name) for name in _EVERYDAY}
    best = max(shares.values())
    runs = [len(run) for run in _HIGH_RUN.findall(sample)]
    in_long_runs = sum(length for length in runs if length >= 3) / sum(runs)
    if best >= MIN_COMMON_SHARE:
        return next(name for name, share in shares.items() if share >= best - COMMON_SHARE_MARGIN)
    if in_long_runs < 0.5:
        return _eastern_page(sample) or _least_odd(sample, _WESTERN_PAGES)
    return _other_alphabet(sample)


def _telling_sample(content: bytes) -> bytes:
    """The lines that hold bytes outside ASCII, however far into the file they are."""
    pieces: list[bytes] = []
    size = position = 0
    while size < SAMPLE_BYTES and (high := _HIGH_RUN.search(content, position)):
        start = max(high.start() - 200, position)
        end = content.find(b"\n", high.start(), start + SAMPLE_BYTES)
        position = end if end >= 0 else start + SAMPLE_BYTES
        pieces.append(content[start:position])
        size += position - start
    return b"".join(pieces)


def _common_share(text: str, encoding: str) -> float:
    """The share of everyday characters. A lone one among Latin letters is an accent misread."""
    standard = _EVERYDAY[encoding]
    ranges = _COMMON_CODES[standard]
    if _HIRAGANA.search(text):  # Without any, half-width kana are other text misread.
        text = _HALF_WIDTH_KANA.sub("", text)
    runs = _NON_ASCII_RUN.findall(text)
    codes = (char.encode(standard, "ignore") for run in runs if len(run) > 1 for char in run)
    common = sum(any(low <= int.from_bytes(code) <= high for low, high in ranges) for code in codes)
    return common / max(sum(map(len, runs)), 1)


def _eastern_page(sample: bytes) -> str | None:
    """A code page counts only if what it gives is in one of the languages that it is for."""
    misfits = {}
    for page, alphabets in _EASTERN_PAGES.items():
        text = sample.decode(page, "replace")
        if alphabet := alphabets.get(detect_language(text)):
            foreign = (char for char in text.lower() if char.isalpha() and not char.isascii())
            misfits[page] = _oddities(text) + sum(char not in alphabet for char in foreign)
    return min(misfits, key=misfits.__getitem__, default=None)


def _least_odd(sample: bytes, pages: Iterable[str]) -> str:
    """The code page that gives the fewest unlikely characters; the first among equals."""
    return min(pages, key=lambda page: _oddities(sample.decode(page, "replace")))


def _oddities(text: str) -> int:
    count = 0
    for before, char, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        if char.isascii():
            continue
        if char.isalpha():
            count += char.isupper() and before.islower()
        elif before.isalpha() and after.isalpha():
            count += char not in "’–—…·\u00a0\u00ad"
        else:
            count += char == "\ufffd" or (char not in _TYPOGRAPHY and after.isalpha())
    return count


def _other_alphabet(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=list(_OTHER_ALPHABETS), preemptive_behaviour=False)
    ranked = [match.encoding for match in matches]
    # On a line or two its ranking is shaky, but the wrong code page gives no known language.
    testable = ranked[:1] + [page for page in ranked if page not in _ONE_LANGUAGE_PAGES]
    pages = [page for page in testable if is_known_language(sample.decode(page, "replace"))]
    return (pages or ranked or [_least_odd(sample, (_WESTERN_PAGES[0], *_OTHER_ALPHABETS))])[0]
