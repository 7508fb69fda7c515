"""Time a whole analysis beside the floor: one thread that parses and embeds the text once.

Usage: python benchmarks/analysis_speed.py DOCUMENT

There are two floors: with spaCy as it comes, and with the changes of nlp/spacy_tuning.py.
Each side runs in a process of its own, one after the other, on the same machine. The floor is
given only the prose that the analysis itself parses, and its clock starts once the text is cut.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

FLOORS = ("stock", "tuned")
POLL_SECONDS = 0.1
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def floor(document_path: Path, tuned: bool) -> float:
    from ayextractor.config.settings import Settings
    from ayextractor.models.embeddings.embedder import Embedder
    from ayextractor.nlp import spacy_tuning
    from ayextractor.nlp.parser import load_parser
    from ayextractor.readers.chunking.passages import cut_passages
    from ayextractor.readers.chunking.structural import chunk_document
    from ayextractor.readers.readers import read_file

    document = read_file(document_path)
    text = document.enriched_text
    chunks = chunk_document(document)
    passages = [passage.text for passage in cut_passages(document, chunks)]
    batches = [
        [text[block.start : block.end] for block in blocks if block.is_prose]
        for blocks in (
            document.blocks_between(c.byte_offset_start, c.byte_offset_end) for c in chunks
        )
    ]
    models = Settings().models_dir
    if not tuned:
        spacy_tuning.speed_up = lambda model: None
    started = time.perf_counter()
    parser = load_parser(document.language, models)
    for batch in batches:
        parser.parse(batch)
    Embedder(Settings()).embed_now(passages)
    return time.perf_counter() - started


def measure(arguments: list[str], environment: dict[str, str]) -> Measured:
    """Memory is the largest sum seen over the process and its children."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started, peak, cpu = time.perf_counter(), 0, 0.0
        process = psutil.Popen([sys.executable, *arguments], stdout=output, env=environment)
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu = sum(process.cpu_times()[:4])
            except psutil.NoSuchProcess:
                continue
            time.sleep(POLL_SECONDS)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        output.seek(0)
        return Measured(output.read(), time.perf_counter() - started, cpu, peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("document", type=Path)
    parser.add_argument("--floor", choices=FLOORS, help="only print that floor's seconds")
    arguments = parser.parse_args()
    if arguments.floor:
        print(floor(arguments.document, tuned=arguments.floor == "tuned"))
        return
    document = str(arguments.document)
    environment = {**os.environ, "LLM_DEFAULT_PROVIDER": "local"}
    measure(["-m", "ayextractor", "models"], environment)
    floors = {
        kind: float(measure([__file__, document, "--floor", kind], environment | ONE_THREAD).output)
        for kind in FLOORS
    }
    with tempfile.TemporaryDirectory() as library:
        whole = measure(
            ["-m", "ayextractor", "analyze", document, "-o", library, "--json"], environment
        )
    result = json.loads(whole.output)
    print(
        f"analysis  {whole.seconds:.1f} s ({whole.cpu_seconds:.0f} s CPU, {os.cpu_count()} cores)"
    )
    for kind, least in floors.items():
        print(f"floor     {least:.1f} s with {kind} spaCy: a ratio of {whole.seconds / least:.2f}")
    print(f"memory    {whole.peak_megabytes:.0f} MB at the peak")
    print(f"result    {result['claim_count']:,} claims, {len(result['concepts']):,} entities")


if __name__ == "__main__":
    main()
