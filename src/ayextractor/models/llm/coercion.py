"""Bringing JSON that nearly follows a schema into line with it, where the meaning is plain."""

import json
from contextlib import suppress
from typing import Any

from ayextractor.models.llm.schema import Schema


def coerce(value: Any, schema: Schema) -> Any:
    """Mend unambiguous slips of shape. Anything else is left for validation to refuse."""
    if value is None:
        return None
    variants = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
    if len(variants) == 1:
        schema = variants[0]
    match schema.get("type"):
        case "object":
            return _object(_unquoted(value), schema["properties"])
        case "array":
            return _array(_unquoted(value), schema.get("items", {}))
        case "string":
            return _string(value, schema.get("enum", []))
    return value


def _unquoted(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _object(value: Any, fields: Schema) -> Any:
    lists = [name for name, field in fields.items() if field.get("type") == "array"]
    by_spelling = {_spelling(name): name for name in fields}
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], dict) and value[0].keys() == fields.keys():
            value = value[0]
        elif len(lists) == 1:
            value = {lists[0]: value}
    if not isinstance(value, dict):
        return value

    known = {by_spelling[_spelling(k)]: v for k, v in value.items() if _spelling(k) in by_spelling}
    strays = [v for k, v in value.items() if _spelling(k) not in by_spelling]
    if not known and len(strays) == 1 and isinstance(strays[0], dict):
        return _object(strays[0], fields)
    absent = [name for name in lists if name not in known]
    stray_lists = [stray for stray in strays if _is_list_of_records(stray)]
    if len(absent) == len(stray_lists) == 1:
        known[absent[0]] = stray_lists[0]
    # A null where none is allowed gives way to the field's default, if it has one.
    return {
        name: coerce(item, fields[name])
        for name, item in known.items()
        if item is not None or {"type": "null"} in fields[name].get("anyOf", ())
    }


def _is_list_of_records(value: Any) -> bool:
    """Only records show by their own keys that they stand under the wrong name."""
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _array(value: Any, item_schema: Schema) -> Any:
    if value == "":
        return value
    return [coerce(item, item_schema) for item in (value if isinstance(value, list) else [value])]


def _string(value: Any, choices: list[str]) -> Any:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value)
    if isinstance(value, str) and value not in choices:
        alike = [choice for choice in choices if _spelling(choice) == _spelling(value)]
        if len(alike) == 1:
            return alike[0]
    return value


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
