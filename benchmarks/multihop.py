"""Recall of `search` on questions that need several passages, beside BM25 and plain fusion.

Usage: python benchmarks/multihop.py DATA [SET...] [--in-memory]

Recall@k is the share of a question's gold passages that are among the first k hits. Two hits from
one gold passage take two places and count once.

--in-memory indexes the passages without analysing the files, in a fifth of the time. Names are then
told by capitals and headings alone, with no parser and no resolver.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import mean

from in_memory import in_memory
from multihop_sets import METHODS, SETS, files_of, library, questions, searched


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of the sets")
    arguments.add_argument("sets", nargs="*", default=SETS, help=", ".join(SETS))
    arguments.add_argument("--in-memory", action="store_true", help="analyse nothing")
    options = arguments.parse_args()
    print(f"{'Recall@2 / @5':16}", *(f"{method:>12}" for method in METHODS))
    for name in options.sets:
        asked = questions(options.data, name)
        if options.in_memory:
            search = in_memory(files_of(options.data, name))
        else:
            search = partial(searched, library(options.data, name))
        cells = []
        for settings in METHODS.values():
            found = search([question.text for question in asked], settings)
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
