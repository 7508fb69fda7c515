"""The main content of a web page, without its menus, banners and footers."""

import re

from lxml.etree import _Element as Node

from ayextractor.core.encoding import decode_text
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.markup.footnotes import mark_notes
from ayextractor.readers.markup.trees import parse_html, remove_node, roles
from ayextractor.readers.markup.walker import LoadPicture, html_elements
from ayextractor.readers.reading import RawDocument, ReadOptions

MIN_MAIN_SHARE = 0.25
"""The share of a page's text that its `main` or `article` must hold to stand for it."""
MAX_FURNITURE_SHARE = 0.5
"""A wrapper that holds more of the text is content, whatever it is called."""

_FURNITURE_ROLES = frozenset(
    ("navigation", "banner", "contentinfo", "search", "complementary", "dialog", "alertdialog")
)
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|page|main|top|global|mw|js)[-_])?"
    r"(?:nav|navbar|navigation|navbox|menu|sidebar|footer|masthead|breadcrumbs?|cookies?|consent"
    r"|advert|advertisement|ads?|share|sharing|social|related|comments|newsletter|popup|pagination"
    r"|skip|editsection|headerlink|sr-only|visually-hidden)"
    r"(?:[-_](?:banner|bar|box|buttons|container|links?|menu|notice|posts|wrapper))?",
    re.IGNORECASE,
)


def read_web_page(content: bytes, pictures: LoadPicture, options: ReadOptions) -> RawDocument:
    title, body = parse_html(decode_text(content), options)
    mark_notes({"": body})
    _remove_furniture(body)
    heading, main = body.find(".//h1"), _main_content(body)
    roots = [heading, main] if heading is not None and main.find(".//h1") is None else [main]
    return html_document(roots, "html", title, pictures, options)


def html_document(
    roots: list[Node], format_name: str, title: str, pictures: LoadPicture, options: ReadOptions
) -> RawDocument:
    images = EmbeddedImages(options)
    elements = [element for root in roots for element in html_elements(root, pictures, images)]
    return RawDocument(format=format_name, elements=elements, title=title, warnings=images.warnings)


def _main_content(body: Node) -> Node:
    articles = [node for node in body.iter("article") if not _is_inside(node, "article")]
    mains = body.findall(".//main") + body.findall(".//*[@role='main']")
    for candidate in mains[:1] + (articles if len(articles) == 1 else []):
        if _text_length(candidate) >= MIN_MAIN_SHARE * _text_length(body):
            return candidate
    return body


def _remove_furniture(body: Node) -> None:
    limit = MAX_FURNITURE_SHARE * _text_length(body)
    for node in body.findall(".//*"):
        if _is_furniture(node) or (_is_named_furniture(node) and _text_length(node) < limit):
            remove_node(node)


def _is_furniture(node: Node) -> bool:
    if node.tag == "nav" or not _FURNITURE_ROLES.isdisjoint(roles(node)):
        return node.find(".//main") is None
    if node.tag == "header":
        return node.find(".//h1") is None and not _is_inside(node, "article", "main", "section")
    if node.tag in ("footer", "aside"):
        holds_notes = any("note" in name for n in node.iter("*") for name in n.attrib)
        in_text = node.tag == "aside" and _is_inside(node, "article", "main")
        return not (holds_notes or in_text or _is_inside(node, "blockquote"))
    return False


def _is_named_furniture(node: Node) -> bool:
    """A heading's or a section's id is made from its title, and so says nothing of its role."""
    has_own_id = node.tag in ("div", "ul", "table")
    names = [*node.get("class", "").split(), node.get("id", "") if has_own_id else ""]
    return "section" not in names and any(map(_FURNITURE_NAME.fullmatch, names))


def _is_inside(node: Node, *tags: str) -> bool:
    return next(node.iterancestors(*tags), None) is not None


def _text_length(node: Node) -> int:
    return sum(len(text.strip()) for text in node.itertext())
