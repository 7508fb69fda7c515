"""The scores that a change to the rules must not lower."""

import json
import subprocess
import sys
from bisect import bisect_right
from itertools import accumulate

from ayextractor.core.models import Block, ExtractionResult
from benchmarks.graph_coverage import coverage, read_claims

CARB_FLOOR, COVERAGE_FLOOR = 58, 83


def test_the_graphs_of_ten_essays_hold_what_they_say(real_documents, models_dir):
    data = real_documents.parent
    scorer = data.parent / "tools" / "graph_score.py"
    assert coverage(data / "essays", scorer, models_dir, count=10) >= COVERAGE_FLOOR


def test_claims_match_the_tuples_of_carb(real_documents, models_dir, tmp_path):
    gold = real_documents.parent / "carb" / "dev.jsonl"
    lines = [json.loads(line)["sentence"] for line in gold.read_text("utf-8").splitlines()]
    starts = [0, *accumulate(len(line) + 2 for line in lines)]
    blocks = [
        Block(kind="paragraph", start=start, end=start + len(line))
        for start, line in zip(starts, lines, strict=False)
    ]
    text = "\n\n".join(lines)
    document = ExtractionResult(raw_text=text, enriched_text=text, blocks=blocks)
    rows = [{"sentence": line, "tuples": []} for line in lines]
    for claim in read_claims(document, models_dir, resolve=False)[0]:
        words = [claim.subject, claim.predicate, claim.object, *claim.qualifiers.values()]
        rows[bisect_right(starts, claim.evidence.start) - 1]["tuples"].append(words)
    predicted = tmp_path / "predicted.jsonl"
    predicted.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    command = [sys.executable, gold.parents[2] / "tools" / "carb_score.py", gold, predicted]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert float(printed.split()[-1]) >= CARB_FLOOR
