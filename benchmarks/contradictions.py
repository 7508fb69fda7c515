"""How many planted contradictions are found, how many false alarms are raised, and at what cost.

    python benchmarks/contradictions.py DATA [--show]

Each folder of DATA/work is a library, with a memo.jsonl of statements that agree with its documents
or not. A further library is made of other public documents and labels/contradictions.tsv. All the
statements are model-written. They are added as one memo, after a first check without them.

The pairs of labels/disputes.tsv, model-written too, are judged as a question's rival answers are.
"""

import argparse
import csv
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.library.consolidation.entailment import Judge
from ayextractor.library.differences import Wording
from ayextractor.models.local.catalog import GENERATORS

LABELS = Path(__file__).parent / "labels" / "contradictions.tsv"
DISPUTES = LABELS.with_name("disputes.tsv")
MIXED = (
    *("documents/trustee-handbook.docx", "documents/federal-register.pdf"),
    *("documents/heart-failure-study.pdf", "vectordbs/pgvector.md", "vectordbs/faiss.md"),
)


def libraries(data: Path) -> Iterator[tuple[str, list[Path], dict[str, bool]]]:
    for memo in sorted(data.glob("work/*/memo.jsonl")):
        rows = map(json.loads, memo.read_text("utf-8").splitlines())
        statements = {row["statement"]: row["contradicts"] for row in rows}
        yield memo.parent.name, sorted(memo.with_name("documents").iterdir()), statements
    with LABELS.open(encoding="utf-8") as file:
        labels = csv.DictReader(file, delimiter="\t")
        statements = {row["statement"]: row["contradicts"] == "yes" for row in labels}
    yield "mixed", [data / name for name in MIXED], statements


def measure(folder: Path, files: list[Path], statements: dict[str, bool], show: bool) -> str:
    library = api.Library(folder / "library", settings=Settings(cache_root=folder / "cache"))
    for file in files:
        library.add(file)
    started = time.process_time()
    unprompted = library.contradictions()
    seconds = time.process_time() - started
    memo = folder / "memo.md"
    memo.write_text("\n\n".join(["# Memo", *statements]), "utf-8")
    library.add(memo)
    flagged = {side.quote for each in library.contradictions() for side in each.sides}
    for each in unprompted if show else ():
        print(*(f"  {side.filename}: {side.quote}" for side in each.sides), "", sep="\n")
    for statement, contradicts in statements.items() if show else ():
        if contradicts != (statement in flagged):
            print(f"  {'missed' if contradicts else 'false alarm'}: {statement}")
    hits, planted = [statements[s] for s in flagged & statements.keys()], [*statements.values()]
    return (
        f"found {sum(hits)} of {sum(planted)}, false alarms {hits.count(False)} of "
        f"{planted.count(False)}, unprompted {len(unprompted)}, first check {seconds:.1f} CPU-s"
    )


def judge_pairs(generator: str, show: bool) -> str:
    judge, verdicts = Judge(Settings().models_dir, generator=generator), {"yes": [], "no": []}
    with DISPUTES.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            verdict = judge.disagree(Wording(row["first"]), Wording(row["second"]))
            verdicts[row["disagree"]].append(verdict)
            if show and verdict != (row["disagree"] == "yes"):
                print(f"  {'false alarm' if verdict else 'missed'}: {row['first']} {row['second']}")
    found, alarms = (f"{sum(each)} of {len(each)}" for each in verdicts.values())
    return f"found {found}, false alarms {alarms}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print the misses and unprompted pairs")
    arguments = parser.parse_args()
    for size, generator in GENERATORS.items():
        print(f"pairs, {size} reader: {judge_pairs(generator, arguments.show)}", flush=True)
    for name, files, statements in libraries(arguments.data):
        with tempfile.TemporaryDirectory() as scratch:
            print(
                f"{name}: {measure(Path(scratch), files, statements, arguments.show)}", flush=True
            )


if __name__ == "__main__":
    main()
