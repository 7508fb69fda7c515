"""CPU time, memory and recall of `search` before reranking, in libraries of growing size.

Usage: python benchmarks/search_speed.py DATA [--passages 12000 1000000]

HotpotQA's passages are put straight into an index, ten to a document. A larger library repeats
them with other rare names and with vectors mixed from two passages, so common words and names are
as common as before. It takes 3.5 kB of disk a passage, and is kept in .benchmarks/search_speed.
Each size is measured in a process of its own, and no question is asked twice.
"""

import argparse
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import mean, quantiles

import numpy as np
from in_memory import embedded
from multihop_sets import KEPT, files_of, questions

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.core.iteration import batches
from ayextractor.library import index, passage_index, vector_index
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.words import STOP_WORDS

ASKED, A_DOCUMENT, COMMON, CLOSEST = 100, 10, 10, 30
NAME = re.compile(r"\b[A-Z][a-z]{2,}")


def documents(files: Path) -> Iterator[DocumentPassages]:
    originals = list(embedded(files))
    passages = [passage for each in originals for passage in each.passages]
    vectors = np.concatenate([each.vectors for each in originals])
    counts = Counter(name for passage in passages for name in set(NAME.findall(passage.text)))
    rare = {name for name, n in counts.items() if n < COMMON and name.lower() not in STOP_WORDS}
    for copy in count():
        suffix = "".join(chr(ord("a") + int(digit)) for digit in str(copy)) + "x" if copy else ""

        def altered(text: str, suffix: str = suffix) -> str:
            return NAME.sub(lambda m: m[0] + suffix * (m[0] in rare), text)

        mixed = vectors + bool(copy) * np.random.default_rng(copy).permutation(vectors)
        mixed /= np.linalg.norm(mixed, axis=1, keepdims=True)
        for rows in batches(range(len(passages)), A_DOCUMENT):
            own = []
            for passage in (passages[row] for row in rows):
                words = {"text": altered(passage.text), "section": altered(passage.section or "")}
                own.append(
                    passage.model_copy(update=words | {"headings": [], "id": f"p{len(own)}"})
                )
            name = f"{copy}-{rows[0]}"
            yield DocumentPassages(
                name, "part.md", own, mixed[rows], originals[0].model, digest=name
            )


def library_of(size: int, data: Path) -> Path:
    root, sources = KEPT / "search_speed" / str(size), documents(files_of(data, "hotpotqa"))
    with index.opened(root, write=True) as db:
        (held,) = db.execute("SELECT count(*) FROM passages").fetchone()
        while held < size:
            passage_index.put(db, source := next(sources))
            held += len(source.passages)
        vector_index.seal(db)
    return root


def measure(root: Path, data: Path) -> None:
    settings = Settings(search_rerank_depth=0)
    asked = questions(data, "hotpotqa")[:ASKED]
    Embedder(settings).embed_now([f"Load the model at {time.time()}."])
    vectors = Embedder(settings).embed_now([each.text for each in asked], queries=True)
    search, times, recalls, closest = api.search, [], [], []
    for question in asked:
        began = time.process_time()
        found = search(question.text, root, k=5, settings=settings)
        times.append(1000 * (time.process_time() - began))
        recalls.append(
            len(question.gold & {hit.section for hit in found.hits}) / len(question.gold)
        )
        closest.append([hit.original_score for hit in found.backends[1].hits])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    least = least_of_the_closest(root, vectors)
    kept = mean(
        np.mean(np.array(own) >= floor - 1e-4) for own, floor in zip(closest, least, strict=True)
    )
    print(
        f"{int(root.name):,} passages: first {times[0]:.0f} ms, then {mean(times[1:]):.0f} ms"
        f" (95% under {quantiles(times[1:], n=20)[-1]:.0f}), {peak:.0f} MB; recall@5"
        f" {mean(recalls):.1%}; {kept:.1%} of the {CLOSEST} closest vectors are found"
    )


def least_of_the_closest(root: Path, queries: np.ndarray) -> np.ndarray:
    """For each query, by comparing every vector."""
    best = np.zeros((0, len(queries)), np.float32)
    with index.opened(root) as db:
        for rows in batches(db.execute("SELECT rowid, vector FROM vectors"), 20_000):
            cosines = vector_index.as_arrays(rows, queries.shape[1])[1] @ queries.T
            best = np.partition(np.concatenate([best, cosines]), -CLOSEST, axis=0)[-CLOSEST:]
    return best.min(axis=0)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of the multi-hop sets")
    arguments.add_argument("--passages", type=int, nargs="+", default=[12_000, 100_000])
    arguments.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    given = arguments.parse_args()
    if given.measure:
        measure(given.measure, given.data)
        return
    for size in given.passages:
        root = library_of(size, given.data)
        subprocess.run([sys.executable, __file__, given.data, "--measure", root], check=True)


if __name__ == "__main__":
    main()
