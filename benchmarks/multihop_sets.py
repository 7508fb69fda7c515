"""The multi-hop question sets as Markdown files, and a library of each.

A set is a folder with `corpus.jsonl` (title, text) and `questions.jsonl` (question, answer,
gold_titles). Analysing all four takes most of an hour on two cores, so the libraries are kept.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SETS = ("2wiki", "hotpotqa", "musique", "hotpotqa-notes")
"""The last is HotpotQA with each title replaced by "Note N"."""
KEPT = Path(__file__).parent.parent / ".benchmarks"
PASSAGES_PER_FILE = 100
METHODS = {
    "default": (),
    "no reranker": ("SEARCH_RERANK_DEPTH=0",),
    "fusion": ("SEARCH_RERANK_DEPTH=0", "SEARCH_MAX_HOPS=0"),
    "BM25": ("SEARCH_RERANK_DEPTH=0", "SEARCH_MAX_HOPS=0", "SEARCH_BACKENDS=keyword"),
}


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    gold: frozenset[str]
    """The headings of the passages that the answer needs, as the files have them."""


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def questions(data: Path, name: str) -> list[Question]:
    headings = {row["title"]: row["heading"] for row in _corpus(data, name)}
    return [
        Question(
            " ".join(row["question"].split()),
            row["answer"],
            frozenset(" ".join(headings[title].split()) for title in row["gold_titles"]),
        )
        for row in read_lines(data / name.removesuffix("-notes") / "questions.jsonl")
    ]


def library(data: Path, name: str) -> Path:
    """The set's library. What is missing from it is analysed first."""
    return analysed(files := files_of(data, name), files.parent / "library")


def files_of(data: Path, name: str) -> Path:
    files = KEPT / "multihop" / name / "files"
    files.mkdir(parents=True, exist_ok=True)
    rows = _corpus(data, name)
    for number, first in enumerate(range(0, len(rows), PASSAGES_PER_FILE)):
        if not (path := files / f"part_{number:03}.md").exists():
            part = rows[first : first + PASSAGES_PER_FILE]
            path.write_text("".join(f"## {r['heading']}\n\n{r['text']}\n\n" for r in part), "utf-8")
    return files


def analysed(files: Path, output: Path) -> Path:
    """A library that has every file already is left as it is, whichever version made it."""
    wanted = {path.name for path in files.iterdir()}
    if not output.is_dir() or wanted - {d["filename"] for d in run("docs", "list", "-o", output)}:
        run("batch", files, "-o", output)
    return output


def searched(output: Path, queries: list[str], settings: tuple[str, ...]) -> list[list[dict]]:
    """The first five hits of each query."""
    flags = [part for setting in settings for part in ("--set", setting)]
    found = run("search", "--queries", "-", "-k", 5, "-o", output, *flags, lines=queries)
    return [response["hits"] for response in found]


def run(*arguments: object, lines: Sequence[str] = ()) -> list[dict]:
    """The lines that a command prints with --json."""
    command = [sys.executable, "-m", "ayextractor", *map(str, arguments), "--json"]
    given = "\n".join(lines).encode()
    finished = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=False)
    if finished.returncode not in (0, 3):
        sys.exit(f"`ayextractor {arguments[0]}` failed")
    return [json.loads(line) for line in finished.stdout.splitlines()]


def _corpus(data: Path, name: str) -> list[dict]:
    rows = read_lines(data / name.removesuffix("-notes") / "corpus.jsonl")
    return [
        row | {"heading": f"Note {number}" if name.endswith("-notes") else row["title"]}
        for number, row in enumerate(rows, 1)
    ]
