"""CPU time, memory and recall of `search` before reranking, in libraries of growing size.

Usage: python benchmarks/search_speed.py DATA [--copies 1 90]

HotpotQA's passages are put straight into an index, ten to a document. A larger library repeats
their rows with other rare words and names, and with vectors mixed from two passages, so what is
common stays as common. It takes 3 kB of disk a passage, and is kept in .benchmarks/search_speed.
Each size is measured in a process of its own, and no question is asked twice.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean, quantiles

import numpy as np
from in_memory import embedded
from multihop_sets import KEPT, files_of, questions

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.core.iteration import batches
from ayextractor.library import index, passage_index, vector_index
from ayextractor.library.compression import unpacked
from ayextractor.library.database import Database, number
from ayextractor.models.embeddings.embedder import Embedder

ASKED, A_DOCUMENT, COMMON, CLOSEST, DIMENSIONS = 100, 10, 10, 30, 384


def put_originals(db: Database, files: Path) -> None:
    for source in embedded(files):
        for rows in batches(range(len(source.passages)), A_DOCUMENT):
            name, own = f"{source.document_id}-{rows[0]}", [source.passages[row] for row in rows]
            changes = {"document_id": name, "passages": own, "vectors": source.vectors[rows]}
            passage_index.put(db, replace(source, **changes, digest=name))


def repeat(db: Database, copies: int) -> None:
    slots = int(number(db, "SELECT max(slot) FROM passage_sets"))
    stored = db.execute("SELECT rowid, data FROM passages").fetchall()
    words = [json.loads(unpacked(data))["words"].split() for _, data in stored]
    counts = Counter(word for own in words for word in set(own))
    texts = [" ".join(w + "\0" * (counts[w] < COMMON) for w in own) for own in words]
    names, named = np.array(db.execute("SELECT * FROM passage_names").fetchall()).T
    _, which, uses = np.unique(names >> 2, return_inverse=True, return_counts=True)
    rowids, vectors = vector_index.of_documents(db, DIMENSIONS, "1")
    entries = []
    for copy in range(1, copies):
        draw, shift = np.random.default_rng(copy), copy * slots << vector_index.SLOT_BITS
        db.execute(
            "INSERT INTO passage_sets SELECT slot + ?1 * ?2, 'copy' || ?1 || document_id, filename,"
            " title, digest || ?1, origin, model, dimensions, embedded, NULL, traits"
            " FROM passage_sets WHERE slot <= ?2",
            (copy, slots),
        )
        db.execute(
            "INSERT INTO passages SELECT rowid + ?, passage_id, data, codes, names FROM passages"
            " WHERE rowid <= ?",
            (shift, stored[-1][0]),
        )
        rows = zip(
            (r + shift for r, _ in stored),
            (t.replace("\0", f"x{copy}") for t in texts),
            strict=True,
        )
        db.executemany("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", rows)
        mixed = vectors + draw.permutation(vectors)
        mixed = (mixed / np.linalg.norm(mixed, axis=1, keepdims=True)).astype("<f2")
        rows = zip((rowids + shift).tolist(), map(bytes, mixed), strict=True)
        db.executemany("INSERT INTO vectors VALUES (?, ?)", rows)
        salt = (draw.integers(1 << 38) << 2) * (uses[which] < COMMON)
        entries.append(np.stack([names ^ salt, named + shift], axis=1))
    every = np.concatenate([np.zeros((0, 2), np.int64), *entries])
    for some in np.array_split(every[np.lexsort(every.T[::-1])], copies):
        db.executemany("INSERT OR IGNORE INTO passage_names VALUES (?, ?)", some.tolist())


def library_of(copies: int, data: Path) -> Path:
    root = KEPT / "search_speed" / str(copies)
    with index.opened(root, write=True) as db:
        if not number(db, "SELECT count(*) FROM passage_sets"):
            put_originals(db, files_of(data, "hotpotqa"))
            repeat(db, copies)
        vector_index.seal(db)
    return root


def measure(root: Path, data: Path) -> None:
    settings = Settings(search_rerank_depth=0)
    asked = questions(data, "hotpotqa")[:ASKED]
    vectors = np.concatenate([Embedder(settings).embed_now([q.text], queries=True) for q in asked])
    Embedder(settings).embed_now([f"Load the model at {time.time()}."])
    search, times, recalls, closest = api.search, [], [], []
    for question in asked:
        began = time.process_time()
        found = search(question.text, root, k=5, settings=settings)
        times.append(1000 * (time.process_time() - began))
        recalls.append(
            len(question.gold & {h.section for h in found.hits if h.id[:4] != "copy"})
            / len(question.gold)
        )
        closest.append([hit.original_score for hit in found.backends[1].hits])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    with index.opened(root) as db:
        size = number(db, "SELECT count(*) FROM passages")
    least = least_of_the_closest(root, vectors)
    kept = mean(
        np.mean(np.array(own) >= floor - 1e-4) for own, floor in zip(closest, least, strict=True)
    )
    print(
        f"{size:,} passages: first {times[0]:.0f} ms, then {mean(times[1:]):.0f} ms"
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
    arguments.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    arguments.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    given = arguments.parse_args()
    if given.measure:
        measure(given.measure, given.data)
        return
    for copies in given.copies:
        root = library_of(copies, given.data)
        subprocess.run([sys.executable, __file__, given.data, "--measure", root], check=True)


if __name__ == "__main__":
    main()
