"""Recall of `search` on questions that need several passages, beside BM25 and plain fusion.

Usage: python benchmarks/multihop.py DATA [SET...]

Recall@k is the share of a question's gold passages that are among the first k hits. Two hits from
one gold passage take two places and count once.
"""

import argparse
from pathlib import Path
from statistics import mean

from multihop_sets import METHODS, SETS, library, questions, searched


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of the sets")
    arguments.add_argument("sets", nargs="*", default=SETS, help=", ".join(SETS))
    options = arguments.parse_args()
    print(f"{'Recall@2 / @5':16}", *(f"{method:>12}" for method in METHODS))
    for name in options.sets:
        asked, root = questions(options.data, name), library(options.data, name)
        cells = []
        for settings in METHODS.values():
            found = searched(root, [question.text for question in asked], settings)
            at_2, at_5 = (
                mean(
                    len(question.gold & {hit["section"] for hit in hits[:k]}) / len(question.gold)
                    for question, hits in zip(asked, found, strict=True)
                )
                for k in (2, 5)
            )
            cells.append(f"{100 * at_2:5.1f} / {100 * at_5:4.1f}")
        print(f"{name:16}", *cells, flush=True)


if __name__ == "__main__":
    main()
