"""Counts, lists and months, as messages and answers write them."""

from collections.abc import Iterable

MONTHS = (
    "January February March April May June July August September October November December".split()
)
"""Not `strftime`'s, which follow the locale."""


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *first, last = [*items] or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last
