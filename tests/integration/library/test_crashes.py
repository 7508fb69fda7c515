import random
import subprocess
import sys
import time

from tests.places import ROOT
from tests.unit.library.shelf import Shelf

ROUNDS = 3
WRITER = """
import itertools, sys, time
from pathlib import Path
from tests.unit.library.shelf import Shelf, fact

shelf = Shelf(Path(sys.argv[1]))
print(flush=True)
sys.stdin.readline()
for number in itertools.count():
    name = f"{sys.argv[2]}-{number}"
    facts = [fact(f"Ship {number}", "serves", f"Pier {pier}") for pier in range(40)]
    shelf.put(name, *facts, aliases={f"Ship {number}": [f"Ship {number + 1}"]})
    print(name, flush=True)
    if number % 5 == 1:
        shelf.rebuild()
    time.sleep(0.02)
"""


def test_two_writers_that_are_killed_at_any_moment_lose_nothing_reported_done(tmp_path):
    shelf, draw, done = Shelf(tmp_path), random.Random(1), set()
    for turn in range(ROUNDS):
        writers = [
            subprocess.Popen(
                [sys.executable, "-c", WRITER, str(tmp_path), f"{side}{turn}"],
                cwd=ROOT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            for side in "ab"
        ]
        try:
            for writer in writers:
                writer.stdout.readline()
            for writer in writers:
                print(file=writer.stdin, flush=True)
            done.update(writer.stdout.readline().strip() for writer in writers)
            for writer in writers:
                time.sleep(draw.uniform(0, 0.3))
                assert writer.poll() is None
                writer.kill()
        finally:
            for writer in writers:
                writer.kill()
                done.update(writer.communicate()[0].split())
        assert done <= set(shelf.ids())
    graph = shelf.export(tmp_path / "graph.json").read_bytes()
    assert shelf.rebuild().problems == []
    assert shelf.export(tmp_path / "graph.json").read_bytes() == graph
