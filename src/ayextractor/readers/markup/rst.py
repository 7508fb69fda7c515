"""reStructuredText, Sphinx's too. No directive reads a file, fetches an address or runs code."""

import re
from collections import defaultdict
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.directives.misc import Replace
from lxml import etree
from lxml.etree import _Element as Node

from ayextractor.core.encoding import decode_text
from ayextractor.readers.markup.trees import NOT_XML, check_depth
from ayextractor.readers.markup.walker import CALL_ATTRIBUTE, NOTE_ATTRIBUTE, LoadPicture
from ayextractor.readers.markup.web_pages import html_document
from ayextractor.readers.plain_text.reader import plain_lines
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.token_limit import refuse_long_text

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "doctitle_xform": False,
}
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]{1,200}\| +)?([\w:+.-]{1,80}) ?::")
_ROLE = re.compile(r":([\w:+.-]{1,80}):`|`:([\w:+.-]{1,80}):")
_INCLUDED = re.compile(r"^ *\.\. +(?:literal)?include:: +(\S+)|^ +:(?:file|url): +(\S+)", re.M)
_OPTION = re.compile(r":[\w -]+:(?: |$)")
_DOCUTILS_OWN = "table csv-table list-table image figure replace unicode".split()
_CODE = """code code-block sourcecode parsed-literal math doctest testcode testoutput ipython
productionlist graphviz mermaid""".split()
_UNSHOWN = """include literalinclude raw toctree contents index meta highlight sectnum role date
default-role currentmodule module tabularcolumns testsetup testcleanup target-notes""".split()
_ARGUMENT_UNSHOWN = "only container class rst-class ifconfig".split()
_LABELS = {
    **{name: f"{name.title()}:" for name in "note warning caution danger important tip".split()},
    "seealso": "See also:",
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated since version",
}
_TAGS = {
    **dict.fromkeys(("literal_block", "doctest_block"), "pre"),
    **dict.fromkeys(("list_item", "option_list_item"), "li"),
    **{name: name for name in ("table", "thead", "tbody", "figure")},
    "row": "tr",
    "entry": "td",
    "caption": "figcaption",
    "superscript": "sup",
    "image": "img",
}
_UNSEEN = (nodes.comment, nodes.substitution_definition, nodes.colspec, nodes.raw)


def read_rst(content: bytes, pictures: LoadPicture, options: ReadOptions) -> RawDocument:
    """Changes docutils' registries, so it belongs in a process of its own."""
    text = NOT_XML.sub("", plain_lines(decode_text(content)))
    refuse_long_text(text, options)
    for name in {name.lower() for name in _DIRECTIVE.findall(text)}.difference(_DOCUTILS_OWN):
        directives.register_directive(name, _AnyDirective)
    directives.register_directive("replace", _FlatReplace)
    for name in {(before or after).lower() for before, after in _ROLE.findall(text)}:
        roles.register_local_role(name, _any_role)
    limit = {"line_length_limit": len(text.expandtabs()) + 10_000}
    body = etree.Element("body")
    _add(publish_doctree(text, settings_overrides=_SETTINGS | limit), body, 0, options)
    reading = html_document([body], "rst", "", pictures, options)
    others = ", ".join(dict.fromkeys(one or other for one, other in _INCLUDED.findall(text)))
    warnings = [f"the files that it includes were not read: {others}"] if others else []
    return reading.model_copy(update={"warnings": warnings + reading.warnings})


class _AnyDirective(Directive):
    """Gives a directive's words, whichever extension defines it and whatever its options."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, lines = self.name.lower(), self.content
        argument = ""
        if self.block_text.partition("\n")[0].partition("::")[2].strip() and name != "math":
            argument, lines = lines[0], lines[1:]
        if (
            lines
            and _OPTION.match(lines[0])
            and not self.block_text.partition("\n")[2].startswith("\n")
        ):
            lines = lines[next((at for at, line in enumerate(lines) if not line), len(lines)) :]
        if name in _UNSHOWN:
            return []
        if name in _CODE:
            return [nodes.literal_block(text="\n".join(lines))]
        argument = "" if name in _ARGUMENT_UNSHOWN else argument
        if lead := f"{_LABELS.get(name, '')} {argument}".strip():
            lines = type(lines)([lead], source="") + lines
        holder = nodes.container()
        self.state.nested_parse(lines, self.content_offset, holder)
        return [holder]


class _FlatReplace(Replace):
    """Substitutions within substitutions would let a few lines expand to gigabytes."""

    def run(self) -> Any:
        self.content.data[:] = [line.replace("|", "") for line in self.content]
        return super().run()


def _any_role(name: str, raw: str, text: str, *_: Any) -> tuple[list[Any], list[Any]]:
    shown = re.sub(r"\s+<[^<>]+>$", "", nodes.unescape(text))
    shown = shown.rpartition(".")[2] if re.match(r"~[a-z_.]", shown, re.I) else shown.lstrip("!")
    if name.lower() in ("pep", "rfc") and shown[:1].isdigit():
        shown = f"{name.upper()} {shown}"
    kind = nodes.superscript if name in ("sup", "superscript") else nodes.inline
    return [kind(raw, shown)], []


def _add(node: nodes.Node, parent: Node, depth: int, options: ReadOptions) -> None:
    """Add a node of docutils' tree to an HTML tree."""
    check_depth(depth, options)
    if not isinstance(node, nodes.Element):
        etree.SubElement(parent, "span").text = node.astext()
        return
    children = node.children
    if isinstance(node, nodes.system_message):  # It quotes the lines that could not be parsed.
        is_lost = node["level"] > 2 and node.parent.get("classes") != ["system-messages"]
        children = [child for child in children[1:] if is_lost]
    if isinstance(node, _UNSEEN) or "system-messages" in node["classes"]:
        return
    own = parent
    if not isinstance(node, nodes.tgroup) and not _continues_line(node):
        own = etree.SubElement(parent, _tag(node), _attributes(node))
    if isinstance(node, nodes.footnote):
        children = children[1:]
    elif isinstance(node, nodes.list_item) and "enumtype" in node.parent:
        own.text = f"{node.parent.get('start', 1) + len(parent) - 1}. "
    for child in children:
        _add(child, own, depth + 1, options)
    if ending := {"field_name": ": ", "option_group": " ", "option": " "}.get(node.tagname):
        etree.SubElement(own, "span").text = ending


def _continues_line(node: nodes.Element) -> bool:
    """A field's value follows its name, and an item's first paragraph its number."""
    is_first = isinstance(node, nodes.paragraph) and node.parent[0] is node
    holders = (nodes.field_name, nodes.field_body, nodes.list_item)
    return isinstance(node, holders[:2]) or (is_first and isinstance(node.parent, holders))


def _tag(node: nodes.Element) -> str:
    if isinstance(node, nodes.title):
        level, above = 0, node.parent
        while isinstance(above, nodes.section):
            level, above = level + 1, above.parent
        return f"h{min(level, 6)}" if level else "caption"
    is_inline = isinstance(node, nodes.Inline | nodes.option | nodes.Part) and not isinstance(
        node, nodes.line | nodes.term | nodes.definition | nodes.field | nodes.definition_list_item
    )
    return _TAGS.get(node.tagname, "span" if is_inline else "div")


def _attributes(node: nodes.Element) -> dict[str, str]:
    given: dict[str, Any] = defaultdict(str, node.attributes)
    if isinstance(node, nodes.footnote):
        return {NOTE_ATTRIBUTE: node[0].astext()}
    if isinstance(node, nodes.footnote_reference) and given["refid"]:
        return {CALL_ATTRIBUTE: node.astext()}
    if isinstance(node, nodes.entry):
        spans = {"colspan": "morecols", "rowspan": "morerows"}
        return {name: str((given[more] or 0) + 1) for name, more in spans.items()}
    return {"src": given["uri"], "alt": given["alt"]} if isinstance(node, nodes.image) else {}
