"""Compare the speed of the PDF reader with pdfplumber's plain text extraction.

Usage: python benchmarks/pdf_reading.py FOLDER

The reader does all its work: layout, tables and figures. Files that are only scans are left out.
Exits with status 1 if the reader is less than three times as fast.
"""

import argparse
import io
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pdfplumber

from ayextractor.core.errors import UnreadableDocument
from ayextractor.readers.pdf.reader import read_pdf
from ayextractor.readers.reading import ReadOptions

TARGET = 3.0
ROUNDS = 3


def with_reader(content: bytes) -> None:
    read_pdf(content, ReadOptions())


def with_pdfplumber(content: bytes) -> None:
    with pdfplumber.open(io.BytesIO(content)) as document:
        for page in document.pages:
            page.extract_text()
            page.close()


def cpu_seconds(read: Callable[[bytes], None], content: bytes) -> float:
    """The best of a few rounds, as other work on the machine only ever adds time."""
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        read(content)
        times.append(time.process_time() - started)
    return min(times)


def text_pages(content: bytes) -> int:
    """The number of pages of a file, or 0 if it has no text layer or cannot be read."""
    try:
        reading = read_pdf(content, ReadOptions())
    except UnreadableDocument:
        return 0
    has_text = any(element.kind != "scan" for element in reading.elements)
    return (reading.page_count or 0) if has_text else 0


def report(name: str, pages: int, ours: float, theirs: float) -> None:
    print(f"{name:36.36}{pages:6}{pages / ours:12.1f}{pages / theirs:12.1f}{theirs / ours:7.1f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a folder of PDFs")
    folder = parser.parse_args().folder
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    print(f"{'pages per CPU-second':36}{'pages':>6}{'read_pdf':>12}{'pdfplumber':>12}{'ratio':>7}")
    results = []
    for path in sorted(folder.glob("*.pdf")):
        content = path.read_bytes()
        if pages := text_pages(content):
            times = cpu_seconds(with_reader, content), cpu_seconds(with_pdfplumber, content)
            results.append((pages, *times))
            report(path.name, pages, *times)
    if not results:
        parser.error(f"{folder} holds no PDF with text")
    pages, ours, theirs = map(sum, zip(*results, strict=True))
    report("all", pages, ours, theirs)
    return 0 if theirs / ours >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
