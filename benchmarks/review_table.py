"""How right a review table's cells are with no key, and what one costs beside a whole `ask`.

    python benchmarks/review_table.py WORK [--part seen|unseen] [--reader small] [--ask N] [--list]

WORK has a folder for each library of labels/review_cells.yaml, with its files in documents/.
"""

import argparse
import shutil
import time
from collections import Counter
from pathlib import Path

import yaml
from multihop_sets import KEPT, analysed

from ayextractor import api
from ayextractor.config.settings import Settings

LABELS = Path(__file__).parent / "labels" / "review_cells.yaml"
LACKING = "lacks it"


def holds(text: str, alternatives: str) -> bool:
    return any(
        each in " ".join(text.casefold().split()) for each in alternatives.casefold().split("|")
    )


def outcome(cell, label: list[str] | None) -> tuple[str, str]:
    if label is None:
        shown = "short answer" if cell.short_answer else "quote" if cell.answered else "not found"
        return LACKING, shown
    if cell.short_answer:
        return "has it", "right answer" if holds(cell.short_answer, label[0]) else "wrong answer"
    if not cell.answered:
        return "has it", "not found"
    is_quoted = holds(cell.citations[0].quote, label[1])
    return "has it", "right quote" if is_quoted else "other quote"


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--part", default="unseen")
    parser.add_argument("--reader", default="large")
    parser.add_argument("--ask", type=int, default=0, help="also ask every Nth cell as a run")
    parser.add_argument("--list", action="store_true", help="print each cell that is not right")
    options = parser.parse_args()
    settings = Settings(research_reader=options.reader)
    counts, spent = Counter(), Counter()
    for name, labels in yaml.safe_load(LABELS.read_text("utf-8"))[options.part].items():
        library = analysed(options.work / name / "documents", KEPT / "review" / name)
        for kept in ("library.tables", "runs"):
            shutil.rmtree(library / kept, ignore_errors=True)
        began = time.process_time()
        rows = api.table(list(labels), library, settings=settings).rows
        cells = [(row, cell) for row in rows for cell in row.cells]
        spent.update(cell=len(cells), cell_seconds=time.process_time() - began)
        spent["cell_bytes"] += size_of(library / "library.tables")
        for row, cell in cells:
            own = [
                v for start, v in labels[cell.question].items() if row.filename.startswith(start)
            ]
            if own != [None]:
                counts[found := outcome(cell, own[0] if own else None)] += 1
                if options.list and "right" not in found[1] and found != (LACKING, "not found"):
                    shown = cell.short_answer or cell.citations[0].quote[:80]
                    print(*found, row.filename[:10], cell.question, repr(shown), sep=" | ")
        began = time.process_time()
        for row, cell in cells[:: options.ask] if options.ask else ():
            api.ask(cell.question, library, documents=[row.document_id], settings=settings)
            spent["run"] += 1
        spent.update(run_seconds=time.process_time() - began, run_bytes=size_of(library / "runs"))
    for (kind, shown), count in sorted(counts.items()):
        total = sum(n for (other, _), n in counts.items() if other == kind)
        print(f"the document {kind}: {shown}, {count} of {total} ({count / total:.0%})")
    for kind in (each for each in ("cell", "run") if spent[each]):
        seconds, size = (spent[f"{kind}_{unit}"] / spent[kind] for unit in ("seconds", "bytes"))
        print(f"a {kind}, of {spent[kind]}: {seconds:.2f} CPU-seconds, {size / 1000:.1f} kB")


if __name__ == "__main__":
    main()
