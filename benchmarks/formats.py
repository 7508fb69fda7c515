"""The CPU time that large files of the office, mail and archive formats take to read.

Usage: python benchmarks/formats.py
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from ayextractor.readers.folders import documents_in_file
from ayextractor.readers.parsing import parse
from ayextractor.readers.readers import detect_format
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import load_source

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.documents import zipped
from tests.office_files import eml, mbox, odf, pptx, shape

SENTENCE = "The harbour board raised the dues on berth {} by four percent in March."


def files(count: int) -> Iterator[tuple[str, bytes]]:
    lines = [SENTENCE.format(number) for number in range(count)]
    yield "slides.pptx", pptx([shape("Dues", "title") + shape(line) * 4 for line in lines[::5]])
    yield "text.odt", odf("text", "".join(f"<text:p>{line}</text:p>" for line in lines))
    yield "text.rtf", ("{\\rtf1 " + "\\par ".join(lines) + "}").encode()
    yield "text.rst", "\n\n".join(lines).encode()
    clock = [time.strftime("%H:%M:%S.000", time.gmtime(3 * at)) for at in range(count + 1)]
    cues = (f"{clock[at]} --> {clock[at + 1]}\n<v Ana>{line}" for at, line in enumerate(lines))
    yield "talk.vtt", "\n\n".join(["WEBVTT", *cues]).encode()
    yield "notes.zip", zipped({f"{at}.txt": line for at, line in enumerate(lines)})
    replies = (
        eml(f"{line}\n\n> {lines[at - 1]}", f"Berth {at // 10}", day=1 + at % 10)
        for at, line in enumerate(lines)
    )
    yield "mail.mbox", mbox(*replies)


def main() -> None:
    options = ReadOptions()
    for count in (200, 2000):
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files(count):
                (path := Path(folder, name)).write_bytes(content)
                started = time.process_time()
                documents, _ = documents_in_file(path, options)
                for source in (load_source(each, options) for each in documents):
                    parse(source, detect_format(source), options)
                spent = time.process_time() - started
                print(f"{name:12} {count:5} sentences {len(documents):5} documents {spent:6.2f} s")


if __name__ == "__main__":
    main()
