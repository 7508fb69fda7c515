"""Score the claims that `ayextractor analyze` writes against CaRB's gold tuples.

Usage: python benchmarks/carb.py GOLD.jsonl SCORER.py

The gold sentences become the paragraphs of one text file, which is analysed with
decontextualization off. A tuple is a claim's subject, predicate, object and qualifiers.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from bisect import bisect_right
from pathlib import Path


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def analyze(sentences: list[str], folder: Path) -> Path:
    """Analyse the sentences, and return the run's folder."""
    source = folder / "sentences.txt"
    source.write_text("\n\n".join(sentences), encoding="utf-8")
    command = [sys.executable, "-m", "ayextractor", "analyze", str(source), "--json"]
    command += ["--output", str(folder / "library"), "--set", "DECONTEXTUALIZATION_ENABLED=false"]
    finished = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return Path(json.loads(finished.stdout)["run_dir"])


def tuples_by_sentence(sentences: list[str], run: Path) -> dict[str, list[list[str]]]:
    text = next(run.rglob("enriched_text.txt")).read_text(encoding="utf-8")
    placed = sorted((text.find(sentence), sentence) for sentence in sentences if sentence in text)
    found: dict[str, list[list[str]]] = {sentence: [] for sentence in sentences}
    for claim in read_lines(run / "03_concepts" / "claims.jsonl"):
        index = bisect_right(placed, claim["evidence"]["start"], key=lambda place: place[0]) - 1
        ends = [claim["subject"], claim["predicate"], claim["object"]]
        found[placed[max(index, 0)][1]].append([*ends, *claim["qualifiers"].values()])
    return found


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gold", type=Path, help="the gold tuples, as JSON lines")
    arguments.add_argument("scorer", type=Path, help="a script that takes gold and predicted files")
    options = arguments.parse_args()
    sentences = [row["sentence"] for row in read_lines(options.gold)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        found = tuples_by_sentence(sentences, analyze(sentences, folder))
        rows = (json.dumps({"sentence": sentence, "tuples": found[sentence]}) for sentence in found)
        predicted = folder / "predicted.jsonl"
        predicted.write_text("\n".join(rows), encoding="utf-8")
        subprocess.run([sys.executable, options.scorer, options.gold, predicted], check=True)


if __name__ == "__main__":
    main()
