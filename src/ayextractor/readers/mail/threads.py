"""Which of a message's quotes need no repeating, as an earlier message beside it holds them."""

import re
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from datetime import UTC
from email.message import Message
from functools import lru_cache
from pathlib import Path

from ayextractor.core.errors import UnreadableDocument
from ayextractor.readers.archives import COMPOUND_FILE, check_size, is_hidden
from ayextractor.readers.files import Files
from ayextractor.readers.isolation import refusing_on_failure
from ayextractor.readers.mail.messages import (
    HEADER_BYTES,
    date_sent,
    parse_headers,
    parse_mail,
    subject_line,
)
from ayextractor.readers.mail.quotes import blocks_of, quote_key
from ayextractor.readers.reading import ReadOptions

MESSAGES_COMPARED = 20
"""The latest of the thread. Each of them quotes those before it."""
_PREFIXES = re.compile(r"(?:\s*(?:\w{1,4}(?:\[\d+\])? ?:|\[[^\]]{0,40}\]))*+\s*")


def repeated_quotes(path: Path, content: bytes, files: Files, options: ReadOptions) -> list[str]:
    """The keys of the quoted blocks that an earlier message already holds."""
    mail = parse_mail(content)
    quoted = [block for block in blocks_of(mail, None, options) if block.is_quoted]
    if not quoted or (time := _time(mail.message)) is None:
        return []
    threads = _threads(files, path.parent, path.suffix, files.version(path.parent), options)
    thread = threads.get(_thread(mail.message), [])
    earlier = thread[: bisect_left(thread, (time, path))][-MESSAGES_COMPARED:]
    said = "\n".join(_wording(files, other, files.version(other), options) for _, other in earlier)
    return sorted({quote_key(block) for block in quoted if said and block.wording in said})


@lru_cache(64)
def _threads(
    files: Files, folder: Path, suffix: str, _: object, options: ReadOptions
) -> dict[str, list[tuple[float, Path]]]:
    threads = defaultdict(list)
    for path in files.files_in(folder):
        with suppress(UnreadableDocument), refusing_on_failure():
            if path.suffix == suffix and not is_hidden(path.name) and not path.is_symlink():
                check_size(files.size(path), options)
                with files.open(path) as stream:
                    head = stream.read(HEADER_BYTES)
                    is_msg = head.startswith(COMPOUND_FILE)
                    headers = parse_mail(head + stream.read()).message if is_msg else None
                if (time := _time(headers := headers or parse_headers(head))) is not None:
                    threads[_thread(headers)].append((time, path))
    return {name: sorted(messages) for name, messages in threads.items()}


@lru_cache(1024)
def _wording(files: Files, path: Path, _: object, options: ReadOptions) -> str:
    with suppress(UnreadableDocument), refusing_on_failure(), files.open(path) as stream:
        blocks = blocks_of(parse_mail(stream.read()), None, options)
        return "".join(block.wording for block in blocks)
    return ""


def _thread(message: Message) -> str:
    return _PREFIXES.sub("", subject_line(message), count=1).casefold()


def _time(message: Message) -> float | None:
    date = date_sent(message)
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() if date else None
