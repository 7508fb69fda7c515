"""Rewrites a file's markup before anydoc reads it, to keep what anydoc would drop.

That is where a slide starts, raised and lowered text, charts, comments, headers and footers.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial

from lxml import etree
from lxml.etree import _Element as Node

from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.hashing import sha256_hex
from ayextractor.readers.archives import Package, damaged, refuse_encrypted_odf
from ayextractor.readers.equations import lowered, raised
from ayextractor.readers.markup.trees import number_attribute
from ayextractor.readers.office.charts import office_chart, open_document_chart
from ayextractor.readers.office.docx_styles import attribute, local_name
from ayextractor.readers.office.legacy_formatting import relabelled
from ayextractor.readers.office.parts import PAGE_NUMBER, comment, linked_parts, xml_part
from ayextractor.readers.reading import Element, ReadOptions
from ayextractor.readers.symbols import box, symbols_of

_RTF_SCRIPT = re.compile(
    rb"(\\(super|sub|up(?:[5-9]|\d\d)|dn[1-9]\d?)(?![a-z\d])"
    rb"(?:\\(?!u-?\d|endash)[a-z]+-?\d* ?|\s){0,40}+)"
    rb"((?:[^\\{}]|\\'..|\\(?:u-?\d+|endash) ?){1,40})"
)
_RTF_HIDDEN = re.compile(rb"(?<!\\)\\(?:v|deleted|mvf)(?![a-z])")
_RTF_FONT = re.compile(rb"\{\\f(\d+)\\[^;]{0,150}?[ }](Symbol|Wingdings(?: 2)?)\s*[;{]")
_RTF_FONT_RUN = re.compile(
    rb"(\\f(\d++)(?:\\(?!f\d|u-?\d|par|plain|cell)[a-z]+-?\d* ?|\s){0,40}+)"
    rb"((?:[^\\{}]|\\'[0-9a-fA-F]{2}){1,40})"
)
_RTF_FIELD = re.compile(rb"(?s)\{\\field\b(?=((?:(?!\\fldrslt|\\field\b).){0,3000}))")
_RTF_CHOICE = re.compile(rb"\\ff(?:res(?!25)|defres)(\d\d?)")
"""25 stands for the default."""
_SHAPE = """<p:sp xmlns:p="{}" xmlns:a="{}"><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/>
<p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></p:txBody></p:sp>"""
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_ODF = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}{}"


class Inserts:
    """Elements that are read apart, each with a word that holds its place in the text."""

    def __init__(self, content: bytes) -> None:
        self.title = ""
        self.margins: list[tuple[str, str]] = []
        self._key = sha256_hex(content)[:16]  # No file can hold its own hash.
        self._word = re.compile(rf"{self._key}(\d+)x")
        self._script = re.compile(f"{self._key}([ud])(.*?){self._key}e", re.DOTALL)
        self._elements: list[list[Element]] = []

    def word_for(self, elements: list[Element]) -> str:
        self._elements.append(elements)
        return f"{self._key}{len(self._elements) - 1}x"

    def slide_start(self, page: int) -> str:
        return self.word_for([Element(kind="paragraph", page=page)])

    def scripted(self, text: str, is_raised: bool) -> str:
        """How raised or lowered text reads depends on what stands before it."""
        return f"{self._key}{'u' if is_raised else 'd'}{text}{self._key}e"

    def taken_from(self, before: str, text: str) -> tuple[str, list[Element]]:
        """The text that goes on from `before`, and the elements that have their place in it."""
        found = [e for number in self._word.findall(text) for e in self._elements[int(number)]]
        line, *rest = self._script.split(self._word.sub("", text))
        for way, script, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            line += (raised if way == "u" else lowered)(before[-2:] + line[-2:], script) + after
        return re.sub(f"{self._key}[ude]", "", line), found


def prepared(content: bytes, format_name: str, inserts: Inserts, options: ReadOptions) -> bytes:
    if format_name == "rtf":
        if not content.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
            raise damaged()
        struck = _RTF_HIDDEN.sub(rb"\\strike", content)  # anydoc tells only what is struck out.
        return _RTF_SCRIPT.sub(partial(_scripted_rtf, inserts), _with_symbols(struck))
    if format_name in ("doc", "ppt"):
        return relabelled(content, format_name)
    package = Package(content, options)
    changed = dict((_slides if format_name == "pptx" else _open_document)(package, inserts))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in dict.fromkeys([*package.names, *changed]):
            part = etree.tostring(changed[name]) if name in changed else package.read(name)
            archive.writestr(name, part or b"")
    return buffer.getvalue()


def _scripted_rtf(inserts: Inserts, run: re.Match[bytes]) -> bytes:
    if re.search(rb"\\(?:nosupersub|plain)", run[1]):  # No such text follows after all.
        return run[0]
    text = inserts.scripted(
        run[3].decode("latin-1"), is_raised=run[2].startswith((b"super", b"up"))
    )
    return run[1] + b"{" + text.encode("latin-1") + b"}"


def _with_symbols(rtf: bytes) -> bytes:
    """The characters that symbol fonts, SYMBOL fields and a form's fields show."""

    def escaped(character: str) -> bytes:
        return b"{\\uc0\\u%d }" % ord(character) if character else b""

    def field(found: re.Match[bytes]) -> bytes:
        if symbol := re.search(rb'SYMBOL (\d{1,5}) \\\\f "([\w ]+)', found[1]):
            return escaped(symbols_of(symbol[2].decode()).get(int(symbol[1]), "")) + found[0]
        chosen = int(state[1]) if (state := _RTF_CHOICE.search(found[1])) else 0
        if rb"\fftype1" in found[1]:
            return escaped(box(ticked=bool(chosen))) + found[0]
        return b"".join(re.findall(rb"\\ffl\b ?([^{}]*)", found[1])[chosen:][:1]) + found[0]

    def character(table: dict[int, str], found: re.Match[bytes]) -> bytes:
        code = int(found[1], 16) if found[1] else found[0][0]
        return escaped(table[code]) if code in table else found[0]

    def run(found: re.Match[bytes]) -> bytes:
        if not (table := fonts.get(found[2])):
            return found[0]
        return found[1] + re.sub(rb"\\'(..)|.", partial(character, table), found[3])

    fonts = {number: symbols_of(name.decode()) for number, name in _RTF_FONT.findall(rtf)}
    return _RTF_FIELD.sub(field, _RTF_FONT_RUN.sub(run, rtf) if fonts else rtf)


def _slides(package: Package, inserts: Inserts) -> Iterator[tuple[str, Node]]:
    main = "ppt/presentation.xml"
    paths = linked_parts(package, main)
    if not (entries := _required(package, main).findall("{*}sldIdLst/{*}sldId")):
        raise UnreadableDocument("the presentation has no slides")
    for page, entry in enumerate(entries, 1):
        path = next((paths[key] for key in entry.values() if key in paths), "")
        slide, links = _required(package, path), linked_parts(package, path)
        for name in links.values():
            if re.search(r"notes.*\.xml$", name) and (notes := xml_part(package, name)) is not None:
                yield name, _with_scripts(notes, inserts)
        for link in slide.findall(".//{*}graphicData/{*}chart"):
            chart = xml_part(package, links.get(attribute(link, "id") or "", ""))
            *_, frame = link.iterancestors("{*}graphicFrame", "{*}AlternateContent")
            if chart is not None:
                frame.addnext(_shape(slide, inserts.word_for(office_chart(chart))))
                frame.clear()
        for shapes in slide.iterfind("{*}cSld/{*}spTree"):
            shapes.insert(0, _shape(slide, inserts.slide_start(page)))
        yield path, _with_scripts(slide, inserts)


def _with_scripts(slide: Node, inserts: Inserts) -> Node:
    for look in slide.iterfind(".//{*}r/{*}rPr"):
        if (text := look.getnext()) is not None and text.text:
            font = attribute(look.find("{*}latin"), "typeface") or ""
            text.text = text.text.translate(symbols_of(font))
            if (shift := look.get("baseline", "")).strip("-0%"):
                text.text = inserts.scripted(text.text, is_raised=shift[0] != "-")
    return slide


def _shape(slide: Node, text: str) -> Node:
    return etree.fromstring(_SHAPE.format(etree.QName(slide).namespace, _DRAWING, text))


def _open_document(package: Package, inserts: Inserts) -> Iterator[tuple[str, Node]]:
    refuse_encrypted_odf(package)
    root = _required(package, "content.xml")
    for frame in root.findall(".//{*}frame/{*}object/.."):
        folder = (attribute(frame.find("{*}object"), "href") or "").removeprefix("./").strip("/")
        embedded = xml_part(package, f"{folder}/content.xml")
        for chart in [] if embedded is None else embedded.iterfind("{*}body/{*}chart"):
            frame[:] = _text_frame(inserts.word_for(open_document_chart(chart)))[:]
    for note in root.findall(".//{*}p//{*}annotation"):
        text = " ".join("".join(line.itertext()) for line in note.iter("{*}p"))
        word = inserts.word_for([comment(note.findtext("{*}creator"), text)])
        note.clear(keep_tail=True)
        note.tag, note.text = _ODF.format("text", "span"), word
    for mark in root.findall(".//{*}fieldmark"):
        choice = _form_choice(mark)
        mark.clear(keep_tail=True)
        mark.tag, mark.text = _ODF.format("text", "span"), choice
    for frame in root.findall(".//{*}notes/{*}frame"):
        if attribute(frame, "class") in ("page-number", "date-time", "header", "footer"):
            frame.clear()
    for page, slide in enumerate(root.findall("{*}body/{*}presentation/{*}page"), 1):
        slide.addprevious(before := etree.Element(slide.tag))  # A title would go before a shape.
        before.append(_text_frame(inserts.slide_start(page)))
    inserts.title = _title(package, root)
    inserts.margins = list(_margins(package)) if root.find("{*}body/{*}text") is not None else []
    _mark_spans(root, shared := xml_part(package, "styles.xml"), inserts)
    _continue_lists(root, root if shared is None else shared)
    yield "content.xml", root


def _form_choice(mark: Node) -> str:
    """What a form's check box or drop-down list shows."""
    pairs = [(attribute(each, "name"), attribute(each, "value") or "") for each in mark]
    if (attribute(mark, "type") or "").endswith("FORMCHECKBOX"):
        return f" {box(ticked=('Checkbox_Checked', 'true') in pairs)} "
    chosen = number_attribute(dict(pairs).get("Dropdown_Selected"), 0)
    return "".join([value for name, value in pairs if name == "Dropdown_ListEntry"][chosen:][:1])


def _continue_lists(root: Node, shared: Node) -> None:
    """A list that goes on at a deeper level starts with empty items, which anydoc would count."""
    starts = {
        (attribute(style, "name"), depth): number_attribute(attribute(level, "start-value"), 1)
        for style in [*shared.iter("{*}list-style"), *root.iter("{*}list-style")]
        for depth, level in enumerate(style)
    }

    def number(items: Node, depth: int, style: str | None, counts: list[int]) -> None:
        for index, item in enumerate(items.iterchildren("{*}list-item")):
            is_begun = depth < len(counts)
            if index or not is_begun or not len(item) or local_name(item[0]) != "list":
                following = counts[depth] + 1 if is_begun else starts.get((style, depth), 1)
                counts[depth:] = [number_attribute(attribute(item, "start-value"), following)]
            if not index:
                item.set(_ODF.format("text", "start-value"), str(counts[depth]))
            for inner in item.iterchildren("{*}list"):
                number(inner, depth + 1, style, counts)

    counted: dict[str | None, list[int]] = {}
    for items in root.iter("{*}list"):
        if next(items.iterancestors("{*}list"), None) is None:
            style, goes_on = attribute(items, "style-name"), attribute(items, "continue-numbering")
            earlier = attribute(items, "continue-list") or (style if goes_on == "true" else "")
            counted[attribute(items, "id")] = counted[style] = counted.get(earlier, [])
            number(items, 0, style, counted[style])


def _mark_spans(root: Node, shared: Node | None, inserts: Inserts) -> None:
    """Raised, lowered and hidden text, by its own style or by the named one behind that."""
    named = [] if shared is None else shared.findall("{*}styles/{*}style")
    styles: dict[str | None, dict[str, str]] = {}
    for style in [*named, *root.iter("{*}style")]:
        own = (pair for node in style.iterfind("{*}text-properties") for pair in node.items())
        inherited = styles.get(attribute(style, "parent-style-name") or "", {})
        styles[attribute(style, "name")] = inherited | {etree.QName(k).localname: v for k, v in own}
    for span in list(root.iter("{*}span")):
        look = styles.get(attribute(span, "style-name") or "", {})
        shift = look.get("text-position", "0")
        span.text = span.text and span.text.translate(symbols_of(look.get("font-name", "")))
        if look.get("display") == "none":
            span.clear(keep_tail=True)
        elif span.text and not shift.startswith("0"):
            span.text = inserts.scripted(span.text, is_raised=not shift.startswith(("sub", "-")))


def _margins(package: Package) -> Iterator[tuple[str, str]]:
    styles = xml_part(package, "styles.xml")
    for part in [] if styles is None else styles.iterfind(".//{*}master-page/*"):
        kind = local_name(part).partition("-")[0]
        if kind in ("header", "footer") and attribute(part, "display") != "false":
            for node in part.iter("{*}page-number", "{*}page-count", "{*}s", "{*}tab"):
                node.text = PAGE_NUMBER if "page" in local_name(node) else " "
            yield from ((kind, "".join(line.itertext())) for line in part.iter("{*}p"))


def _title(package: Package, root: Node) -> str:
    styles = {"Title"} | {
        attribute(style, "name") or ""
        for style in root.iter("{*}style")
        if attribute(style, "parent-style-name") == "Title"
    }
    for node in root.iterfind("{*}body/{*}text/*"):
        if local_name(node) == "p" and attribute(node, "style-name") in styles and node.text:
            return "".join(node.itertext())
    properties = xml_part(package, "meta.xml")
    return "" if properties is None else properties.findtext(".//{*}title") or ""


def _text_frame(text: str) -> Node:
    frame = etree.Element(_ODF.format("drawing", "frame"))
    box = etree.SubElement(frame, _ODF.format("drawing", "text-box"))
    etree.SubElement(box, _ODF.format("text", "p")).text = text
    return frame


def _required(package: Package, path: str) -> Node:
    if (root := xml_part(package, path)) is None:
        raise damaged()
    return root
