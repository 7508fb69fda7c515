"""What Word files and the other office formats share: parts, paragraphs, comments and margins."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.etree import _Element as Node

from ayextractor.core.models.documents import BlockKind, Zone
from ayextractor.readers.archives import Package
from ayextractor.readers.markup.footnotes import resolve_path
from ayextractor.readers.markup.trees import parse_xml
from ayextractor.readers.office.docx_styles import attribute, is_on, local_name
from ayextractor.readers.reading import Element, NoteCall

MAX_HEADING_WORDS = 12
PAGE_NUMBER = "\ufdd0"
_PAGE_FIELD = re.compile(r"\s*(?:NUM|SECTION)?PAGES?\b", re.IGNORECASE)
_PAGE_COUNTER = re.compile(
    rf"(?:\b(?:page|p\.|pg\.?|seite|p[aá]gina)\W{{0,3}})?{PAGE_NUMBER}+"
    rf"(?: ?(?:/|of|sur|de|von|di|van) ?(?:{PAGE_NUMBER}+|\d+))?(?: ?\| ?P ?a ?g ?e\b)?",
    re.IGNORECASE,
)


def xml_part(package: Package, path: str) -> Node | None:
    content = package.read(path)
    return None if content is None else parse_xml(content, path)


def linked_parts(package: Package, path: str) -> dict[str, str]:
    """The paths of the parts that a part refers to, by id. Links that lead outside are left out."""
    folder, name = posixpath.split(path)
    links = xml_part(package, f"{folder}/_rels/{name}.rels")
    return {
        link.get("Id", ""): resolve_path(path, link.get("Target", ""))
        for link in ([] if links is None else links)
        if link.get("TargetMode") != "External"
    }


def comment(author: str | None, text: str, note_id: str | None = None) -> Element:
    """A reviewer's words are marked, as they are not the document's own."""
    marked = f"Comment by {author}: {text}" if author else f"Comment: {text}"
    return Element(kind="footnote", text=marked if text.strip() else "", note_id=note_id)


def shown_margins(body: Node, settings: Node | None) -> Iterator[tuple[str, str]]:
    """The kind and the id of each Word header and footer that some page shows."""
    has_even = settings is not None and is_on(settings.find("{*}evenAndOddHeaders"))
    has_first = any(map(is_on, body.iter("{*}titlePg")))
    for link in body.iter("{*}headerReference", "{*}footerReference"):
        if {"first": has_first, "even": has_even}.get(attribute(link, "type") or "", True):
            yield local_name(link).removesuffix("Reference"), attribute(link, "id") or ""


def mark_page_numbers(margin: Node) -> Node:
    """A Word header or footer without its pictures, and with a mark for each page number."""
    etree.strip_elements(margin, "{*}blip", "{*}imagedata", "{*}chart")
    in_field = False
    for node in margin.iter("{*}instrText", "{*}fldChar", "{*}t"):
        if local_name(node) == "instrText":
            in_field = in_field or bool(_PAGE_FIELD.match(node.text or ""))
        elif local_name(node) == "fldChar":
            in_field = in_field and attribute(node, "fldCharType") != "end"
        else:
            simple = attribute(next(node.iterancestors("{*}fldSimple"), None), "instr")
            node.text = PAGE_NUMBER if in_field or _PAGE_FIELD.match(simple or "") else node.text
    return margin


def with_margins(body: list[Element], margins: Iterable[tuple[str, str]]) -> list[Element]:
    """Put before and after the body the lines that stand only in a header or in a footer."""
    said = " ".join(" ".join(element.all_text for element in body).casefold().split())
    found: dict[str, list[Element]] = {"header": [], "footer": []}
    for kind, line in margins:
        text = _PAGE_COUNTER.sub("", " ".join(line.split())).strip(" -–—|·•,")
        is_said = re.search(rf"(?<!\w){re.escape(text.casefold())}(?!\w)", said)
        if any(map(str.isalnum, text)) and not is_said:
            found[kind].append(Element(kind="paragraph", text=f"Page {kind}: {text}", zone="body"))
            said += f" {text.casefold()}"
    return [*found["header"], *body, *found["footer"]]


@dataclass(slots=True)
class ParagraphText:
    """A paragraph's text so far."""

    text: str = ""
    calls: list[NoteCall] = field(default_factory=list)
    floats: list[Element] = field(default_factory=list)
    """The pictures and text boxes anchored in the paragraph, which follow it."""
    is_bold: bool = True

    def add(self, text: str, *, bold: bool) -> None:
        self.text += text
        self.is_bold = self.is_bold and (bold or not text.strip())

    def call(self, note_id: str) -> None:
        self.calls.append(NoteCall(offset=len(self.text), note_id=note_id))

    def elements(
        self, label: str, kind: BlockKind, level: int, zone: Zone | None, bold_lines: set[str]
    ) -> list[Element]:
        """The paragraph after its number, and its floats. One like a heading joins `bold_lines`."""
        words, text = self.text.strip(), label + self.text
        if (
            self.is_bold
            and 0 < len(words.split()) <= MAX_HEADING_WORDS
            and words[-1] not in ".,;:!"
        ):
            bold_lines.add(text)
        calls = [call.moved(len(label)) for call in self.calls]
        own = Element(kind=kind, text=text, level=level, zone=zone, note_calls=calls)
        return [own, *self.floats]


def with_bold_headings(body: list[Element], bold_lines: set[str]) -> list[Element]:
    """In a document without heading styles, the short lines in bold type are the headings."""
    if any(element.kind == "heading" for element in body):
        return body
    return [
        element.model_copy(update={"kind": "heading", "level": 1})
        if element.kind == "paragraph" and not element.zone and element.text in bold_lines
        else element
        for element in body
    ]
