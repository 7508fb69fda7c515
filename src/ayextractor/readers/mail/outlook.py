"""Outlook's MSG files, put into the form of Internet mail."""

import io
from email import message_from_bytes
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser
from email.utils import format_datetime
from pathlib import PurePosixPath

import compressed_rtf
from olefile import OleFileIO
from oxmsg.domain import constants as ids
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from ayextractor.core.encoding import decode_labelled
from ayextractor.readers.archives import damaged, is_picture_name

_RECIPIENT_TYPE, _DELIVERY_TIME, _COMPRESSED_RTF, _SHORT_NAME = 0x0C15, 0x0E06, 0x1009, 0x3704
_CONTENT_ID, _ATTACH_FLAGS, _SHOWN_IN_BODY = 0x3712, 0x3714, 4
_FILE, _ATTACHED_MESSAGE, _PART = 32, 24, 8
"""The bytes that come before the properties in each kind of storage."""


class _Fields:
    """The properties of a message, a recipient or an attachment."""

    def __init__(self, storage: Storage, offset: int, charset: str | None = None) -> None:
        self.storage, self.values = storage, Properties(storage, offset)
        self._streams = {stream.name: stream.bytes_ for stream in storage.streams}
        self.charset = charset
        if offset != _PART:
            self.charset = self.code_page(ids.PID_MESSAGE_CODEPAGE, ids.PID_INTERNET_CODEPAGE)

    def code_page(self, *keys: int) -> str | None:
        return next((f"cp{n}" for key in keys if (n := self.values.int_prop_value(key))), None)

    def data(self, key: int, kind: str = "0102") -> bytes:
        return self._streams.get(f"__substg1.0_{key:04X}{kind}", b"")

    def text(self, key: int) -> str:
        """The library fails on text that is not in the code page that the file names."""
        wide = self.data(key, "001F").decode("utf-16-le", "replace").rstrip("\0")
        return wide or decode_labelled(self.data(key, "001E").rstrip(b"\0"), self.charset)

    def person(self, name_key: int, *address_keys: int) -> str:
        """Exchange's own addresses, which start with /O=, mean nothing to a reader."""
        name = self.text(name_key).strip("'\" ").replace(";", ",")
        address = next((a for a in map(self.text, address_keys) if "@" in a and a[0] != "/"), "")
        return f"{name} <{address}>" if name and address not in name else name or address

    def attachments(self) -> list["_Fields"]:
        return [_Fields(s, _PART, self.charset) for s in self.storage.iter_attachment_storages()]

    @property
    def is_signed_mail(self) -> bool:
        """Outlook keeps a signed message whole, as the only attachment of an empty one."""
        return self.text(ids.PID_ATTACH_MIME_TAG) == "multipart/signed"


def as_mime(content: bytes) -> bytes:
    try:
        with OleFileIO(io.BytesIO(content)) as file:
            # Streams that run in circles would be read up to any size that they declare.
            if sum(map(file.get_size, file.listdir())) <= len(content):
                return _message(_Fields(Storage.from_ole(file), _FILE)).as_bytes()
    except Exception as error:  # The libraries raise whatever the broken bytes lead to.
        raise damaged() from error
    raise damaged()


def _message(fields: _Fields) -> Message:
    sent = HeaderParser().parsestr(fields.text(ids.PID_TRANSPORT_MESSAGE_HEADERS))
    sender = fields.person(
        ids.PID_SENDER_NAME, ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS
    )
    people: dict[str, list[str]] = {"To": [], "Cc": [], "Bcc": []}
    for storage in fields.storage.iter_recipient_storages():
        one = _Fields(storage, _PART, fields.charset)
        header = ("To", "To", "Cc", "Bcc")[(one.values.int_prop_value(_RECIPIENT_TYPE) or 0) & 3]
        people[header].append(
            one.person(ids.PID_DISPLAY_NAME, ids.PID_SMTP_ADDRESS, ids.PID_EMAIL_ADDRESS)
        )
    headers = {name: "; ".join(filter(None, each)) for name, each in people.items()}
    headers |= {"From": sender or sent.get("From", ""), "Subject": fields.text(ids.PID_SUBJECT)}
    message = MIMEMultipart(boundary=f"part.{fields.storage.path.count('/')}.")
    for name, value in headers.items():
        if value:
            message[name] = Header(" ".join(value.split()), "utf-8").encode()
    times = map(fields.values.date_prop_value, (ids.PID_CLIENT_SUBMIT_TIME, _DELIVERY_TIME))
    if date := sent.get("Date") or next(map(format_datetime, filter(None, times)), None):
        message["Date"] = " ".join(date.split())
    attached = fields.attachments()
    bodies = [] if any(each.is_signed_mail for each in attached) else [_body(fields)]
    message.set_payload([*bodies, *map(_attachment, attached)])
    return message


def _body(fields: _Fields) -> Message:
    page = decode_labelled(fields.data(ids.PID_HTML), fields.code_page(ids.PID_INTERNET_CODEPAGE))
    if page := page or fields.text(ids.PID_HTML):
        return MIMEText(page, "html", "utf-8")
    plain, rich = fields.text(ids.PID_BODY), fields.data(_COMPRESSED_RTF)
    if plain.strip() or not rich:
        return MIMEText(plain, "plain", "utf-8")
    return _part(compressed_rtf.decompress(rich), "text/rtf")


def _attachment(fields: _Fields) -> Message:
    data = fields.data(ids.PID_ATTACH_DATA_BINARY)
    if fields.is_signed_mail:
        return message_from_bytes(data)
    names = map(fields.text, (ids.PID_ATTACH_LONG_FILENAME, _SHORT_NAME, ids.PID_DISPLAY_NAME))
    name, kind = next(filter(None, names), ""), fields.text(ids.PID_ATTACH_MIME_TAG)
    if is_picture_name(name):
        kind = f"image/{PurePosixPath(name).suffix[1:]}"
    elif kind == "message/rfc822":
        name = f"{name.removesuffix('.eml')}.eml"
    part = _part(data, "" if kind.count("/") != 1 or kind.startswith("m") else kind)
    for inner in fields.storage.storages:
        if any(stream.name.startswith("__properties") for stream in inner.streams):
            part = MIMEMessage(_message(_Fields(inner, _ATTACHED_MESSAGE)))
    is_shown = (fields.values.int_prop_value(_ATTACH_FLAGS) or 0) & _SHOWN_IN_BODY
    disposition = "inline" if is_shown else "attachment"
    part.add_header("Content-Disposition", disposition, filename=("utf-8", "", name))
    part["Content-ID"] = " ".join(fields.text(_CONTENT_ID).split())
    return part


def _part(data: bytes, kind: str) -> Message:
    part = MIMEApplication(data)
    part.set_type("".join(kind.split(";")[0].split()) or "application/octet-stream")
    return part
