"""The time and memory to analyse a long sheet and to add it up with `ask`. Needs a POSIX system.

python benchmarks/large_sheet.py [--rows 100000] [--format xlsx|csv]
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import openpyxl

HEADS = ["Order ID", "Order date", "Customer", "Region", "Product", "Status", "Quantity", "Amount"]
CHOICES = [
    [f"{name} Works {number}" for name in ("Alder", "Birch", "Cedar") for number in range(900)],
    ["North", "South", "East", "West"],
    ["Rope", "Slate", "Anchor", "Sailcloth", "Tar"],
    ["Shipped", "Cancelled", "Pending"],
    range(1, 50),
    range(5, 9000),
]


def write(path: Path, rows: list[list]) -> None:
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Orders")
    for row in rows:
        sheet.append(row)
    book.save(path)


def timed(*arguments: str) -> dict:
    command = [sys.executable, "-m", "ayextractor", *arguments, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    print(f"{arguments[0]}: {usage.ru_utime + usage.ru_stime:.1f} CPU-seconds, {megabytes:.0f} MB")
    return json.loads(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--format", choices=("xlsx", "csv"), default="xlsx")
    arguments = parser.parse_args()
    draw = random.Random(1)
    rows = [
        [f"SO-{n}", date(2022, 1, 1) + timedelta(draw.randrange(999)), *map(draw.choice, CHOICES)]
        for n in range(arguments.rows)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path, library = Path(folder, f"orders.{arguments.format}"), str(Path(folder, "library"))
        write(path, [HEADS, *rows])
        timed("analyze", str(path), "-o", library)
        answer = timed("ask", "What is the total amount in the North?", "-o", library)
    total = sum(row[-1] for row in rows if row[3] == "North")
    print(f"answer {answer['short_answer']}, expected {total:,}")


if __name__ == "__main__":
    main()
