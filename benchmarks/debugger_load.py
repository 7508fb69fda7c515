"""How the debugger keeps up with a busy server and a long journal.

    python benchmarks/debugger_load.py moby-dick.txt

`kgl ui` runs on a new library, and Chromium drives its page. Each figure stands beside that of the
same action on an idle server, or on a short run. `--library` keeps the library, so that
the next run skips the analysis of the book, and the first figures with it.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).parents[1]))

from ayextractor.server.page import STATIC_DIR
from tests.browsers import chromium
from tests.integration.server.serving import Client
from tests.places import EXAMPLES

EVENTS = 10_000
REPEATS = 5
POLL_SECONDS = 0.2
PLUGIN = """
from dataclasses import dataclass
from pydantic import BaseModel
from ayextractor.api.extensions import *

class Config(BaseModel):
    events: int = 0

@dataclass
class Loop:
    state: ResearchState

@register("reason.talkative")
def talk(data: Loop, config: Config, ctx: Context) -> ResearchState:
    for number in range(config.events):
        ctx.record("remark", number=number, text="A remark of an ordinary length. " * 6)
    return data.state.model_copy(update={"decision": Decision(action="stop", reason="Enough.")})
"""


@contextmanager
def server(library: Path, scratch: Path) -> Iterator[Client]:
    (scratch / "plugins").mkdir()
    (scratch / "plugins" / "talkative.py").write_text(PLUGIN, encoding="utf-8")
    command = [sys.executable, "-m", "ayextractor", "ui", "-o", library, "--no-browser", "--json"]
    for name in ("plugins_dir=plugins", "cache_root=cache"):
        command += ["--set", name]
    with subprocess.Popen([*command, "--port", "0"], cwd=scratch, stdout=subprocess.PIPE) as ui:
        try:
            with Client(*json.loads(ui.stdout.readline())["url"].split("/?token=")) as client:
                yield client
        finally:
            ui.kill()


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def compare(name: str, heavy: float, light: float) -> None:
    print(
        f"| {name} | {heavy * 1000:,.0f} | {light * 1000:,.0f} | {heavy / light:.1f} |", flush=True
    )


def while_analysing(client: Client, book: Path) -> None:
    path = f"runs/{client.upload(book.name, book.read_bytes())}"
    busy = []
    while client.read(path)["status"] == "running":
        time.sleep(POLL_SECONDS)
        busy.append(seconds(lambda: client.read(path)))
    idle = statistics.median(seconds(lambda: client.read(path)) for _ in range(20))
    compare("A run's view during its analysis, median", statistics.median(busy), idle)
    compare("the same, 95th percentile", statistics.quantiles(busy, n=20)[-1], idle)
    compare("the same, slowest", max(busy), idle)


def on_a_run(page: Page, address: str) -> dict[str, float]:
    def load() -> None:
        page.goto(f"{address}?step=iter1_reason&tab=journal")
        page.wait_for_selector("tbody tr")

    def scrub() -> None:
        page.keyboard.press("ArrowLeft")
        page.wait_for_selector("[data-stage=synthesize] [aria-current=true]")

    return {"open the journal": seconds(load), "go to another step": seconds(scrub)}


def both(name: str, measure: Callable[[str], dict[str, float]], heavy: str, light: str) -> None:
    rounds = [(measure(heavy), measure(light)) for _ in range(REPEATS)]
    first, *_ = rounds[0][0]
    compare(f"{name}: {first}, the first time", *(side[first] for side in rounds[0]))
    for action in rounds[0][0]:
        medians = (statistics.median(pair[side][action] for pair in rounds) for side in (0, 1))
        compare(f"{name}: {action}", *medians)


def talkative_run(client: Client, events: int) -> str:
    swap = {"stage": "reason", "module": "reason.talkative", "config": {"events": events}}
    run = client.ask("Who built the Kittiwake?", swaps=[swap])
    assert sum(name is None for name, _, _ in client.messages(run)) > events
    return f"{client.origin}/runs/{run}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--library", type=Path)
    given, small = parser.parse_args(), EXAMPLES / "harbour-review.md"
    print("| Action | Heavy (ms) | Light (ms) | Ratio |\n|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as scratch,
        server((given.library or Path(scratch, "library")).resolve(), Path(scratch)) as client,
    ):
        client.settled(client.upload(small.name, small.read_bytes()))
        if given.book.name not in (each["filename"] for each in client.read("documents")):
            while_analysing(client, given.book)
        runs = [talkative_run(client, events) for events in (EVENTS, 0)]
        with chromium(needs=STATIC_DIR / "index.html") as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(120_000)
            page.goto(client.page)
            both(f"{EVENTS:,} events", lambda address: on_a_run(page, address), *runs)


if __name__ == "__main__":
    main()
