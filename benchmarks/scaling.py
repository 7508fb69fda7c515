"""Time ten times the text, ten times the documents, and two workers against one.

Usage: python benchmarks/scaling.py BOOK.txt [--kilobytes 500] [--documents 150]

The inputs are cut from a long plain text in UTF-8. The smaller of each pair is every tenth piece
of the larger, so both are alike. Every figure is that of a whole command, on an empty library and
cache. The exit status is 1 if a target is missed.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MAX_GROWTH = 11
MAX_MEGABYTES = 2000
MIN_SPEEDUP = 1.7
PIECE_CHARACTERS = 2500


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The most that any one process held."""


def pieces_of(text: str) -> list[str]:
    pieces = [""]
    for paragraph in re.split(r"\n\s*\n", text):
        if len(pieces[-1]) >= PIECE_CHARACTERS:
            pieces.append("")
        pieces[-1] += f"{paragraph}\n\n"
    return pieces[:-1]


def measure(library: Path, *arguments: object, cores: int | None = None) -> Measured:
    command = [sys.executable, "-m", "ayextractor", *map(str, arguments), "-o", library, "--json"]
    own = {"LLM_DEFAULT_PROVIDER": "local", "CACHE_ROOT": f"{library}.cache"}
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    started = time.perf_counter()
    log = library.with_suffix(".log")
    with (
        log.open("wb") as messages,
        subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=messages,
            env=os.environ | own,
            preexec_fn=lambda: os.sched_setaffinity(
                0, chosen
            ),  # its threads and workers inherit this
        ) as process,
    ):
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{log.read_text(errors='replace')}{arguments[0]} did not end well")
    seconds = time.perf_counter() - started
    return Measured(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)


def shown(label: str, found: Measured) -> Measured:
    figures = f"{found.seconds:6.1f} s {found.cpu_seconds:6.1f} s CPU {found.megabytes:5.0f} MB"
    print(f"{label:<42}{figures}", flush=True)
    return found


def analysis(work: Path, name: str, text: str) -> Measured:
    file = work / f"{name}.txt"
    file.write_text(text, encoding="utf-8")
    return shown(
        f"One document of {len(text) / 1000:,.0f} kB", measure(work / name, "analyze", file)
    )


def batch(work: Path, name: str, texts: list[str], workers: int) -> Measured:
    folder = work / f"{name}-documents"
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    found = measure(work / name, "batch", folder, "--workers", workers, cores=workers)
    return shown(f"{len(texts)} documents, workers and cores: {workers}", found)


def megabytes_in(files: list[Path]) -> float:
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def show_costs(work: Path, more: int) -> None:
    """What each further document adds to the work that is done in one place."""
    commands = {"index": ["rebuild-graph-db"], "export": ["export", "--to", work / "graph.json"]}
    for label, command in commands.items():
        few, many = (measure(work / name, *command) for name in ("few", "many"))
        print(
            f"A document adds to the {label}: "
            f"{1000 * (many.cpu_seconds - few.cpu_seconds) / more:.0f} ms of CPU,"
            f" {1000 * (many.megabytes - few.megabytes) / more:.0f} kB of memory"
        )
    for label, pattern in {"library": "**/*", "index": "library.sqlite"}.items():
        few, many = (megabytes_in([*(work / name).glob(pattern)]) for name in ("few", "many"))
        print(f"A document adds to the {label}: {1000 * (many - few) / more:.0f} kB of disk")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--kilobytes", type=int, default=500, help="of the longer document")
    parser.add_argument("--documents", type=int, default=150, help="in the larger batch")
    given = parser.parse_args()
    if sys.platform != "linux":
        parser.error("this needs Linux, to hold a worker to one core")
    pieces = pieces_of(given.book.read_text(encoding="utf-8"))
    length = round(given.kilobytes * 100 * len(pieces) / max(sum(map(len, pieces)), 1)) * 10
    if not 10 <= min(length, given.documents) <= max(length, given.documents) <= len(pieces):
        parser.error(f"the book has {len(pieces)} pieces, and each size needs from 10 to that many")
    long, many = pieces[-length:], pieces[-(given.documents // 10 * 10) :]

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        measure(work / "models", "models")
        start = analysis(work, "sentence", "The ferry sails to Gannet Island.")
        texts = analysis(work, "short", "".join(long[::10])), analysis(work, "long", "".join(long))
        batches = batch(work, "few", many[::10], 2), batch(work, "many", many, 2)
        alone = batch(work, "alone", many, 1)
        show_costs(work, len(many) - len(many[::10]))

    each = (batches[1].cpu_seconds - batches[0].cpu_seconds) / (len(many) - len(many[::10]))
    print(f"A document has {sum(map(len, many)) / len(many):,.0f} characters: {each:.2f} s of CPU")
    growths = []
    for label, (small, large) in {"text": texts, "documents": batches}.items():
        growths.append(large.seconds / small.seconds)
        net = (large.seconds - start.seconds) / (small.seconds - start.seconds)
        print(
            f"Ten times the {label}: {growths[-1]:.1f} times as long ({net:.1f} without start-up)"
        )
    speedup = alone.seconds / batches[1].seconds
    memory = max(found.megabytes for found in (*texts, *batches, alone))
    print(f"Two workers: {speedup:.2f} times as fast as one")
    print(f"The largest process: {memory:.0f} MB")
    return int(max(growths) > MAX_GROWTH or speedup < MIN_SPEEDUP or memory > MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
