"""Memory and CPU time of the commands that read a whole library, at growing sizes.

Usage: python benchmarks/large_library.py BOOK.txt [--documents 1000 4000] [--only export] [--thin]

Twenty pieces of the book, of about 3,000 characters, are analysed. Their runs then enter the index
again and again under other ids. Names that several pieces share stay, so those entities grow with
the library, and all others are altered. The library is kept in .benchmarks/large_library, and only
ever grows. `consolidate` looks for no contradictions, since the copies have no files for the
models to read. A document takes 34 kB, 7 ms to add, and 10 ms in each command.
With --thin a copy has only one fact, always the same, so that many documents cost
little time, and one entity and one edge are in all of them.
The exit status is 1 if a command takes more than 1 GB.
"""

import argparse
import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from multihop_sets import KEPT
from scaling import measure, pieces_of, shown

from ayextractor.api import Library
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.iteration import batches
from ayextractor.library import fingerprint_table, index, layout
from ayextractor.library.contribution import Contribution, read_contribution
from ayextractor.library.corpus_reader import IndexedClaim
from ayextractor.library.database import Database
from ayextractor.library.linking import Linker
from ayextractor.library.near_duplicates import CacheEntry

ORIGINALS, MAX_MEGABYTES = 20, 1000
HOME = KEPT / "large_library"
PASSES = "linking,clustering,inference,decay"
COMMANDS = {
    "export": ("export", "--to", HOME / "graph.json"),
    "graphml": ("export", "--to", HOME / "graph.graphml"),
    "report": ("report",),
    "consolidate": ("consolidate", "--set", f"CONSOLIDATOR_PASSES={PASSES}"),
    "store": (
        "docs",
        "tag",
        "0.txt",
        "seen",
        "--set",
        "GRAPH_DB_TYPE=sqlite",
        "--set",
        "CHUNK_OUTPUT_MODE=files_and_graphdb",
    ),
}


def originals(book: Path, root: Path) -> list[Contribution]:
    if not root.exists():
        (files := HOME / "files").mkdir(parents=True, exist_ok=True)
        for number, piece in enumerate(pieces_of(book.read_text("utf-8"))[40::4][:ORIGINALS]):
            (files / f"{number}.txt").write_text(piece, "utf-8")
        Library(root).batch(files, workers=1)
    runs = [(document, document.latest()) for document in layout.documents_in(root)]
    return [read_contribution(document.run(latest.run_id), latest) for document, latest in runs]


def copy_of(original: Contribution, number: int, shared: set[str]) -> Contribution:
    suffix, key = "".join(chr(ord("a") + int(digit)) for digit in str(number)), f"copy{number}"
    members = [
        member
        if member.canonical_name in shared
        else member.model_copy(
            update={"canonical_name": member.canonical_name + suffix, "aliases": []}
        )
        for member in original.members
    ]
    place = {"document_id": key, "filename": f"{key}.txt"}
    return replace(
        original,
        document=original.document.model_copy(update=place),
        digest=sha256_hex(key)[: len(original.digest)],
        members=members,
        claims=[
            each._replace(cited=each.cited.model_copy(update=place)) for each in original.claims
        ],
    )


def thinned(whole: Contribution) -> Contribution:
    by_id = {member.id: member for member in whole.members}
    edge = next(each for each in whole.statements if each.target in by_id)
    members = [
        by_id[end].model_copy(update={"claim_ids": edge.claim_ids, "local": False})
        for end in (edge.source, edge.target)
    ]
    claims = [
        IndexedClaim(c.cited, 0, 1) for c in whole.claims if c.cited.claim.id in edge.claim_ids
    ]
    return replace(whole, members=members, statements=[edge], claims=claims)


def put_fingerprint(db: Database, key: str, like: CacheEntry) -> None:
    draw, old = random.Random(key), like.fingerprint
    hashes = ("exact_hash", "content_hash", "structural_hash", "semantic_hash")
    new = {name: draw.randbytes(len(getattr(old, name)) // 2).hex() for name in hashes}
    own = old.model_copy(update=new | {"constellation": []})
    fingerprint_table.put(db, key, like.model_copy(update={"document_id": key, "fingerprint": own}))


def grow(root: Path, sources: list[Contribution], size: int) -> None:
    uses = Counter(member.canonical_name for each in sources for member in each.members)
    shared = {name for name, count in uses.items() if count > 1}
    with index.opened(root) as db:
        held, like = (
            index.totals(db)["documents"],
            fingerprint_table.get(db, sources[0].document.document_id),
        )
    for numbers in batches(range(held, size), 1000):
        with index.opened(root, write=True) as db:
            linker = Linker(db)
            for number in numbers:
                linker.add(copy := copy_of(sources[number % len(sources)], number, shared))
                put_fingerprint(db, copy.document.document_id, like)
            linker.finish()


def main() -> int:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("book", type=Path)
    arguments.add_argument("--documents", type=int, nargs="+", default=[1000, 4000])
    arguments.add_argument("--only", nargs="*", choices=COMMANDS, default=list(COMMANDS))
    arguments.add_argument("--thin", action="store_true")
    given, most = arguments.parse_args(), 0.0
    root = HOME / ("thin" if given.thin else "library")
    sources = originals(given.book, root)
    if given.thin:
        sources = [thinned(sources[0])] * 2
    for size in given.documents:
        grow(root, sources, size)
        with index.opened(root) as db:
            held = index.totals(db)["documents"]
        for name in given.only:
            found = shown(f"{name}, {held:,} documents", measure(root, *COMMANDS[name]))
            most = max(most, found.megabytes)
    return int(most > MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
