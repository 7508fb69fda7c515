"""Relabels the character formats of DOC and PPT files, in place, as those that anydoc reports.

Italics come to mean a superscript, and a subscript is italic and struck out in a DOC, and italic
and bold in a PPT. Hidden text and tracked deletions are struck out. See [MS-DOC] and [MS-PPT].
"""

import io
import re
import struct

from olefile import OleFileIO

from ayextractor.readers.archives import protected
from ayextractor.readers.equations import MIN_RAISE

# Word's properties.
_LEVEL, _RAISED, _STRUCK = b"\x36\x08\0", b"\x36\x08\x01", b"\x37\x08\x01"
_LOWERED = _RAISED + _STRUCK
_SCRIPT, _SHIFT = b"\x48\x2a", b"\x45\x48"
_GONE = (b"\x37\x08", b"\x53\x2a", b"\x3c\x08", b"\0\x08")
"""Struck out once or twice, hidden, deleted."""
_KEPT = (0x0835, 0x4A30, 0x4A4F, 0x4A51, 0x6A03, 0x6A09, 0x0806, 0x080A, 0x0855, 0x0856)
"""Bold, style, fonts, and the marks of pictures, symbols and objects. The rest makes room."""
_PLACE = re.compile(rb"(?s)\x03\x6a(....)")
_CHECK_BOX = re.compile(
    rb"\x13(\0?)(?: \1)*%b(?: \1)*\x01\1(?:\x14\1)?\x15\1"
    % b"".join(rb"%c\1" % letter for letter in b"FORMCHECKBOX")
)
_IN_STYLE = {
    rb"\x36\x08[\x01\x81]": _LEVEL,
    rb"\x48\x2a\x01": _RAISED,
    rb"(?:\x53\x2a|\x3c\x08)[\x01\x81]": _STRUCK,
}
_IN_PIECE = bytes.maketrans(b"\xac\xd0", b"\0\xac")
"""Italics and superscript, as a fast save records them."""

_TEXT_START, _WIDE_TEXT, _NARROW_TEXT = 0xF9F, 0xFA0, 0xFA8
_TEXT_STYLES, _MASTER_STYLES = 0xFA1, 0xFA3
_TAB_STOPS, _POSITION = 0x100000, 0x80000
# The fields of a run, by the bits of its mask that announce them, with their sizes.
_BEFORE_TABS = {0xF: 2, 0x20: 4} | {1 << bit: 2 for bit in (4, 6, 7, 8, 10, 11, 12, 13, 14, 15)}
_AFTER_TABS = {0x10000: 2, 0xE0000: 2, 0x200000: 2}
_BEFORE_POSITION = {0xFFFF: 2, 0x40000: 4} | {1 << bit: 2 for bit in (16, 17, 21, 22, 23)}


def relabelled(content: bytes, format_name: str) -> bytes:
    with OleFileIO(buffer := io.BytesIO(content)) as file:
        for name, stream in (_word if format_name == "doc" else _powerpoint)(file).items():
            file.write_stream(name, bytes(stream))
        return buffer.getvalue()


def _word(file: "OleFileIO[str]") -> dict[str, bytearray]:
    main = bytearray(file.openstream("WordDocument").read())
    if main[0xB] & 1:
        raise protected()
    if not file.exists(name := "1Table" if main[0xB] & 2 else "0Table"):
        return {}
    table = bytearray(file.openstream(name).read())
    styles, pages, pieces = (_range(main, at) for at in (0xA2, 0xFA, 0x1A2))
    data = file.openstream("Data").read() if file.exists("Data") else b""
    edits = pieces.start
    while table[edits] == 1:
        edits += 3 + _number(table, edits + 1, "H")
    for part in (styles, slice(pieces.start, edits)):
        for old, new in _IN_STYLE.items():
            table[part] = re.sub(old, new, table[part])
    codes = slice(pieces.stop - _number(table, edits + 1) // 12 * 8 + 6, pieces.stop, 8)
    table[codes] = table[codes].translate(_IN_PIECE)
    for (number,) in struct.iter_unpack("<I", table[pages][len(table[pages]) // 8 * 4 + 4 :]):
        page = slice(start := number % 2**22 * 512, start + 512)
        _type_out_boxes(main, bytes(main[page]), data)
        main[page] = _page(bytes(main[page]), _LOWERED) or _page(bytes(main[page]), b"")
    return {"WordDocument": main, name: table}


def _type_out_boxes(main: bytearray, page: bytes, data: bytes) -> None:
    """Write [x] or [ ] over the field of each check box. Its format says where its state is."""
    for run, offset in enumerate(page[4 * page[511] + 4 : 5 * page[511] + 4]):
        if not offset or not (place := _PLACE.search(page[2 * offset :][: page[2 * offset] + 1])):
            continue
        at, form = _number(page, 4 * run), _number(place[1], 0) + 0x48
        for field in _CHECK_BOX.finditer(main[at - 64 : at + 6]):
            state, name = data[form] >> 2 & 31, 2 * _number(data, form + 6, "H")
            typed = " [x]" if (data[form + name + 10] if state == 25 else state) else " [ ]"
            width = 1 + len(field[1])
            text = typed.ljust(len(field[0]) // width).encode(("ascii", "utf-16-le")[width - 1])
            main[at - 64 + field.start() : at - 64 + field.end()] = text


def _page(old: bytes, subscript: bytes) -> bytearray:
    """A page of runs' formats. Empty if they no longer fit, as some take two properties."""
    page, end = bytearray(old), 511
    offsets = slice(4 * old[511] + 4, 5 * old[511] + 4)
    runs = {at: _run(old[2 * at + 1 :][: old[2 * at]], subscript) for at in {*old[offsets]} - {0}}
    places = {b"": 0}
    for run in {*runs.values()} - {b""}:
        if (end := (end - len(run) - 1) & ~1) < offsets.stop:
            return bytearray()
        page[end : end + len(run) + 1], places[run] = bytes([len(run)]) + run, end // 2
    page[offsets] = bytes(places[runs.get(at, b"")] for at in old[offsets])
    return page


def _run(rest: bytes, subscript: bytes) -> bytes:
    kept, look, is_gone = b"", b"", False
    while len(rest) > 2:
        size = 2 + (1, 1, 2, 4, 2, 2, 1 + rest[2], 3)[rest[1] >> 5]  # told by its code
        code, value, rest = rest[:2], rest[2:size], rest[size:]
        if code in _GONE and value in (b"\x01", b"\x81"):
            is_gone = True
        elif code == _SCRIPT:
            look = look or (_LEVEL, _RAISED, subscript)[value[0]]
        elif code == _SHIFT:
            shift = int.from_bytes(value, "little", signed=True)
            look = _RAISED if shift >= MIN_RAISE else subscript if shift < 0 else look
        elif _number(code, 0, "H") in _KEPT:
            kept += code + value
    return kept + (_STRUCK + _LEVEL * bool(subscript) if is_gone else look)


def _powerpoint(file: "OleFileIO[str]") -> dict[str, bytearray]:
    stream = bytearray(file.openstream(name := "PowerPoint Document").read())
    at = characters = 0
    while at + 8 <= len(stream):
        version, kind, size = struct.unpack_from("<HHI", stream, at)
        body = slice(at + 8, at + 8 + (0 if version & 0xF == 0xF else size))
        if kind in (_TEXT_START, _WIDE_TEXT, _NARROW_TEXT):
            characters = {_WIDE_TEXT: size // 2, _NARROW_TEXT: size}.get(kind, 0)
        elif kind == _MASTER_STYLES:
            stream[at + 2 : at + 4] = bytes(2)  # Its bold and italics would be inherited.
        elif kind == _TEXT_STYLES:
            stream[body] = _text_styles(stream[body], characters).ljust(len(stream[body]), b"\0")
        at = body.stop
    return {name: stream}


def _text_styles(atom: bytearray, characters: int) -> bytearray:
    """The paragraphs' runs as they are, and the characters' runs with only their position."""
    at = covered = 0
    while covered <= characters and at + 10 <= len(atom):
        count, _, mask = struct.unpack_from("<IHI", atom, at)
        at += 10 + _size(mask, _BEFORE_TABS)
        at += 2 + 4 * _number(atom, at, "H") if mask & _TAB_STOPS else 0
        at, covered = at + _size(mask, _AFTER_TABS), covered + count
    styles = atom[:at]
    while at + 8 <= len(atom):
        count, mask = struct.unpack_from("<II", atom, at)
        at += 8 + _size(mask, _BEFORE_POSITION)
        shift = _number(atom, at, "h") if mask & _POSITION else 0
        at += 2 if mask & _POSITION else 0
        look = struct.pack("<IH", 3, 2 if shift > 0 else 3) if shift else bytes(4)
        styles += struct.pack("<I", count) + look
    return styles


def _size(mask: int, fields: dict[int, int]) -> int:
    return sum(size for bits, size in fields.items() if mask & bits)


def _range(main: bytearray, at: int) -> slice:
    return slice(start := _number(main, at), start + _number(main, at + 4))


def _number(data: bytes | bytearray, at: int, layout: str = "I") -> int:
    return int(struct.unpack_from(f"<{layout}", data, at)[0])
