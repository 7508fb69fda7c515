"""How often `ask` answers multi-hop questions rightly with no key, and declines when it should.

    python benchmarks/answers.py DATA [--sets 2wiki hotpotqa] [--first N] [--last N]

DATA holds a folder for each set; see multihop_sets.py.
"""

import argparse
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import multihop_sets
from multihop_sets import Question

CITATIONS = 6


def plain(text: str) -> str:
    return " ".join(re.sub(r"[^\w\s]", "", text.casefold()).split())


def is_right(given: str, gold: str) -> bool:
    """It holds the gold answer, and is at most twice as long."""
    return plain(gold) in plain(given) and len(plain(given)) <= 2 * len(plain(gold))


def is_cited(question: Question, result: dict) -> bool:
    sections = {citation["section"] for citation in result["citations"][:CITATIONS]}
    return result["answered"] and question.gold <= sections


def asked(library: Path, questions: Sequence[Question]) -> list[dict]:
    """The runs are deleted again, as the library is kept."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "questions.txt")
        file.write_text("\n".join(question.text for question in questions), "utf-8")
        try:
            return multihop_sets.run("ask", "--questions", file, "-o", library)
        finally:
            shutil.rmtree(library / "runs", ignore_errors=True)


def without_gold(data: Path, name: str) -> Path:
    """A library of the set's files, less every passage that any of its questions needs."""
    gold = {heading for each in multihop_sets.questions(data, name) for heading in each.gold}
    folder = multihop_sets.KEPT / "multihop" / f"{name}-without-gold"
    (folder / "files").mkdir(parents=True, exist_ok=True)
    for file in (multihop_sets.KEPT / "multihop" / name / "files").iterdir():
        sections = re.split(r"(?m)^(?=## )", file.read_text("utf-8"))
        kept = (s for s in sections if " ".join(s.partition("\n")[0].split()[1:]) not in gold)
        (folder / "files" / file.name).write_text("".join(kept), "utf-8")
    return multihop_sets.analysed(folder / "files", folder / "library")


def report(name: str, counts: dict[str, int], total: int) -> None:
    shares = ", ".join(f"{label} {count / total:.1%}" for label, count in counts.items())
    print(f"{name}, {total} questions: {shares}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="*", default=["2wiki", "hotpotqa"])
    parser.add_argument("--without-gold", nargs="*", default=["2wiki"], metavar="SET")
    parser.add_argument("--first", type=int, default=1, help="the first question to ask")
    parser.add_argument("--last", type=int)
    options = parser.parse_args()
    chosen = slice(options.first - 1, options.last)
    for name in options.sets:
        questions = multihop_sets.questions(options.data, name)[chosen]
        results = asked(multihop_sets.library(options.data, name), questions)
        pairs = list(zip(questions, results, strict=True))
        verdicts = [is_right(r["short_answer"], q.answer) for q, r in pairs if r["short_answer"]]
        counts = {
            "answered with every gold passage cited": sum(is_cited(*pair) for pair in pairs),
            "short answer right": verdicts.count(True),
            "wrong": verdicts.count(False),
        }
        report(name, counts, len(questions))
    for name in options.without_gold:
        multihop_sets.library(options.data, name)
        questions = multihop_sets.questions(options.data, name)[chosen]
        results = asked(without_gold(options.data, name), questions)
        declined = sum(not result["answered"] for result in results)
        report(f"{name} without its gold passages", {"declined": declined}, len(questions))


if __name__ == "__main__":
    main()
