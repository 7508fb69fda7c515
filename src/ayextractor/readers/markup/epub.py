"""EPUB books: the chapters in the order of the spine, with their notes and pictures."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Node

from ayextractor.core.encoding import decode_text, looks_like_text
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.models.documents import Zone
from ayextractor.readers.archives import Package
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.markup.footnotes import mark_notes, resolve_path
from ayextractor.readers.markup.trees import node_text, parse_html, parse_xml, remove_node, roles
from ayextractor.readers.markup.walker import HEADING_TAGS, html_elements
from ayextractor.readers.reading import Element, RawDocument, ReadOptions
from ayextractor.readers.standard_headings import title_key

_GUIDE_ZONES: dict[str, Zone] = {"title-page": "front_matter", "copyright-page": "boilerplate"}
_PAGE_MARK_CLASS = re.compile(r"\b(?:pagenum|pageno|x-ebookmaker-pageno)\b")
MAX_GUIDE_PAGE_CHARACTERS = 3000
"""A longer file holds more than the title page that the guide points into."""


class _Entry(NamedTuple):
    """A line of the book's table of contents."""

    title: str
    level: int
    path: str
    anchor: str


def read_epub(content: bytes, options: ReadOptions) -> RawDocument:
    package = Package(content, options)
    rootfile = _xml(package, "META-INF/container.xml").find(".//{*}rootfile")
    path = "" if rootfile is None else rootfile.get("full-path", "")
    book = _xml(package, path)
    items = {item.get("id"): item for item in book.iterfind(".//{*}manifest/{*}item")}
    spine = [items.get(ref.get("idref")) for ref in book.iterfind(".//{*}spine/{*}itemref")]
    chapters = [_member(package, path, item.get("href", "")) for item in spine if item is not None]
    _refuse_protected(package, chapters)
    pages = dict(_pages(package, chapters, options))
    _add_missing_headings(pages, list(_contents(package, path, book, options)))
    mark_notes(pages)
    zones = _guide_zones(book, path)
    embedded = EmbeddedImages(options)
    elements: list[Element] = []
    for chapter, body in pages.items():
        found = html_elements(body, partial(_picture, package, chapter), embedded)
        elements += _in_zone(found, zones.get(chapter))
    missing = [
        f"the chapter {each} is missing or not text" for each in chapters if each not in pages
    ]
    return RawDocument(
        format="epub",
        elements=elements,
        title=book.findtext(".//{*}title") or "",
        warnings=[*missing, *embedded.warnings],
    )


def _xml(package: Package, path: str) -> Node:
    content = package.read(path) or package.read(unquote(path))
    if content is None:
        raise UnreadableDocument(
            "the book is damaged: its list of chapters is missing", fix="download it again"
        )
    return parse_xml(content, path)


def _member(package: Package, base: str, address: str) -> str:
    """Addresses are percent-encoded, but some books name their members just as they are linked."""
    literal = resolve_path(base, address.replace("%", "%25"))
    return literal if literal in package else resolve_path(base, address)


def _refuse_protected(package: Package, chapters: list[str]) -> None:
    """Obfuscated fonts are listed like encrypted chapters, and do no harm."""
    if content := package.read("META-INF/encryption.xml"):
        references = parse_xml(content, "encryption.xml").iterfind(".//{*}CipherReference")
        encrypted = {_member(package, "", node.get("URI", "")).lstrip("/") for node in references}
        if not encrypted.isdisjoint(chapters):
            raise UnreadableDocument(
                "the book is protected by DRM and its chapters are encrypted",
                fix="get a copy without DRM",
            )


def _pages(package: Package, paths: list[str], options: ReadOptions) -> Iterator[tuple[str, Node]]:
    for path in dict.fromkeys(paths):
        if (content := package.read(path)) is not None and looks_like_text(content):
            _, body = parse_html(decode_text(content), options)
            for node in body.findall(".//*"):
                is_page_mark = "pagebreak" in roles(node) or _PAGE_MARK_CLASS.search(
                    node.get("class", "")
                )
                if is_page_mark or not {"page-list", "landmarks"}.isdisjoint(roles(node)):
                    remove_node(node)
            yield path, body


def _contents(package: Package, path: str, book: Node, options: ReadOptions) -> Iterator[_Entry]:
    """The entries of the navigation page, or of the NCX file of an older book."""
    items = list(book.iterfind(".//{*}manifest/{*}item"))
    pages = [item for item in items if "nav" in item.get("properties", "").split()]
    maps = [item for item in items if item.get("href", "").endswith(".ncx")]
    for item in (pages or maps)[:1]:
        source = _member(package, path, item.get("href", ""))
        _, root = parse_html(decode_text(package.read(source) or b""), options)
        for title, address, level in _page_links(root) if pages else _map_links(root):
            anchor = unquote(address.partition("#")[2])
            yield _Entry(title, level, _member(package, source, address), anchor)


def _page_links(root: Node) -> Iterator[tuple[str, str, int]]:
    for link in root.iterfind(".//nav[1]//a[@href]"):
        yield node_text(link), link.get("href", ""), len(list(link.iterancestors("li")))


def _map_links(root: Node) -> Iterator[tuple[str, str, int]]:
    for point in root.iter("navpoint"):
        if (target := point.find("content")) is not None:
            level = len(list(point.iterancestors("navpoint"))) + 1
            yield point.findtext("navlabel/text") or "", target.get("src", ""), level


def _add_missing_headings(pages: dict[str, Node], contents: list[_Entry]) -> None:
    """Title from the contents those chapters that have no heading tag at all."""
    untitled = {
        p: body for p, body in pages.items() if next(body.iter(*HEADING_TAGS), None) is None
    }
    anchors = {(p, node.get("id")): node for p, body in untitled.items() for node in body.iter("*")}
    for entry in contents:
        if entry.path in untitled and title_key(entry.title):
            _add_heading(anchors.get((entry.path, entry.anchor), untitled[entry.path]), entry)


def _add_heading(target: Node, entry: _Entry) -> None:
    tag = f"h{min(max(entry.level, 1), len(HEADING_TAGS))}"
    line = next((node for node in target.iter("p") if node_text(node).strip()), target)
    if line.tag != "body" and title_key(node_text(line)) == title_key(entry.title):
        line.tag = tag
        return
    heading = etree.Element(tag)
    heading.text = entry.title
    if target.tag == "body":
        heading.tail, target.text = target.text, None
        target.insert(0, heading)
    else:
        next(target.iterancestors("p"), target).addprevious(heading)


def _guide_zones(book: Node, path: str) -> dict[str, Zone]:
    return {
        resolve_path(path, reference.get("href", "")): _GUIDE_ZONES[kind]
        for reference in book.iterfind(".//{*}guide/{*}reference")
        if (kind := reference.get("type", "")) in _GUIDE_ZONES
    }


def _in_zone(elements: list[Element], zone: Zone | None) -> list[Element]:
    if zone and sum(len(element.text) for element in elements) <= MAX_GUIDE_PAGE_CHARACTERS:
        return [element.model_copy(update={"zone": zone}) for element in elements]
    return elements


def _picture(package: Package, chapter: str, address: str) -> bytes | None:
    return package.read(_member(package, chapter, address)) if address else None
