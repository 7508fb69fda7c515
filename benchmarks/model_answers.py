"""How well, and at what cost, `ask` answers with a language model.

    python benchmarks/model_answers.py LIBRARY QUESTIONS.jsonl --tools FOLDER [--stand-in]

The questions are asked at once, through the provider that the settings name, and scored by
answer_score.py of FOLDER. Each goes to standard output with its answer, its moves and the sentences
that the citation check left out. With --stand-in, a model on loopback that understands nothing
makes one move and answers, which measures the cost alone: QUESTIONS may then be plain lines.
It exits with 1 if a loop takes more than 2 calls or 3,000 prompt tokens.
"""

import argparse
import asyncio
import json
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1]))

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.plan import loop_of
from ayextractor.research.snapshots import Trail
from tests.standins.researcher import Researcher
from tests.standins.server import StandIn

MOST_CALLS, MOST_TOKENS = 2, 3000


async def asked(questions: list[dict], library: Path, settings: Settings, at_once: int) -> list:
    turns = asyncio.Semaphore(at_once)

    async def ask(question: str) -> dict:
        async with turns:
            result = await api.ask_async(question, library, settings=settings)
        run = ResearchFolder(library, result.run_id)
        trail, calls, tokens = Trail(run, run.events()), Counter(), Counter()
        for call in (event for event in trail.events if event["event"] == "llm_call"):
            calls[loop_of(call["step"])] += 1
            tokens[loop_of(call["step"])] += call["input_tokens"]
        return result.model_dump(mode="json") | {
            "calls": list(calls.values()),
            "tokens": list(tokens.values()),
            "moves": list(map(str, trail.state_after(result.iterations).moves)),
            "left_out": [each for record in trail.records for each in record.discarded],
        }

    return await asyncio.gather(*(ask(each["question"]) for each in questions))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("library", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--tools", help="the folder of answer_score.py")
    parser.add_argument("--stand-in", action="store_true")
    parser.add_argument("--at-once", type=int, default=40)
    parser.add_argument("--save", type=Path, help="a file for the results, one a line")
    options = parser.parse_args()
    lines = filter(None, options.questions.read_text("utf-8").splitlines())
    questions = [json.loads(line) if line[0] == "{" else {"question": line} for line in lines]
    with ExitStack() as stack:
        own = {"cache_enabled": False}  # a cached reply would count no tokens
        if options.stand_in:
            own |= stack.enter_context(StandIn(Researcher(moves=[("search", ["more"])]))).settings()
        library = options.library.resolve()
        results = asyncio.run(asked(questions, library, Settings(**own), options.at_once))
    for question, result in zip(questions, results, strict=True):
        shown = ("answered", "short_answer", "answer", "moves", "tokens", "left_out", "missing")
        own = {"question": question["question"], "gold": question.get("gold")}
        print(json.dumps(own | {name: result[name] for name in shown}, ensure_ascii=False))
    if options.save:
        options.save.write_text("".join(json.dumps(each) + "\n" for each in results), "utf-8")
    calls, tokens = ([n for each in results for n in each[name]] for name in ("calls", "tokens"))
    means = (total / len(results) for total in (len(calls), sum(calls), sum(tokens)))
    print("A question: {:.2f} loops, {:.2f} calls, {:.0f} prompt tokens".format(*means))
    print(f"A loop: at most {max(calls)} calls and {max(tokens)} tokens; mean {fmean(tokens):.0f}")
    print(f"Sentences left out: {sum(len(each['left_out']) for each in results)}")
    if options.tools:
        sys.path.insert(0, options.tools)
        from answer_score import score

        print(score(questions, results))
    return int(max(calls) > MOST_CALLS or max(tokens) > MOST_TOKENS)


if __name__ == "__main__":
    sys.exit(main())
