"""Time adding a document to a small library and to one ten times as large, and an unchanged batch.

Usage: python benchmarks/library_growth.py FOLDER [--small 200] [--large 2000] [--workers N]

The libraries are built in FOLDER from short generated documents, and kept there for the next run.
Every document names the same authority, so one entity grows with the library.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from ayextractor.api import DocumentInput, Library
from ayextractor.library import index
from ayextractor.library.layout import DocumentFolder

MAX_RATIO = 1.5
ADDITIONS = 20
SYLLABLES = [start + end for start in "bdfghklmnprstv" for end in ("al", "en", "or", "is", "un")]
GOODS = ("timber", "grain", "salt", "wool", "copper", "cement", "paper", "glass")

UNCHANGED_BATCH = """
import json, sys, time
from ayextractor.api import Library
started = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and started.append(event))
before = time.process_time()
result = Library(sys.argv[1]).batch(sys.argv[2])
loaded = sorted({"spacy", "ctranslate2", "tokenizers"} & sys.modules.keys())
print(json.dumps([result.skipped, time.process_time() - before, loaded, len(started)]))
"""


def document(number: int) -> str:
    draw = random.Random(number)
    first, last, firm, ship = ("".join(draw.sample(SYLLABLES, 2)).title() for _ in range(4))
    return (
        f"{first} {last} founded {firm} Shipping in {draw.randint(1950, 2020)}. "
        f"{firm} Shipping exports {draw.choice(GOODS)} from Port Selwick. "
        f"The {ship} carries {draw.randint(50, 900)} tonnes. "
        f"The Selwick Harbour Authority (SHA) licenses {firm} Shipping.\n"
    )


def grow(library: Library, folder: Path, numbers: range, workers: int | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"firm-{number}.txt").write_text(document(number), encoding="utf-8")
    result = library.batch(folder, workers=workers)
    if result.errors:
        sys.exit(next(entry.error for entry in result.entries if entry.error))


def time_addition(library: Library, number: int) -> tuple[float, float, float]:
    """CPU and wall seconds of a whole addition, and CPU seconds of the index's part in it."""
    cpu, wall = time.process_time(), time.perf_counter()
    result = library.add(DocumentInput(content=document(number), filename=f"new-{number}.txt"))
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    assert result.status == "analyzed", result.warnings
    folder = DocumentFolder(library.path, result.document_id)
    with index.opened(library.path, write=True) as db:
        index.withdraw(db, folder)
    linking = time.process_time()
    index.refresh(folder)
    linking = time.process_time() - linking
    shutil.rmtree(folder.path)
    index.refresh(folder)
    return cpu, wall, linking


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--small", type=int, default=200)
    parser.add_argument("--large", type=int, default=2000)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    small, large = (Library(given.folder / f"library-{n}") for n in (given.small, given.large))
    first = given.folder / f"first-{given.small}"
    grow(small, first, range(given.small), given.workers)
    if not large.path.exists():
        shutil.copytree(small.path, large.path, symlinks=True)
    if len(large.documents()) < given.large:
        rest = given.folder / f"rest-{given.small}-{given.large}"
        grow(large, rest, range(given.small, given.large), given.workers)

    time_addition(small, given.large)  # loads the models
    numbers = range(given.large + 1, given.large + 1 + ADDITIONS)
    # The two libraries take turns, so that a busy moment slows both.
    rounds = [[time_addition(library, n) for library in (small, large)] for n in numbers]
    print(f"Adding a document, median of {ADDITIONS}:")
    ratios = []
    for position, label in enumerate(("CPU", "wall", "index, CPU")):
        few, many = (median(pair[side][position] for pair in rounds) for side in (0, 1))
        ratios.append(many / few)
        print(
            f"  {label:<11}{1000 * few:6.1f} ms with {len(small.documents()):,} documents,"
            f" {1000 * many:6.1f} ms with {len(large.documents()):,}: {many / few:.2f} times"
        )

    grow(small, first, range(given.small), given.workers)
    command = [sys.executable, "-c", UNCHANGED_BATCH, str(small.path), str(first)]
    skipped, seconds, loaded, workers = json.loads(subprocess.check_output(command))
    print(
        f"An unchanged batch: {skipped:,} files skipped in {seconds:.2f} CPU s,"
        f" {workers} workers started, model libraries loaded: {', '.join(loaded) or 'none'}"
    )
    return int(ratios[0] > MAX_RATIO or bool(loaded or workers) or skipped != given.small)


if __name__ == "__main__":
    sys.exit(main())
