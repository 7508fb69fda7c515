"""From the text of a reply to a validated value: find the JSON, then keep what is valid."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar

from pydantic import BaseModel, ValidationError

from ayextractor.models.llm.coercion import coerce
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.schema import reply_schema

T = TypeVar("T", bound=BaseModel)

PROBLEMS_QUOTED = 3

_THINKING_START = re.compile(r"\s*<(think|thinking|reasoning)>", re.IGNORECASE)
_THINKING_END = re.compile(r"</(think|thinking|reasoning)>", re.IGNORECASE)
# Brackets in prose are no answer, so an empty list counts only on a line of its own.
_JSON_START = re.compile(
    r"""\{\s*+(?:["'}]|\w++\s*+:)|\[\s*+[\[{"]|^[ \t]*+\[ *+\](?=[ \t\r]*+$)""", re.MULTILINE
)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


@dataclass(frozen=True)
class ParsedReply(Generic[T]):
    value: T
    dropped: int = 0
    """How many invalid list items were left out."""
    problem: str = ""
    """What was wrong with them."""


def read_reply(text: str, returns: type[T]) -> ParsedReply[T]:
    """Read a whole reply, or raise a `ProviderError` that can be quoted back to the model.

    Broken JSON is never repaired: what a repair saves may be only part of the answer.
    """
    answer = _without_thinking(text)
    # The longest stretch is the answer, unless it is the schema repeated back.
    candidates = sorted((answer[start:end] for start, end in _json_spans(answer)), key=len)
    if not candidates:
        _unusable("the reply holds no JSON" if answer.strip() else "the reply is empty")
    data = _parse(candidates.pop())
    fields = reply_schema(returns)["properties"]
    if (
        isinstance(data, dict)
        and "properties" in data
        and "properties" not in fields
        and candidates
    ):
        data = _parse(candidates.pop())
    return _validate(data, returns)


def _unusable(problem: str) -> NoReturn:
    raise ProviderError(Fault.MALFORMED, problem)


def _without_thinking(text: str) -> str:
    end = _THINKING_END.search(text)
    if _THINKING_START.match(text):
        if end is None:
            raise ProviderError(Fault.CUT_OFF, "the model's reasoning never ended")
        return text[end.end() :]
    # Some chat templates open the block themselves, so that the reply only closes it.
    if end and not any(start < end.start() < stop for start, stop in _json_spans(text)):
        return text[end.end() :]
    return text


def _json_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each outermost bracketed stretch. One that never closes runs to the end."""
    position = 0
    while start := _JSON_START.search(text, position):
        depth, position = 0, len(text)
        for token in _STRING_OR_BRACKET.finditer(text, start.start()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if depth == 0:
                position = token.end()
                break
        yield start.start(), position


def _parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        _unusable(f"the JSON is invalid: {error}")


def _validate(data: Any, returns: type[T]) -> ParsedReply[T]:
    schema = reply_schema(returns)
    data = coerce(data, schema)
    # With defaults for every field, any object at all would pass for "nothing found".
    if not isinstance(data, dict) or not data:
        _unusable(f"expected an object with the keys {', '.join(schema['properties'])}")
    had_items = _has_items(data)
    dropped, problem = 0, ""
    while True:
        try:
            value = returns.model_validate_json(json.dumps(data))
        except ValidationError as error:
            problem = problem or _describe(error)
            removed = _drop_invalid_items(data, error)
            if not removed or (had_items and not _has_items(data)):
                _unusable(problem)
            dropped += removed
        else:
            return ParsedReply(value, dropped, problem)


def _has_items(data: dict[str, Any]) -> bool:
    return any(isinstance(value, list) and value for value in data.values())


def _describe(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'reply'}: {problem['msg']}"
        for problem in error.errors()[:PROBLEMS_QUOTED]
    )


def _drop_invalid_items(data: dict[str, Any], error: ValidationError) -> int:
    """Remove the list item that each problem lies in. Return 0 if one lies in none."""
    doomed: dict[tuple[int, int], list[Any]] = {}
    for problem in error.errors():
        place = _item_at(data, problem["loc"])
        if place is None:
            return 0
        items, index = place
        doomed[index, id(items)] = items
    for (index, _), items in sorted(doomed.items(), key=lambda each: -each[0][0]):
        del items[index]
    return len(doomed)


def _item_at(data: Any, path: tuple[int | str, ...]) -> tuple[list[Any], int] | None:
    """Find the innermost record on a path: a record that loses one plain value may mislead."""
    place = None
    for step in path:
        if isinstance(data, list) and isinstance(step, int) and step < len(data):
            if place is None or isinstance(data[step], dict):
                place = data, step
            data = data[step]
        elif isinstance(data, dict) and step in data:
            data = data[step]
    return place
