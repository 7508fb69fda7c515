"""How often `search` finds the one passage that answers a simple question.

Usage: python benchmarks/one_step.py DOCUMENTS

The questions in labels/one_step.jsonl are model-labelled: each was written for a paragraph drawn at
random. A hit is right if it is in that file and holds the label's words.
The files are cut and embedded, but not analysed.
"""

import argparse
from pathlib import Path

from in_memory import in_memory
from multihop_sets import METHODS, read_lines

LABELS = Path(__file__).parent / "labels" / "one_step.jsonl"


def questions() -> list[dict]:
    return read_lines(LABELS)


def answers(label: dict, filename: str, text: str) -> bool:
    return filename == label["filename"] and label["words"] in " ".join(text.split())


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("documents", type=Path, help="the folder that the questions are about")
    search = in_memory(arguments.parse_args().documents)
    labels = questions()
    print(f"{len(labels)} questions   first  in the first five")
    for method, settings in METHODS.items():
        found = search([label["question"] for label in labels], settings)
        right = [
            [answers(label, hit["filename"], hit["text"]) for hit in hits]
            for label, hits in zip(labels, found, strict=True)
        ]
        print(f"{method:12} {sum(any(r[:1]) for r in right):7} {sum(map(any, right)):7}")


if __name__ == "__main__":
    main()
