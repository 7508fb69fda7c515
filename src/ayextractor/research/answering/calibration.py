"""From a reading's signals to probabilities, by the weights that benchmarks/fit_reader.py fits."""

import json
from collections.abc import Mapping
from functools import cache
from math import exp
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.json")


@cache
def _weights() -> dict[str, dict[str, dict[str, float]]]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))


def probabilities(reader: str, signals: Mapping[str, float]) -> tuple[float, float]:
    """That the answer is right, and that the passages hold an answer at all."""
    weights = _weights()[reader]
    right = probability(weights["right"], signals)
    if signals["is_yes_or_no"]:  # half of all guesses are right, which flatters the regression
        alike, rival = signals["alike_probability"], signals["rival_probability"]
        right = min(right, round(alike / (alike + rival), 3))
    return right, probability(weights["answerable"], signals)


def probability(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    values = {"bias": 1.0, **signals}
    return round(1 / (1 + exp(-sum(weights[name] * values[name] for name in weights))), 3)
