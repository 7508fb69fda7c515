"""Analyse a library of real documents with the model that the settings name, and score its graph.

    python benchmarks/model_graph.py FOLDER TOOLS -o LIBRARY

FOLDER holds documents/ and facts.jsonl, and TOOLS the scorer graph_score.py. All the documents are
analysed at once. A second run on the same LIBRARY and CACHE_ROOT pays only for changed prompts.
"""

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.core.tokens import estimate_tokens


def rows(path: Path) -> list[dict]:
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return [json.loads(line) for line in text.split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("tools", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--force", action="store_true", help="analyse again, from cached replies")
    parser.add_argument("--show", action="store_true", help="print each miss and each rejection")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.tools))
    from graph_score import has_fact

    settings, metadata = Settings(), api.Metadata(output_path=arguments.output)

    def analyze(path: Path) -> api.AnalysisResult:
        return api.analyze(path, metadata, settings=settings, force=arguments.force)

    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(analyze, sorted((arguments.folder / "documents").iterdir())))
    api.Library(arguments.output).export(exported := arguments.output / "exported.json")
    graph = json.loads(exported.read_text(encoding="utf-8"))
    facts = rows(arguments.folder / "facts.jsonl")
    missed = [fact for fact in facts if not has_fact(graph, fact)]

    def gathered(name: str) -> list[dict]:
        return [row for each in results for path in each.run_dir.rglob(name) for row in rows(path)]

    rejected, calls = gathered("rejected_claims.jsonl"), gathered("calls_log.jsonl")
    texts = (each.run_dir / "01_extraction/enriched_text.txt" for each in results)
    figures = {
        "model": f"{settings.llm_default_provider}:{settings.llm_default_model}",
        "statuses": Counter(each.status for each in results),
        "key_facts": f"{len(facts) - len(missed)} of {len(facts)}",
        "claims_kept": sum(each.claim_count for each in results),
        "claims_dropped": Counter(claim["reason"] for claim in rejected),
        "document_tokens": sum(estimate_tokens(path.read_text("utf-8")) for path in texts),
        "calls": len(calls),
        "prompt_tokens": sum(call["input_tokens"] for call in calls),
        "reply_tokens": sum(call["output_tokens"] for call in calls),
        "longest_reply": max((call["output_tokens"] for call in calls), default=0),
    }
    for row in (*missed, *rejected) if arguments.show else ():
        print(json.dumps(row, ensure_ascii=False))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
