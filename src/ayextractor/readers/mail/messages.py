"""A message taken apart: who wrote to whom, the parts that hold its text, and its attachments."""

import mimetypes
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect
from email.generator import BytesGenerator
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from ayextractor.core.encoding import decode_labelled
from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.archives import COMPOUND_FILE, damaged
from ayextractor.readers.isolation import refusing_on_failure

MAX_PARTS = 5000
MAX_PART_DEPTH = 40
MAX_SHORT_LINES = 2_000_000
"""The parser holds a line against every boundary around it, so a nested line counts as often."""
MAX_HEADERS = 25_000
"""Of all parts together. A long one counts once for each 40 bytes."""
HEADER_BYTES = 65_536
NAME_BYTES = 2000
"""What is read of a subject or of a part's parameters, as decoding them takes quadratic time."""

_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?(?:pkcs7-mime|microsoft-rpmsg.*)")
_NO_DOCUMENT = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature|message/(?!rfc822).*")
"""Signatures, delivery reports and links to files elsewhere."""
_TEXT_TYPES = ("text/plain", "text/html", "text/rtf")
_EXTENSIONS = mimetypes.MimeTypes().types_map_inv[True]
"""Python's own table, which is the same on every system."""


class _Lenient(policy.Compat32):
    """Unlike the default policy, this never fails on a malformed header."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        limit = NAME_BYTES if name.lower().startswith(("content-", "subject")) else HEADER_BYTES
        text = decode_labelled(value[:limit].encode("utf-8", "surrogateescape"), None)
        return re.sub(r"\r?\n", "", text).strip()


@dataclass
class Mail:
    message: Message
    texts: list[Message] = field(default_factory=list)
    """In order. Of a text that is given in several forms, the richest."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """Those that the text shows, by their `cid:` address."""
    attachments: list[Message] = field(default_factory=list)

    @property
    def subject(self) -> str:
        return subject_line(self.message)

    @property
    def cut_part(self) -> Message | None:
        """The part in which the file ends, if it ends too soon."""
        is_cut = any(isinstance(each, CloseBoundaryNotFoundDefect) for each in self.message.defects)
        return [*self.message.walk()][-1] if is_cut else None

    def people(self, header: str) -> list[str]:
        """As "Name <address>", or whichever of the two is known."""
        values = self.message.get_all(header, [])
        pairs = [pair for pair in getaddresses(values) if any(pair)]
        if not all("@" in address for _, address in pairs) or not pairs:
            return [name.strip() for value in values for name in _decoded(value).split(";") if name]
        names = [(_decoded(name).strip("'\" "), address) for name, address in pairs]
        return [f"{name} <{at}>" if name not in ("", at) else at for name, at in names]


@refusing_on_failure()
def parse_mail(content: bytes) -> Mail:
    if content.startswith(COMPOUND_FILE):
        from ayextractor.readers.mail.outlook import as_mime

        content = as_mime(content)
    mail = Mail(parse_message(content))
    _sort_parts(mail.message, mail)
    shown = " ".join(part_text(part) for part in mail.texts if part.get_content_subtype() == "html")
    addresses = set(re.findall(r"""cid:[^\s"'<>)]+""", shown))
    for part in list(mail.attachments):
        address = f"cid:{part.get('Content-ID', '').strip('<> ')}"
        is_inline = address in addresses or part.get_content_disposition() != "attachment"
        if part.get_content_maintype() == "image" and address != "cid:" and is_inline:
            mail.pictures[address] = part_content(part)
            mail.attachments.remove(part)
    return mail


def parse_message(content: bytes) -> Message:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = content.decode("utf-16", "replace").encode()
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    return message_from_bytes(content, _limited_parts(content), policy=_Lenient())


def _limited_parts(content: bytes) -> type[Message]:
    """The class of one message's parts. It stops the parser before that takes long."""
    # Base64, with its long lines, is limited by the size of the file alone.
    short_lines = max(map(content.count, (b"\n", b"\r"))) - len(content) // 60
    parts = headers = 0

    def check(depth: int) -> None:
        for is_over, what in (
            (parts > MAX_PARTS, f"has more than {MAX_PARTS:,} parts"),
            (headers > MAX_HEADERS, "has too many headers"),
            (depth > MAX_PART_DEPTH, "is too deeply nested"),
            (depth * short_lines > MAX_SHORT_LINES, "has too many lines"),
        ):
            if is_over:
                fix = "save its text and its attachments as files"
                raise DocumentTooLarge(f"the message {what}", fix=fix)

    class Part(Message):
        depth = 1

        def attach(self, payload: Any) -> None:
            nonlocal parts
            parts, payload.depth = parts + 1, self.depth + 1
            check(payload.depth)
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            nonlocal headers
            headers += 1 + len(value) // 40
            check(self.depth)
            super().set_raw(name, value)

    check(1)
    return Part


def parse_headers(head: bytes) -> Message:
    return parse_message(re.split(rb"\n\r?\n", head, maxsplit=1)[0])


def without_attachments(content: bytes) -> bytes:
    """Each attachment is a document of its own, and purging that must leave no copy in its mail.

    An Outlook message that had any comes back as Internet mail.
    """
    mail = parse_mail(content)
    if not mail.attachments:
        return content
    for part in mail.attachments:
        name = part_name(part)  # An attached message is named after its subject.
        del part["Content-Disposition"]
        part.add_header("Content-Disposition", "attachment", filename=("utf-8", "", name))
        part.set_payload("")
    emptied = _as_bytes(mail.message)
    # Writing closes a message that was cut short, which would hide that from its reader.
    return emptied.rpartition(b"\n--")[0] if mail.cut_part is not None else emptied


def subject_line(message: Message) -> str:
    return _decoded(message.get("Subject", ""))


def date_sent(message: Message) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(message.get("Date", ""))
    return None


def part_name(attachment: Message) -> str:
    name = _decoded(attachment.get_filename() or "")
    if attachment.get_content_type() == "message/rfc822":
        inner = attachment.get_payload(0) if attachment.is_multipart() else None
        name = name or (subject_line(inner) if isinstance(inner, Message) else "") or "message"
        return name if name.lower().endswith(".eml") else f"{name}.eml"
    known = _EXTENSIONS.get(attachment.get_content_type(), [""])[0]
    return name if PurePosixPath(name).suffix else f"{name or 'attachment'}{known}"


def part_content(part: Message) -> bytes:
    if part.get("Content-Transfer-Encoding", "").lower() == "quoted-printable":
        raw = part.get_payload()  # Servers may pad the = that joins two lines.
        if isinstance(raw, str) and raw.isascii():
            return quopri.decodestring(re.sub(r"=[ \t]+(?=\r?\n)", "=", raw).encode())
    inner = part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True)
    if isinstance(inner, Message):
        return _as_bytes(inner)
    return inner if isinstance(inner, bytes) else b""


def part_text(part: Message) -> str:
    return decode_labelled(part_content(part), part.get_content_charset())


def _sort_parts(part: Message, mail: Mail) -> None:
    kind = part.get_content_type()
    if _SEALED.fullmatch(kind):
        if part is mail.message or not mail.texts or "rpmsg" in kind:
            raise sealed()
    elif part.get_content_maintype() == "multipart":
        for child in _children(part):
            _sort_parts(child, mail)
        return
    is_named = part.get_filename() or part.get_content_disposition() == "attachment"
    if kind in _TEXT_TYPES and (not is_named or part is mail.message):
        mail.texts.append(part)
    elif not _NO_DOCUMENT.fullmatch(kind):
        mail.attachments.append(part)


def sealed() -> UnreadableDocument:
    return UnreadableDocument(
        "the message is encrypted or protected (S/MIME, PGP or rights management)",
        fix="open it in your mail program and save a decrypted copy",
    )


def _children(part: Message) -> Iterator[Message]:
    payload = part.get_payload()
    if not isinstance(payload, list):
        raise damaged()
    children = [child for child in payload if isinstance(child, Message)]
    forms = [child for child in children if child.is_multipart() or part_content(child).strip()]
    forms = [f for f in forms if f.is_multipart() or f.get_content_type() in _TEXT_TYPES]
    if part.get_content_subtype() == "alternative" and forms:
        richest = max(reversed(forms), key=lambda form: form.get_content_type() != "text/plain")
        children = [child for child in children if child is richest or child not in forms]
    yield from children


def _decoded(value: str) -> str:
    if "=?" in value:
        value = str(policy.default.header_factory("Subject", value))
    return " ".join(value.encode("utf-8", "replace").decode().split())


def _as_bytes(message: Message) -> bytes:
    buffer = BytesIO()
    BytesGenerator(buffer, mangle_from_=False, maxheaderlen=0).flatten(message)
    return buffer.getvalue()
