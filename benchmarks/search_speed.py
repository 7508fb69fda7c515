"""A warm `search` against embedding the query plus one FTS5 query, at two sizes of library.

Usage: python benchmarks/search_speed.py DATA

The passages are HotpotQA's, repeated with altered names and the same vectors, and put straight into
an index. No question is asked twice, and the three things that are compared take turns.
"""

import argparse
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import mean

from in_memory import embedded
from multihop_sets import KEPT, files_of, questions

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.library import index, passage_index
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.words import STOP_WORDS
from ayextractor.retrieval.reranking import load_reranker

SIZES = (10_000, 100_000)
WARM_UP, TIMED = 10, 30
NAME = re.compile(r"\b[A-Z][a-z]{2,}")


def copies(files: Path) -> Iterator[DocumentPassages]:
    originals = list(embedded(files))
    yield from originals
    for copy in count():
        suffix = f"x{chr(ord('a') + copy)}x"

        def altered(text: str, suffix: str = suffix) -> str:
            return NAME.sub(lambda m: m[0] + suffix * (m[0].lower() not in STOP_WORDS), text)

        for source in originals:
            passages = [
                p.model_copy(
                    update={
                        "text": altered(p.text),
                        "section": altered(p.section or ""),
                        "headings": [],
                    }
                )
                for p in source.passages
            ]
            name = source.document_id + suffix
            yield replace(source, document_id=name, passages=passages, mentions=(), document=None)


def library_of(size: int, data: Path) -> Path:
    root = KEPT / "search_speed" / str(size)
    with index.opened(root, write=True) as db:
        (held,) = db.execute("SELECT count(*) FROM passages").fetchone()
        sources = copies(files_of(data, "hotpotqa")) if held < size else iter(())
        while held < size:
            passage_index.put(db, source := next(sources))
            held += len(source.passages)
    return root


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def measure(root: Path, asked: list[str]) -> dict[str, float]:
    """Milliseconds of CPU time for a query."""
    settings, plain = Settings(), sqlite3.connect(":memory:")
    embedder, unreranked = Embedder(settings), Settings(search_rerank_depth=0)
    plain.execute("CREATE VIRTUAL TABLE texts USING fts5 (text)")
    with index.opened(root) as db:
        plain.executemany(
            "INSERT INTO texts VALUES (?)",
            db.execute("SELECT json_extract(data, '$.text') FROM passages"),
        )

    def fts5(query: str, without: frozenset[str]) -> None:
        words = [f'"{word}"' for word in re.findall(r"\w+", query) if word.lower() not in without]
        plain.execute(
            "SELECT * FROM texts(?) ORDER BY rank LIMIT 10", [" OR ".join(words)]
        ).fetchall()

    works = {
        "search": lambda query: api.search(query, root, settings=settings),
        "search without the reranker": lambda query: api.search(query, root, settings=unreranked),
        "embedding": lambda query: embedder.embed_now([query]),
        "FTS5": lambda query: fts5(query, frozenset()),
        "FTS5 without stop words": lambda query: fts5(query, STOP_WORDS),
    }
    embedder.embed_now(["Load the model."])
    load_reranker(settings)
    first = seconds(works["search"], asked[0])
    for query in asked[1:WARM_UP]:
        works["search"](query)
    rounds = [[seconds(work, query) for work in works.values()] for query in asked[WARM_UP:]]
    means = (1000 * mean(times) for times in zip(*rounds, strict=True))
    return dict(zip(works, means, strict=True)) | {"first search": 1000 * first}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of the multi-hop sets")
    data = arguments.parse_args().data
    asked = [question.text for question in questions(data, "hotpotqa")][: WARM_UP + TIMED]
    searches = []
    for size in SIZES:
        ms = measure(library_of(size, data), asked)
        searches.append(ms["search"])
        print(f"{size:,} passages:", ", ".join(f"{name} {ms[name]:.1f} ms" for name in ms))
        for baseline in ("FTS5", "FTS5 without stop words"):
            ratio = ms["search without the reranker"] / (ms["embedding"] + ms[baseline])
            print(f"  without the reranker / (embedding + {baseline}): {ratio:.2f}", flush=True)
    print(f"the larger library / the smaller: {searches[1] / searches[0]:.2f}")


if __name__ == "__main__":
    main()
