"""Pair the footnotes of HTML pages with their calls, within a page or across a book's pages."""

import posixpath
import re
from urllib.parse import unquote

from lxml.etree import _Element as Node

from ayextractor.readers.markup.trees import node_text, remove_node, roles
from ayextractor.readers.markup.walker import CALL_ATTRIBUTE, NOTE_ATTRIBUTE

_NOTE_ROLES = frozenset(("footnote", "endnote", "rearnote", "note"))
_NOTE_NAME = re.compile(r"(?<![a-z])(?:fn|ftn|edn|(?:foot|end|sdfoot)?note)(?![a-z])", re.I)
_LABEL = re.compile(r"[\[(]?(\d{1,4}|[a-zA-Z]|[*†‡]{1,3})(?::\d+)?[\])]?\.?")
_NOTE_TAGS = ("li", "p", "div", "aside", "dd")

_Place = tuple[str, str]


def mark_notes(pages: dict[str, Node]) -> None:
    """Give each note and its calls an attribute that the walker knows. Pages are by path."""
    targets = {
        (path, name): node
        for path, page in pages.items()
        for node in page.iter("*")
        if (name := node.get("id") or node.get("name"))
    }
    count = 0
    for path, page in pages.items():
        for link in list(page.iter("a")):
            place = _place(path, link.get("href", ""))
            note = _note_at(targets[place], link, place[1]) if place in targets else None
            if note is None or _is_in_note(link):
                continue
            if not note.get(NOTE_ATTRIBUTE):
                count += 1
                note.set(NOTE_ATTRIBUTE, str(count))
                _remove_way_back(note)
            link.set(CALL_ATTRIBUTE, note.get(NOTE_ATTRIBUTE, ""))


def resolve_path(page: str, address: str) -> str:
    """The member of a package that an address on one of its pages leads to."""
    path = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page


def _place(page: str, address: str) -> _Place:
    return resolve_path(page, address), unquote(address.partition("#")[2])


def _note_at(target: Node, link: Node, name: str) -> Node | None:
    is_declared = "noteref" in roles(link) or not _NOTE_ROLES.isdisjoint(roles(target))
    is_named = _NOTE_NAME.search(name) and _LABEL.fullmatch(node_text(link).strip())
    if "backlink" in roles(link) or not (is_declared or is_named):
        return None
    note = target if target.tag in _NOTE_TAGS else next(target.iterancestors(*_NOTE_TAGS), None)
    return None if note is None or note in link.iterancestors() else note


def _is_in_note(link: Node) -> bool:
    return any(ancestor.get(NOTE_ATTRIBUTE) for ancestor in link.iterancestors())


def _remove_way_back(note: Node) -> None:
    """Drop the note's own number and the link that returns to the text."""
    for link in note.findall(".//a"):
        text = node_text(link).strip()
        is_arrow = not any(map(str.isalnum, text)) and len(link) == 0
        if "backlink" in roles(link) or is_arrow or _LABEL.fullmatch(text):
            remove_node(link)
