"""XML and HTML trees, parsed without entities or the network and within the nesting limit."""

import re

from lxml import etree
from lxml.etree import _Element as Node

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.markup.css import StyleSheet
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.token_limit import refuse_dense_markup

UNSEEN_TAGS = (
    *("script", "style", "template", "noscript", "iframe", "select", "textarea", "button"),
    *("canvas", "audio", "video", "rt", "rp", "annotation", "desc", "title"),
)
# Old pages open these by the hundred and never close them.
_STYLE_TAGS = ("font", "b", "i", "u", "em", "strong", "small", "big", "tt")
_STRUCK_TAGS = ("del", "s", "strike")
_UNSEEN_CLASS = re.compile(
    r"(?<![\w:-])(?:(?:text-decoration-)?line-through|katex-html|mwe-math-fallback)"
)
"""Struck out by a common style sheet, or the drawn copy of an equation that is also in MathML."""
_SELF_CLOSED = re.compile(
    r"<(?!br\b|hr\b|img\b)([a-z][\w:]*+)((?:\s[^<>]{0,2000})?)/>", re.IGNORECASE
)
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
"""Browsers show what follows these, where the parser would drop it."""
_PROLOGUE = re.compile(r"\s*<\?xml[^>]*>")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_xml(content: bytes, part: str) -> Node:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise DocumentTooLarge(f"the nesting in {part} is too deep to read") from error
        raise UnreadableDocument(
            f"the file is damaged: {part} is not well-formed XML", fix="save or download it again"
        ) from error


def parse_html(text: str, options: ReadOptions) -> tuple[str, Node]:
    """The title and the visible body of a page, however sloppy. XHTML is welcome too."""
    refuse_dense_markup(text.count("<"), options)
    if prologue := _PROLOGUE.match(text):
        text = text[prologue.end() :]
    text = _SELF_CLOSED.sub(r"<\1\2></\1>", _PAGE_END.sub("", NOT_XML.sub("", text)))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(text.encode("utf-8", "ignore") or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise _too_deep(options)
    if root is None:
        return "", etree.Element("body")
    title = root.findtext("head/title") or ""
    styles = StyleSheet(root)
    etree.strip_elements(root, *UNSEEN_TAGS, with_tail=False)
    by_class = [n for n in root.findall(".//*[@class]") if _UNSEEN_CLASS.search(n.get("class", ""))]
    for node in [*styles.unseen(root), *root.iter(*_STRUCK_TAGS), *by_class]:
        is_kept = node.tag == "body" or any("note" in role for role in roles(node))
        # Pages hide an equation's MathML behind its picture.
        if not is_kept and (node.tag in _STRUCK_TAGS or node.find("math") is None):
            remove_node(node)
    etree.strip_tags(root, *_STYLE_TAGS)
    body = root.find("body")
    return title, root if body is None else body


def check_depth(depth: int, options: ReadOptions) -> None:
    if depth > options.max_nesting:
        raise _too_deep(options)


def remove_node(node: Node) -> None:
    """Empty a node, and keep the text that follows it."""
    node.clear(keep_tail=True)


def roles(node: Node) -> list[str]:
    """What EPUB or ARIA say that a node is."""
    names = f"{node.get('epub:type', '')} {node.get('role', '')}".split()
    return [name.removeprefix("doc-") for name in names]


def node_text(node: Node) -> str:
    for line_break in node.iter("br"):
        line_break.text = "\n"
    return "".join(node.itertext())


def number_attribute(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch("[0-9]{1,9}", value) else default


def _too_deep(options: ReadOptions) -> DocumentTooLarge:
    return DocumentTooLarge(
        f"the markup is nested deeper than the limit of {options.max_nesting} levels",
        fix="raise MAX_NESTING_DEPTH if you trust the file",
    )
