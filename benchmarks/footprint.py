"""The disk that an analysis takes, and the CPU time and disk that an edit of one sentence takes.

Usage: python benchmarks/footprint.py DATA

All analyses run in this process, after one that loads the models, so start-up is left out.
Allocated bytes count whole blocks of the disk, for folders too.
"""

import argparse
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.core.process_tuning import tune_process

SHORT, EDITED = 3_000, 30_000
LARGEST = 6


def sizes(library: Path) -> Counter[str]:
    """Apparent bytes by kind of file, and allocated bytes in all."""
    found: Counter[str] = Counter()
    for path in library.rglob("*"):
        status = path.lstat()
        found["allocated"] += getattr(status, "st_blocks", 0) * 512
        if path.is_file():
            kind = "blobs" if path.parent.name == "blobs" else re.sub(r"\d+", "N", path.name)
            found.update({kind: status.st_size, "apparent": status.st_size})
    return found


def analysed(file: Path, library: Path) -> tuple[float, Counter[str]]:
    """The CPU seconds that it took, and what it added to the library."""
    before, started = sizes(library), time.process_time()
    settings = Settings(llm_default_provider="local")
    api.analyze(file, api.Metadata(output_path=library), settings=settings)
    return time.process_time() - started, sizes(library) - before


def shown(added: Counter[str], documents: int = 1) -> str:
    each = {kind: f"{size / documents / 1000:,.0f}" for kind, size in added.most_common()}
    whole = f"{each.pop('apparent')} kB ({each.pop('allocated', '?')} allocated)"
    return f"{whole}: " + ", ".join(f"{kind} {each[kind]}" for kind in list(each)[:LARGEST])


def cut(file: Path, characters: int) -> str:
    """From the middle of a text, at the ends of paragraphs."""
    text = file.read_text("utf-8")
    start = text.index("\n\n", max(len(text) - characters, 0) // 2)
    return text[start : text.rindex("\n\n", 0, start + characters)].strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    carol = data / "documents" / "christmas-carol.txt"
    contract = data / "work" / "contracts" / "documents" / "CSA.md"
    others = [min(folder.glob("*.md"), default=None) for folder in data.glob("work/*/documents")]
    tune_process()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        added: list[Counter[str]] = []
        seconds: list[float] = []
        for number, file in enumerate([contract, carol, *sorted(filter(None, others))]):
            (short := work / f"{number}{file.suffix}").write_text(
                cut(file, SHORT - number), "utf-8"
            )
            took, more = analysed(short, work / "short")
            added += [more] * bool(number)  # the first makes the index's tables
            seconds += [took] * bool(number)
        print(f"3 kB: {statistics.median(seconds):.2f} s", shown(sum(added, Counter()), len(added)))

        for file in (carol, contract):
            text, edited = cut(file, EDITED), work / file.name
            edited.write_text(text, "utf-8")
            first, _ = analysed(edited, work / "edited")
            at = text.index(". ", len(text) // 2) + 2
            edited.write_text(f"{text[:at]}Mrs Alder paid the rent in March. {text[at:]}", "utf-8")
            second, more = analysed(edited, work / "edited")
            print(
                f"Edit of 30 kB of {file.name[:20]}: {second / first:.0%} of {first:.2f} s",
                end=", ",
            )
            print(shown(more))

        _, more = analysed(carol, work / "whole")
        print(f"The Carol: {more['apparent'] / carol.stat().st_size:.0f} times,", shown(more))


if __name__ == "__main__":
    main()
