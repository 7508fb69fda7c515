"""Draw edges at random from the graphs of some documents, to be judged against their quotes.

Usage: python benchmarks/edge_sample.py SEED DOCUMENT...

Each argument gives as many edges; one that is a folder gives them from all its files together.
The rows are tab-separated. labels/edges.tsv is such a sample, with verdicts and no quotes.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ayextractor import api


def stated_edges(document: Path, library: Path) -> Iterator[list[str]]:
    """Every edge that rests on claims, with the place and the words of its first claim."""
    result = api.analyze(document, api.Metadata(output_path=library))
    graph = json.loads(result.graph_path.read_bytes())
    names = {node["id"]: node["canonical_name"] for node in graph["nodes"]}
    evidence = {claim.id: claim.evidence for claim in result.claims()}
    for edge in graph["edges"]:
        if edge["claim_ids"]:
            first = evidence[edge["claim_ids"][0]]
            relation = f"not {edge['relation_type']}" if edge["negated"] else edge["relation_type"]
            ends = names[edge["source"]], relation, names[edge["target"]]
            place = f"{document.name}:{first.start}"
            yield [
                place,
                *ends,
                edge["modality"],
                f"{edge['salience']:.2f}",
                " ".join(first.quote.split()),
            ]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("seed", type=int)
    arguments.add_argument("documents", type=Path, nargs="+")
    arguments.add_argument("--each", type=int, default=30, help="edges for each argument")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as library:
        for source in options.documents:
            files = sorted(source.iterdir()) if source.is_dir() else [source]
            edges = sorted(edge for file in files for edge in stated_edges(file, Path(library)))
            for edge in random.Random(options.seed).sample(edges, min(options.each, len(edges))):
                print("\t".join(edge), flush=True)


if __name__ == "__main__":
    main()
