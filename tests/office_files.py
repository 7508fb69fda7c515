"""Slides, OpenDocument files, messages and compound files, built in memory."""

import struct
from email.message import EmailMessage

from tests.documents import zipped

_OFFICE = "http://schemas.openxmlformats.org"
SLIDE_NAMESPACES = (
    f'xmlns:p="{_OFFICE}/presentationml/2006/main" xmlns:a="{_OFFICE}/drawingml/2006/main" '
    f'xmlns:r="{_OFFICE}/officeDocument/2006/relationships" '
    f'xmlns:c="{_OFFICE}/drawingml/2006/chart"'
)
_ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [("draw", "drawing")]
    + [(name, name) for name in ("office", "text", "style", "table", "presentation", "chart")]
)
_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def links(**targets):
    """Each id is also the link's type, without its digits."""
    each = (
        f'<Relationship Id="{key}" Target="{target}" '
        f'Type="{_OFFICE}/officeDocument/2006/relationships/{key.rstrip("0123456789")}"/>'
        for key, target in targets.items()
    )
    return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{"".join(each)}</Relationships>'  # noqa: E501


def shape(text, placeholder=""):
    kind = f'<p:ph type="{placeholder}"/>' if placeholder else ""
    runs = text if text.startswith("<") else f"<a:r><a:t>{text}</a:t></a:r>"
    return (
        f"<p:sp><p:nvSpPr><p:nvPr>{kind}</p:nvPr></p:nvSpPr>"
        f"<p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"
    )


def slide(shapes, root="sld"):
    return f"<p:{root} {SLIDE_NAMESPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:{root}>"


def pptx(slides, members=None):
    """The parts are numbered backwards, as the order of slides is not that of their names."""
    names = {f"slide{len(slides) - at}": shapes for at, shapes in enumerate(slides)}
    listed = "".join(f'<p:sldId id="{256 + at}" r:id="{name}"/>' for at, name in enumerate(names))
    main = f"<p:presentation {SLIDE_NAMESPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>"
    return zipped(
        {
            "ppt/presentation.xml": main,
            "ppt/_rels/presentation.xml.rels": links(**{n: f"slides/{n}.xml" for n in names}),
            **{f"ppt/slides/{name}.xml": slide(shapes) for name, shapes in names.items()},
            **(members or {}),
        }
    )


def chart(title, labels, series, label_format="", value_format="General"):
    def points(values, code):
        each = (f'<c:pt idx="{at}"><c:v>{v}</c:v></c:pt>' for at, v in enumerate(values) if v)
        return f"<c:formatCode>{code}</c:formatCode>{''.join(each)}"

    drawn = "".join(
        f"<c:ser><c:tx><c:v>{name}</c:v></c:tx><c:cat>{points(labels, label_format)}</c:cat>"
        f"<c:val>{points(values, value_format)}</c:val></c:ser>"
        for name, values in series.items()
    )
    heading = f"<c:title><a:p><a:t>{title}</a:t></a:p></c:title>"
    return f"<c:chartSpace {SLIDE_NAMESPACES}><c:chart>{heading}{drawn}</c:chart></c:chartSpace>"


def odf_part(inner, root="document-content"):
    others = (
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"'
    )
    return f"<office:{root} {_ODF_NAMESPACES} {others}>{inner}</office:{root}>"


def odf(kind, body, styles="", members=None):
    content = (
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    )
    own = {"mimetype": f"application/vnd.oasis.opendocument.{kind}"}
    return zipped({**own, "content.xml": odf_part(content), **(members or {})})


def eml(text, subject="Slates", day=4, html=None, attachments=None, sender="Ana Roos"):
    message = EmailMessage()
    message["From"] = f"{sender} <{sender.split()[0].lower()}@example.org>"
    message["To"] = '"Holt, Zoë" <zoe@example.org>, crew@example.org'
    message["Subject"] = subject
    message["Date"] = f"{day} Mar 2024 09:00:00 +0100"
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    if attachments:
        message.set_boundary("parts")
    return message.as_bytes()


def mbox(*messages):
    escaped = (message.replace(b"\nFrom ", b"\n>From ") for message in messages)
    return b"".join(b"From - Mon Mar  4 09:00:00 2024\n" + each + b"\n" for each in escaped)


def msg_storage(texts, offset=32, **storages):
    """`texts` are by property id. Bytes are stored as binary."""
    streams = {
        f"__substg1.0_{key:04X}{'0102' if isinstance(value, bytes) else '001F'}": (
            value if isinstance(value, bytes) else value.encode("utf-16-le")
        )
        for key, value in texts.items()
    }
    return {"__properties_version1.0": bytes(offset - 1) + b"\1", **streams, **storages}


def compound_file(tree):
    """A dict is a storage, and bytes (under 4,096) are a stream."""
    entries, small, chains = [], bytearray(), []

    def add(name, value, kind):
        entries.append(entry := [name, kind, _FREE, _FREE, _END, 0])
        if isinstance(value, bytes):
            count = -(-len(value) // 64)
            entry[4:] = len(chains), len(value)
            chains.extend([*range(len(chains) + 1, len(chains) + count), _END])
            small.extend(value.ljust(count * 64, b"\0"))
            return entry
        last, slot = entry, 3
        for key, inner in value.items():
            last[slot] = len(entries)
            last, slot = add(key, inner, 2 if isinstance(inner, bytes) else 1), 2
        return entry

    root = add("Root Entry", tree, 5)
    root[4:] = 0, len(small)
    listing = b"".join(
        struct.pack("<64sHBB3I36xIQ", n.encode("utf-16-le"), 2 * len(n) + 2, k, 1, _FREE, *rest)
        for n, k, *rest in entries
    )
    sectors, table, starts = b"", [], []
    for part in (bytes(small), struct.pack(f"<{len(chains)}I", *chains), listing):
        count = -(-len(part) // 512)
        starts.append(len(table))
        table += [*range(len(table) + 1, len(table) + count), _END]
        sectors += part.ljust(count * 512, b"\0")
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I",
        *(0x3E, 3, 0xFFFE, 9, 6, 0, 1, starts[2], 0, 4096),
        *(starts[1], starts[2] - starts[1], _END, 0, len(table)),
    )
    allocation = struct.pack(f"<{len(table) + 1}I", *table, 0xFFFFFFFD)
    return header.ljust(512, b"\xff") + sectors + allocation.ljust(512, b"\xff")
