"""Fit the weights of multi-hop ranking, and say how they do on questions that they have not seen.

Usage: python benchmarks/fit_ranking.py DATA [SET...] [--write]

The present weights grow the chains of every question. New ones are fitted to make the gold chains
among those likely. Each fold is then searched afresh with the weights of the other folds. The
reranker takes no part, and the few weights that mix its scores in are kept as they are.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from multihop_sets import SETS, library, questions
from scipy.optimize import minimize

from ayextractor.config.settings import Settings
from ayextractor.library import index
from ayextractor.library.database import Database
from ayextractor.library.passage_reader import Snapshot
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.retrieval import chains
from ayextractor.retrieval.fusion import fuse
from ayextractor.retrieval.query_state import QueryState, best
from ayextractor.retrieval.ranking import LEAST_DEPTH, SCORERS

FOLDS, HOPS = 4, 4
RIVALS = {"first": 60, "second": 200, "later": 60}
SHRINKAGE = {"first": 0.1, "second": 0.06, "later": 0.15}
QUESTIONS_PER_SET = 300
"""Each set weighs as much as if it had this many."""


@dataclass(frozen=True)
class Choice:
    """Options with their signals, of which the right ones should get the probability."""

    part: str
    names: list[str]
    signals: np.ndarray
    is_right: np.ndarray
    fold: int
    weight: float


class Exam:
    def __init__(self, db: Database, asked: list) -> None:
        self.db, self.asked, self.index = db, asked, Snapshot(db)
        self.headings = [self.index.passage(db, row).hit.section for row in range(self.index.size)]
        embedder = Embedder(Settings())
        self.vectors = [embedder.embed_now([question.text], queries=True)[0] for question in asked]

    def state(self, number: int) -> QueryState:
        return QueryState(self.db, self.index, self.asked[number].text, self.vectors[number], None)

    def levels(self, state: QueryState, weights: chains.Weights) -> list[chains.Level]:
        lists = {name: best(score(state), LEAST_DEPTH).tolist() for name, score in SCORERS.items()}
        log = fuse({name: list(map(str, rows)) for name, rows in lists.items()})
        return chains.grow(state, {int(step.id): step.score for step in log}, HOPS, weights)

    def recall(self, number: int, weights: chains.Weights) -> list[float]:
        state = self.state(number)
        ranked = chains.ranked(state, self.levels(state, weights), weights, 5)
        found = [self.headings[row] for row in ranked]
        gold = self.asked[number].gold
        return [100 * len(gold.intersection(found[:k])) / len(gold) for k in (2, 5)]

    def choices(self, number: int, weights: chains.Weights) -> Iterator[Choice]:
        gold, about = self.asked[number].gold, (number % FOLDS, QUESTIONS_PER_SET / len(self.asked))
        for length, level in enumerate(self.levels(self.state(number), weights)):
            part, shape = chains.PARTS[min(length, 2)], level.chances.shape
            table = np.stack([np.broadcast_to(s, shape) for s in level.signals.values()], axis=-1)
            headings = [self.headings[row] for row in level.rows.tolist()]
            held = [{self.headings[row] for row in chain} for chain in level.chains]
            sound = [at for at, own in enumerate(held) if own <= gold and len(own) == length]
            right = np.zeros(shape, bool)
            for at in sound:
                right[at] = [heading in gold and heading not in held[at] for heading in headings]
            for among in sound if part == "later" else [slice(None)]:
                is_right = right[among].ravel()
                kept = np.union1d(
                    best(level.chances[among].ravel(), RIVALS[part]), is_right.nonzero()
                )
                signals, is_right = table[among].reshape(len(is_right), -1)[kept], is_right[kept]
                if part == "later":
                    signals = np.vstack([signals, np.zeros_like(signals[0])])
                    is_right = np.append(is_right, length == len(gold))
                if is_right.any():
                    yield Choice(part, list(level.signals), signals, is_right, *about)


def fit(choices: list[Choice], start: chains.Weights) -> dict[str, dict[str, float]]:
    """Few questions need a third passage, so those weights are drawn towards the second's."""
    weights = {part: _fit(choices, part, start, {}) for part in chains.PARTS[:2]}
    shared = {name: 0.7 * w for name, w in weights["second"].items() if "so far:" not in name}
    return (
        dict(start) | weights | {"later": _fit(choices, "later", start, shared | {"one more": -12})}
    )


def _fit(choices: list[Choice], part: str, start: chains.Weights, prior: dict) -> dict[str, float]:
    own = [choice for choice in choices if choice.part == part]
    names, signals = own[0].names, np.vstack([choice.signals for choice in own], dtype=float)
    is_right = np.concatenate([choice.is_right for choice in own])
    sizes, worth = [len(c.is_right) for c in own], np.array([c.weight for c in own])
    firsts, centre = np.cumsum([0, *sizes[:-1]]), np.array([prior.get(n, 0) for n in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes)) + 1e-200
        every, right = np.add.reduceat(odds, firsts), np.add.reduceat(odds * is_right, firsts)
        slopes = odds * (
            np.repeat(worth / every, sizes) - is_right * np.repeat(worth / right, sizes)
        )
        pull = SHRINKAGE[part] * (weights - centre)
        return worth @ np.log(every / right) + pull @ (
            weights - centre
        ), slopes @ signals + 2 * pull

    guess = [start[part].get(name, prior.get(name, 0)) for name in names]
    found = minimize(loss, guess, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 40})
    return {name: w for name, w in zip(names, found.x.round(2).tolist(), strict=True) if w}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of the sets")
    arguments.add_argument("sets", nargs="*", default=SETS[:3], help=", ".join(SETS))
    arguments.add_argument("--write", action="store_true", help="replace the program's weights")
    options = arguments.parse_args()
    with ExitStack() as stack:
        exams = {}
        for name in options.sets:
            db = stack.enter_context(index.opened(library(options.data, name)))
            exams[name] = Exam(db, questions(options.data, name))
        weights = cross_validated(exams, chains.fitted_weights())
    if options.write:
        text = json.dumps(weights, indent=2, ensure_ascii=False)
        chains.WEIGHTS.write_text(f"{text}\n", encoding="utf-8")


def cross_validated(exams: dict[str, Exam], present: chains.Weights) -> chains.Weights:
    choices = [
        choice
        for exam in exams.values()
        for number in range(len(exam.asked))
        for choice in exam.choices(number, present)
    ]
    weights = fit(choices, present)
    folds = [fit([c for c in choices if c.fold != fold], weights) for fold in range(FOLDS)]
    for name, exam in exams.items():
        recalls = [exam.recall(n, folds[n % FOLDS]) for n in range(len(exam.asked))]
        print("{:16} {:.1f} / {:.1f}".format(name, *np.mean(recalls, axis=0)), flush=True)
    return weights


if __name__ == "__main__":
    main()
