"""The disk that a question takes. Use a copy of a library, since the runs stay in it.

Usage: python benchmarks/question_disk.py LIBRARY QUESTIONS.txt

A document's text is stored with the first question that reads it, so the median says most.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

from footprint import shown, sizes

from ayextractor import api


def main() -> None:
    library, file = map(Path, sys.argv[1:])
    added: list[Counter[str]] = []
    for question in filter(None, file.read_text("utf-8").splitlines()):
        before = sizes(library / "runs")
        result = api.ask(question, library)
        added.append(sizes(library / "runs") - before)
        print(f"{result.iterations} loops: {shown(added[-1])}", flush=True)
    print(f"Mean: {shown(sum(added, Counter()), len(added))}")
    print(f"Median: {statistics.median(each['apparent'] for each in added) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
