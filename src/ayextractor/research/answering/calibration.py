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
    values = {"bias": 1.0, **signals}
    right, answerable = (
        1
        / (1 + exp(-sum(weight * values[name] for name, weight in _weights()[reader][of].items())))
        for of in ("right", "answerable")
    )
    return round(right, 3), round(answerable, 3)
