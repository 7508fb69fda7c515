"""Recall of `search` on questions that need several passages, beside BM25 and plain fusion.

Usage: python benchmarks/multihop.py DATA [SET...] [--in-memory]

Recall@k is the share of a question's gold passages that are among the first k hits. Two hits from
one gold passage take two places and count once.

--in-memory indexes the passages without analysing the files, in a fifth of the time. Names are then
told by capitals and headings alone, with no parser and no resolver.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from multihop_sets import METHODS, SETS, files_of, library, questions, searched

from ayextractor.config.settings import Settings
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.readers.chunking.passages import cut_passages, in_context
from ayextractor.readers.chunking.structural import chunk_document
from ayextractor.readers.readers import read_file
from ayextractor.retrieval.memory import PassageSet


def in_memory(files: Path) -> Callable[[list[str], tuple[str, ...]], list[list[dict]]]:
    embedder, index = Embedder(Settings()), PassageSet()
    for path in sorted(files.iterdir()):
        document = read_file(path)
        passages = cut_passages(document, chunk_document(document))
        vectors = embedder.embed_now([in_context(document, each) for each in passages])
        index.add(path.stem, path.name, passages, vectors, document)

    def search(queries: list[str], changes: tuple[str, ...]) -> list[list[dict]]:
        settings = Settings().changed(dict(change.split("=") for change in changes))
        vectors = embedder.embed_now(queries, queries=True)
        if "vector" not in settings.search_backends:
            vectors = [None] * len(queries)
        found = (index.search(*pair, 5, settings) for pair in zip(queries, vectors, strict=True))
        return [[dict(hit) for hit in response.hits] for response in found]

    return search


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
