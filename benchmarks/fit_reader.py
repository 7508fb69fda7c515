"""Fit the weights that turn a reading's signals into probabilities, and score them held out.

    python benchmarks/fit_reader.py SET... --tools FOLDER [--reader small] [--every N] [--write]

Each folder under a SET that has documents/ and questions.jsonl is a library. The first SET, which
should have questions that its documents do not answer, counts three times. FOLDER holds
answer_score.py.
"""

import argparse
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from multihop_sets import KEPT, analysed, read_lines
from scipy.optimize import minimize
from scipy.special import expit

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.research.answering import calibration

PENALTY = 6.0
"""On the square of each weight, with the signals scaled to a spread of 1."""
AGAINST = ("rival_probability", "declines_alone", "repeats_question", "contradicted")
"""The signals that may only lower a probability. All others may only raise it."""


@dataclass(frozen=True)
class Example:
    set: str
    library: str
    weight: float
    signals: dict[str, float]
    right: float | None
    """1 if right, 0 if wrong, a half if partly right, and None with no short answer to go by."""
    answerable: bool


def example(name: str, library: str, weight: float, question: dict, reading: dict) -> Example:
    from answer_score import score

    given = {"short_answer": reading["answer"], "answered": True, "citations": []}
    marks = score([question], [given])
    right = (1 + (marks.get("right", 0) - marks["wrong"]) / 100) / 2 if "wrong" in marks else None
    is_answerable = question.get("answerable", True)
    right = right if reading["is_sound"] else None
    return Example(name, library, weight, reading["signals"], right, is_answerable)


def examples(top: Path, weight: float, every: int, settings: Settings) -> Iterator[Example]:
    for folder in sorted(path.parent for path in top.rglob("documents")):
        library = analysed(folder / "documents", KEPT / "reader" / top.name / folder.name)
        for question in read_lines(folder / "questions.jsonl")[::every]:
            run = api.ask(
                question["question"], library, max_iterations=1, settings=settings
            ).run_dir
            readings = [e for e in read_lines(run / "journal.jsonl") if e["event"] == "reading"]
            shutil.rmtree(run)
            yield from (example(top.name, folder.name, weight, question, e) for e in readings[:1])


def fit(given: Sequence[Example], target: str) -> dict[str, float]:
    """A logistic regression whose weights keep their signs. The two outcomes of `answerable`
    weigh the same, since few questions of the sets have no answer."""
    known = [each for each in given if getattr(each, target) is not None]
    names = list(known[0].signals)
    values = np.array([[each.signals[name] for name in names] for each in known])
    truth = np.array([float(getattr(each, target)) for each in known])
    weights = np.array([each.weight for each in known], float)
    if target == "answerable":
        weights *= np.where(truth, 1, weights @ truth / (weights @ (1 - truth))) / 2
    mean, spread = values.mean(axis=0), values.std(axis=0).clip(min=0.2)
    scaled = np.column_stack([(values - mean) / spread, np.ones(len(known))])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        odds, own = scaled @ w, np.append(w[:-1], 0)
        cost = weights @ (np.logaddexp(0, odds) - truth * odds) + PENALTY * own @ own
        return cost, scaled.T @ (weights * (expit(odds) - truth)) + 2 * PENALTY * own

    signs = [(None, 0) if name in AGAINST else (0, None) for name in names]
    *w, bias = minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=[*signs, (None, None)]).x
    found = {"bias": bias - w @ (mean / spread), **dict(zip(names, w / spread, strict=True))}
    return {name: round(float(weight), 3) for name, weight in found.items() if abs(weight) > 1e-3}


def held_out(given: Sequence[Example], target: str) -> list[float]:
    """Each example's probability by weights that were fitted without its library."""
    libraries = {each.library for each in given}
    fitted = {name: fit([e for e in given if e.library != name], target) for name in libraries}
    return [calibration.probability(fitted[each.library], each.signals) for each in given]


def report(given: Sequence[Example]) -> None:
    pairs = list(zip(given, held_out(given, "right"), strict=True))
    for name in dict.fromkeys(each.set for each in given):
        sure = [
            e.right == 1 for e, p in pairs if e.set == name and e.right is not None and p >= 0.8
        ]
        print(f"{name}: held out, {sum(sure)} of the {len(sure)} answers at 80% or more are right")


def write(given: Sequence[Example], reader: str) -> None:
    stored = json.loads(calibration.WEIGHTS.read_text("utf-8"))
    stored[reader] = {target: fit(given, target) for target in ("right", "answerable")}
    calibration.WEIGHTS.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tools", required=True)
    parser.add_argument("--reader", default="large")
    parser.add_argument("--every", type=int, default=1, help="thin out all sets but the first")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    sys.path.insert(0, options.tools)
    settings = Settings(research_reader=options.reader)
    first, *others = options.sets
    given = list(examples(first, 3, 1, settings))
    given += (each for top in others for each in examples(top, 1, options.every, settings))
    report(given)
    if options.write:
        write(given, options.reader)


if __name__ == "__main__":
    main()
