"""The messages of an mbox file."""

import re
import time
from collections.abc import Iterator
from itertools import islice, pairwise
from mmap import mmap

from ayextractor.core.hashing import sha256_hex
from ayextractor.readers.archives import MAX_MEMBERS, check_expansion, check_time
from ayextractor.readers.formats import MBOX_SEPARATOR
from ayextractor.readers.mail.messages import HEADER_BYTES, date_sent, parse_headers, subject_line
from ayextractor.readers.reading import ReadOptions

SUBJECT_CHARACTERS = 60
_DELETED = re.compile("...[89a-f]", re.IGNORECASE)
"""Thunderbird's flag on a message that it has not yet cleared away."""


def find_messages(content: bytes | mmap, options: ReadOptions) -> Iterator[tuple[str, int, int]]:
    """Each message's name, which does not change as others come and go, and its span."""
    separators = list(islice(MBOX_SEPARATOR.finditer(content), MAX_MEMBERS + 1))
    check_expansion(0, len(separators), options)
    started = time.thread_time()
    for separator, following in pairwise([*separators, None]):
        check_time(started, options)
        assert separator
        start, end = separator.end(), following.start() if following else len(content)
        headers = parse_headers(content[start : min(end, start + HEADER_BYTES)])
        if not _DELETED.fullmatch(headers.get("X-Mozilla-Status", "")):
            date, subject = date_sent(headers), subject_line(headers)
            identity = [headers.get(name, "") for name in ("Message-ID", "From", "Date")]
            words = [
                date.date().isoformat() if date else "",
                subject[:SUBJECT_CHARACTERS].lstrip(".~ "),
            ]
            name = " ".join(filter(None, [*words, sha256_hex("\n".join(identity))[:6]]))
            yield f"{name}.eml", start, end


def unescaped(message: bytes) -> bytes:
    """A mailbox puts > before each line that starts with "From ", and blank lines between two."""
    return re.sub(rb"(?m)^>(>*From )", rb"\1", message).rstrip(b"\r\n") + b"\n"
