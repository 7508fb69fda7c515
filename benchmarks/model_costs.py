"""What an analysis with a language model costs, and how it stands up to faults.

    python benchmarks/model_costs.py christmas-carol.txt

The real command line runs with default settings against a stand-in on loopback, which speaks
OpenAI's protocol and counts a token for every four characters, schemas included. Its replies have a
realistic size and no meaning. It exits with 1 if a target is missed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.standins.reader import reader
from tests.standins.server import Call, Fail, Say, StandIn, count_tokens

IN_FLIGHT = 16
DELAY_SECONDS = 1.0
"""Long enough for the calls that can be in flight together to be so."""
KILL_AFTER_CALLS = 25
ADDED = "The lamplighter Josiah Trent passed the Old Bailey at dusk, and nobody thanked him."

Row = tuple[str, str, str, bool]
"""A measure, its value, its target, and whether that is met."""


@dataclass
class Library:
    """A library and a reply cache of its own, and a copy of the document to edit."""

    folder: Path
    text: str

    def __post_init__(self) -> None:
        self.folder.mkdir()
        self.document = self.folder / "document.txt"
        self.document.write_text(self.text, encoding="utf-8")

    def start(self, server: StandIn, *arguments: str) -> subprocess.Popen[str]:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("LLM_")}
        own = {"CACHE_ROOT": str(self.folder / "cache"), "LOG_FILE": str(self.folder / "log")}
        return subprocess.Popen(
            [sys.executable, "-m", "ayextractor", "analyze", self.document, "--json", *arguments],
            env=environment | server.environment() | own,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def analyze(self, server: StandIn, *arguments: str) -> dict:
        process = self.start(server, *arguments)
        return json.loads(process.communicate()[0]) | {"exit": process.returncode}


def rounds(calls: list[Call]) -> int:
    """The longest chain of calls that each began only after the one before had ended."""
    count, free = 0, 0.0
    for call in sorted(calls, key=lambda call: call.ended):
        if call.started >= free:
            count, free = count + 1, call.ended
    return count


def with_a_paragraph_added(text: str) -> str:
    """A twentieth of the way in, which is past any front matter."""
    at = text.index("\n\n", len(text) // 20)
    return f"{text[:at]}\n\n{ADDED}{text[at:]}"


def costs(library: Library, baseline: dict) -> Iterator[Row]:
    with StandIn(reader(), delay=DELAY_SECONDS) as server:
        estimate = library.analyze(server, "--estimate")
        unpaid = not server.calls
        baseline |= library.analyze(server)
        calls, tokens = list(server.calls), server.prompt_tokens
        ratio = tokens / count_tokens(library.text)
        yield (
            "Prompt tokens per document token",
            f"{ratio:.2f} ({len(calls)} calls)",
            "2",
            ratio <= 2,
        )
        written = [call.output_tokens for call in calls]
        share = sum(written) / count_tokens(library.text)
        yield "Reply tokens per document token", f"{share:.2f}", "1.5", share <= 1.5
        yield "Longest reply, in tokens", str(max(written)), "4096", max(written) <= 4096
        waits = rounds(calls)
        is_quick = waits <= 10 and server.most_in_flight <= IN_FLIGHT
        yield f"Rounds of waiting, {server.most_in_flight} in flight", str(waits), "10", is_quick
        error = estimate["input_tokens"] / tokens - 1
        yield (
            "Error of --estimate, prompt tokens",
            f"{error:+.1%}",
            "25%",
            unpaid and abs(error) <= 0.25,
        )
        server.delay = 0
        library.document.write_text(with_a_paragraph_added(library.text), encoding="utf-8")
        done = library.analyze(server)["exit"] == 0
        share = server.prompt_tokens / tokens - 1
        yield "Paid again after adding a paragraph", f"{share:.1%}", "25%", done and share <= 0.25


def killed(library: Library, baseline: dict) -> Iterator[Row]:
    with StandIn(reader(), delay=lambda call: DELAY_SECONDS * random.random()) as server:
        process = library.start(server)
        while len(server.calls) < KILL_AFTER_CALLS and process.poll() is None:
            time.sleep(0.005)
        process.kill()
        process.communicate()
        sent, in_flight = len(server.calls), server.in_flight
        server.delay = 0
        result = library.analyze(server)
        asked = Counter((call.prompt.system, call.prompt.user) for call in server.calls)
        again = asked.total() - len(asked)
        value = f"{again} of {sent} ({in_flight} open at the server)"
        yield (
            "Calls paid again after kill -9",
            value,
            str(IN_FLIGHT),
            again <= IN_FLIGHT and same(result, baseline),
        )


def faults(folder: Path, text: str, baseline: dict) -> Iterator[Row]:
    kinds = {
        "One reply in five is a 429": (5, Fail(429, headers={"Retry-After": "0"})),
        "One reply in ten is malformed": (10, Say(lambda answer: answer[: len(answer) // 2])),
    }
    for name, (every, fault) in kinds.items():
        with StandIn(
            reader(), fault=lambda c, n=every, f=fault: None if c.number % n else f
        ) as server:
            result = Library(folder / str(every), text).analyze(server)
        lost = baseline["claim_count"] - result.get("claim_count", 0)
        value = f"exit {result['exit']}, {lost} of {baseline['claim_count']} claims lost"
        yield name, value, "no loss", same(result, baseline)


def same(result: dict, baseline: dict) -> bool:
    return result["exit"] == 0 and all(
        result[key] == baseline[key] for key in ("summary", "relations")
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("document", type=Path, help="a plain-text file in UTF-8")
    text = parser.parse_args().document.read_text(encoding="utf-8")
    baseline: dict = {}
    all_met = True
    print("| Measure | Result | At most | Met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for rows in (
            costs(Library(folder / "costs", text), baseline),
            killed(Library(folder / "killed", text), baseline),
            faults(folder, text, baseline),
        ):
            for name, value, target, met in rows:
                print(f"| {name} | {value} | {target} | {'yes' if met else 'NO'} |", flush=True)
                all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
