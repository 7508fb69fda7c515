"""Run every benchmark, one after another.

Usage: python benchmarks/run_all.py DATA [NAME...]

docs/measurements.md says what DATA must hold. A benchmark whose files are absent is passed over.
"""

import subprocess
import sys
from pathlib import Path

from multihop_sets import KEPT

HERE = Path(__file__).parent


def benchmarks(data: Path) -> dict[str, list[Path]]:
    documents, novel = data / "documents", data / "documents" / "moby-dick.txt"
    scorers = (data / "carb" / "carb_score.py", data.parent / "tools" / "carb_score.py")
    return {
        "analysis_speed": [novel],
        "footprint": [data],
        "interfaces": [HERE.parent / "examples", novel],
        "pdf_reading": [documents],
        "formats": [],
        "large_sheet": [],
        "carb": [data / "carb" / "dev.jsonl", next(filter(Path.exists, scorers), scorers[0])],
        "graph_coverage": [data / "essays", data.parent / "tools" / "graph_score.py"],
        "name_pairs": [],
        "contradictions": [data],
        "model_costs": [documents / "christmas-carol.txt"],
        "library_growth": [KEPT],
        "scaling": [novel],
        "large_library": [novel],
        "multihop": [data / "multihop"],
        "one_step": [documents],
        "contract_review": [data / "work" / "contracts" / "documents"],
        "follow_ups": [data / "work"],
        "search_speed": [data / "multihop"],
        "scoreboard": [data, data.parent / "tools"],
        "answers": [data / "multihop"],
        "review_table": [data / "work"],
        "debugger_load": [novel],
    }


def main() -> None:
    if len(sys.argv) < 2 or not Path(sys.argv[1] or "?").is_dir():
        sys.exit(__doc__)
    KEPT.mkdir(exist_ok=True)
    known, failed = benchmarks(Path(sys.argv[1]).resolve()), []
    if unknown := set(sys.argv[2:]) - known.keys():
        sys.exit(f"There is no benchmark {min(unknown)}; name some of {', '.join(known)}.")
    for name in sys.argv[2:] or known:
        print(f"\n## {name}", flush=True)
        if absent := [path for path in known[name] if not path.exists()]:
            print(f"Passed over: there is no {absent[0]}")
        elif subprocess.run([sys.executable, HERE / f"{name}.py", *known[name]]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
