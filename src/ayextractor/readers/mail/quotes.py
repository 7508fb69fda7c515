"""A message's text as blocks, with what it quotes told from what its sender wrote."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from email.message import Message
from itertools import groupby, zip_longest

from lxml import etree

from ayextractor.core.hashing import sha256_hex
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.mail.messages import Mail, part_content, part_text, sealed
from ayextractor.readers.markup.trees import parse_html
from ayextractor.readers.markup.walker import LoadPicture, html_elements
from ayextractor.readers.plain_text.reader import plain_lines, read_plain_text
from ayextractor.readers.reading import Element, ReadOptions

_QUOTE_MARKS = re.compile(r"(?: {0,2}>)*+ ?")
_SURE_QUOTE = re.compile(r"^ {0,2}>(?![=$€£]?\d|=)", re.MULTILINE)
"""With no such line, ">5 units" is a comparison."""
_LINK_TARGET = re.compile(r" ?<(?:mailto:|https?://)[^\s<>]{1,2000}>|\[cid:[^\s\]]{1,200}\]")
_FROM = r"\*?(?:From|De|Von|Van|Da|Från|Fra|Od|От) ?:"
_RULE = r"[-_]{2,}+[^\n-]{0,40}[-_]*+"
_HEADER_LINE = re.compile(r"\*?[^\W\d_][\w -]{0,15}: ?\*? ?\S")
_EARLIER_HEADERS = re.compile(
    rf"\s*(?:{_RULE}\s*)?{_FROM}.{{1,400}}?\s"
    r"\*?(?:Sent|Date|Envoyé|Gesendet|Datum|Verzonden|Enviado(?: el)?|Fecha|Inviato|Data|Skickat"
    r"|Sendt|Отправлено) ?:",
    re.DOTALL,
)
"""The headers that Outlook and others put above a message that is answered or forwarded."""
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


@dataclass(slots=True)
class MailBlock:
    element: Element
    is_quoted: bool
    is_attribution: bool = False
    """Whether it says who wrote the quoted blocks that follow."""

    @property
    def wording(self) -> str:
        """What stays the same when a mail program wraps or restyles the text."""
        return re.sub(r"[\s*_>•\u200b-]+", "", self.element.all_text)


def blocks_of(mail: Mail, images: EmbeddedImages | None, options: ReadOptions) -> list[MailBlock]:
    """Without `images`, the same blocks come without their pictures' bytes."""
    blocks = [block for part in mail.texts for block in _part(part, mail, images, options)]
    in_history = False
    for block, following in zip_longest(blocks, blocks[1:]):
        text = block.element.all_text.strip()
        if _EARLIER_HEADERS.match(text):
            in_history = block.is_attribution = True
        elif following and following.is_quoted and text.endswith(":"):
            block.is_attribution = bool(re.search(r"@|\d{4}|\d:\d\d|wrote:$", text[:300]))
        block.is_quoted |= in_history or block.is_attribution
    return blocks


def without_repeats(blocks: list[MailBlock], held_elsewhere: Collection[str]) -> list[Element]:
    """Leave out the quoted blocks with these keys. One that is answered below stays, as context."""
    kept: list[MailBlock] = []
    attribution, seen = None, set(held_elsewhere)
    for block, following in zip_longest(blocks, blocks[1:]):
        is_answered = following and not following.is_quoted and following.element.text[:2] != "--"
        if block.is_attribution:
            attribution = block
        elif not block.is_quoted:
            kept.append(block)
        elif quote_key(block) not in seen or is_answered:
            kept += filter(None, [attribution, block])
            attribution = None
    elements: list[Element] = []
    for is_quoted, run in groupby(kept, key=lambda block: block.is_quoted):
        if is_quoted or elements:
            title = "Quoted from an earlier message" if is_quoted else "Reply"
            elements.append(Element(kind="heading", level=2, text=title))
        elements += [_below_headings(block.element) for block in run]
    return elements


def quote_key(block: MailBlock) -> str:
    return sha256_hex(block.wording)[:12]


def _below_headings(element: Element) -> Element:
    return element.model_copy(update={"level": element.level + 2}) if element.level else element


def _part(
    part: Message, mail: Mail, images: EmbeddedImages | None, options: ReadOptions
) -> Iterator[MailBlock]:
    if part.get_content_subtype() == "rtf":
        from ayextractor.readers.office.anydoc_reader import read_office

        yield from (
            MailBlock(e, False) for e in read_office(part_content(part), "rtf", options).elements
        )
    elif part.get_content_subtype() == "html":
        pictures = mail.pictures if images else {}
        yield from _html(part_text(part), pictures.get, images or EmbeddedImages(options))
    else:
        yield from _plain(part, options)


def _html(text: str, picture: LoadPicture, images: EmbeddedImages) -> Iterator[MailBlock]:
    _, body = parse_html(re.sub(f"[{_OPEN}{_CLOSE}]", "", text), images.options)
    for quote in body.xpath(
        ".//blockquote[@type='cite' or @class or @id][not(ancestor::td)]"
        " | .//div[contains(@class, 'yahoo_quoted')]"
    ):
        quote.addprevious(before := etree.Element("p"))
        quote.append(after := etree.Element("p"))
        before.text, after.text = _OPEN, _CLOSE
    depth = 0
    for element in html_elements(body, picture, images):
        if element.text in (_OPEN, _CLOSE):
            depth += 1 if element.text == _OPEN else -1
        else:
            yield MailBlock(element, is_quoted=depth > 0)


def _plain(part: Message, options: ReadOptions) -> Iterator[MailBlock]:
    text = plain_lines(part_text(part))
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise sealed()
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    quote_marks = _QUOTE_MARKS if _SURE_QUOTE.search(text) else re.compile("")
    marked = (
        (marks[0].count(">"), line[marks.end() if ">" in marks[0] else 0 :])
        for line in _LINK_TARGET.sub(_unless_alone, text).split("\n")
        if (marks := quote_marks.match(line))
    )
    for depth, lines in groupby(marked, key=lambda line: line[0]):
        own = "\n".join(line for _, line in lines)
        own = re.sub(r"(?<!^--) \n(?=.)", joint, own, flags=re.MULTILINE) if is_flowed else own
        for element in read_plain_text(_headers_joined(own).encode(), options).elements:
            yield MailBlock(element, is_quoted=depth > 0)


def _unless_alone(link: re.Match[str]) -> str:
    """A plain-text copy of a page gives each link's address right after its words."""
    is_alone = link[0].startswith(" <h") or link.string[link.start() - 1 : link.start()] in "\n"
    return link[0] if is_alone and "cid:" not in link[0] else ""


def _headers_joined(text: str) -> str:
    """Make one paragraph of an earlier message's headers, with the rule above them."""
    return re.sub(
        rf"^(?:{_RULE}\n{{1,2}})?({_FROM}.*(?:\n(?:{_HEADER_LINE.pattern}).*)+)",
        lambda found: f"\n\n{' '.join(found[1].split())}\n\n",
        text,
        flags=re.MULTILINE,
    )
