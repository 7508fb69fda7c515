"""A message as a document: its subject, its headers, its text, and then what it quotes."""

from ayextractor.core.models.documents import MailHeaders
from ayextractor.core.wording import MONTHS
from ayextractor.readers.archives import damaged
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.mail.messages import date_sent, parse_mail, part_name
from ayextractor.readers.mail.quotes import blocks_of, without_repeats
from ayextractor.readers.reading import Element, RawDocument, ReadOptions


def read_mail(
    content: bytes, format_name: str, repeated_quotes: list[str], options: ReadOptions
) -> RawDocument:
    mail = parse_mail(content)
    if not mail.message.keys():
        raise damaged()
    date = date_sent(mail.message)
    headers = MailHeaders(
        subject=mail.subject,
        sender=next(iter(mail.people("From")), ""),
        to=mail.people("To"),
        cc=mail.people("Cc"),
        bcc=mail.people("Bcc"),
        date=date.isoformat() if date else None,
    )
    lines = {
        "From": mail.people("From"),
        "Date": [f"{date.day} {MONTHS[date.month - 1]} {date:%Y, %H:%M %z}"] if date else [],
        "To": headers.to,
        "Cc": headers.cc,
        "Bcc": headers.bcc,
        "Attachments": [part_name(part) for part in mail.attachments],
    }
    images = EmbeddedImages(options)
    elements = [
        Element(kind="heading", level=1, text=mail.subject or "(no subject)", zone="body"),
        *(
            Element(kind="paragraph", text=f"{name}: {'; '.join(values)}", zone="body")
            for name, values in lines.items()
            if values
        ),
        *without_repeats(blocks_of(mail, images, options), repeated_quotes),
    ]
    if not any(part.get_content_subtype() == "html" for part in mail.texts):
        elements += [
            each for picture in mail.pictures.values() for each in images.elements(picture)
        ]
    is_cut = mail.cut_part is not None
    warnings = ["the message is cut short, so its last part may be incomplete"] if is_cut else []
    return RawDocument(
        format=format_name,
        elements=elements,
        title=mail.subject,
        mail=headers,
        warnings=warnings + images.warnings,
    )
