"""Score search, answers, the graph and contradictions on real documents, and try the traps.

    python benchmarks/scoreboard.py DATA TOOLS

DATA holds work/, essays/, questions/ and traps/, and TOOLS the scorers scoreboard.py and
try_traps.py. The libraries are kept, so delete .benchmarks/scoreboard after a change to analyses.
"""

import subprocess
import sys
from pathlib import Path

from multihop_sets import KEPT


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, tools = map(Path, sys.argv[1:])
    sets = [data / "work", data / "essays", *sorted((data / "questions").iterdir())]
    commands = (
        [tools / "scoreboard.py", *sets, "--keep", KEPT / "scoreboard"],
        [tools / "try_traps.py", data / "traps"],
    )
    sys.exit(max([subprocess.run([sys.executable, *each]).returncode for each in commands]))


if __name__ == "__main__":
    main()
