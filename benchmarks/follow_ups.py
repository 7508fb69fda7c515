"""How often a follow-up is taken for the question that was meant, with no language model.

Usage: python benchmarks/follow_ups.py WORK [--part tuning] [--show]

WORK holds contracts, proposals, records and science, each with a folder `documents`. The
conversations in labels/follow_ups.txt are model-labelled, and each turn is given the earlier ones
as they were meant. A rewrite is right if it has the starred words, and no name or number that the
label lacks. A question that stands alone must come back unchanged.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from multihop_sets import KEPT

from ayextractor import api
from ayextractor.conversations.rewriting import standalone
from ayextractor.nlp.words import content_terms

HERE = Path(__file__).parent


def cases(part: str) -> Iterator[tuple[str, list[tuple[str, str]], str, str]]:
    for block in (HERE / "labels" / "follow_ups.txt").read_text("utf-8").split("\n\n")[1:]:
        head, *lines = block.strip().split("\n")
        earlier: list[tuple[str, str]] = []
        for line in lines:
            typed, meant, answer = (cell.strip() for cell in line.split("|"))
            meant = typed if meant == "=" else meant
            if earlier and head.endswith(part):
                yield head.split()[0], list(earlier), typed, meant
            earlier.append((meant.replace("*", ""), answer))


def is_right(rewrite: str, typed: str, meant: str) -> bool:
    if meant == typed:
        return rewrite == typed
    needed = content_terms(" ".join(meant.split("*")[1::2]))
    marked = (word for word in rewrite.split()[1:] if not word.strip("?").islower())
    names = content_terms(" ".join(marked)) - content_terms("Dr")
    return needed <= content_terms(rewrite) and names <= content_terms(meant.replace("*", ""))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("work", type=Path)
    arguments.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    arguments.add_argument("--show", action="store_true", help="print every rewrite")
    given = arguments.parse_args()
    right, total = Counter(), Counter()
    for name, earlier, typed, meant in cases(given.part):
        library = api.Library(KEPT / f"work-{name}")
        if not library.documents():
            examples = HERE.parent / "examples"
            library.batch(examples if name == "examples" else given.work / name / "documents")
        rewrite, _ = standalone(typed, earlier, library.path, library.settings, None)
        kind = "left alone" if meant == typed else "follow-ups"
        total[kind] += 1
        right[kind] += (is_it := is_right(rewrite, typed, meant))
        if given.show:
            print("  " if is_it else "x ", typed, "=>", "=" if rewrite == typed else rewrite)
    for kind in total:
        print(f"{kind:12} {right[kind]} of {total[kind]}")


if __name__ == "__main__":
    main()
