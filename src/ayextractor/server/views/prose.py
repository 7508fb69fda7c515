"""An answer's Markdown as a tree of plain text, so that a page never has to parse markup."""

import re
from collections.abc import Iterator
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pydantic import BaseModel

Tag = Literal["p", "h3", "ul", "ol", "li", "blockquote", "strong", "em", "code", "pre",
              "table", "thead", "tbody", "tr", "th", "td"]  # fmt: skip
TAGS: dict[str, Tag] = {
    "paragraph": "p",
    "heading": "h3",
    "bullet_list": "ul",
    "ordered_list": "ol",
    "list_item": "li",
    "blockquote": "blockquote",
    "strong": "strong",
    "em": "em",
    "code_inline": "code",
    "code_block": "pre",
    "fence": "pre",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "tr": "tr",
    "th": "th",
    "td": "td",
}
CITATION = re.compile(r"\[(\d{1,4})\]")
# Without text_join an escaped bracket stays a token of its own, and so is no citation.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference", "text_join"])
)


class Prose(BaseModel):
    tag: Tag
    children: "list[Prose | int | str]"
    """A number is that of a citation, from 1."""


def prose_of(markdown: str, citation_count: int) -> list[Prose | int | str]:
    return list(_parts(SyntaxTreeNode(_MARKDOWN.parse(markdown)), citation_count))


def _parts(node: SyntaxTreeNode, citation_count: int) -> Iterator[Prose | int | str]:
    inner = [part for child in node.children for part in _parts(child, citation_count)]
    if node.type in TAGS:
        yield Prose(tag=TAGS[node.type], children=inner or [node.content])
    elif node.type == "text":
        for position, piece in enumerate(CITATION.split(node.content)):
            if position % 2:
                yield int(piece) if 1 <= int(piece) <= citation_count else f"[{piece}]"
            elif piece:
                yield piece
    elif node.type in ("softbreak", "hardbreak"):
        yield " "
    elif node.type == "text_special":
        yield node.content
    else:
        yield from inner
