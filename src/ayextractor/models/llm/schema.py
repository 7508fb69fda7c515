"""The JSON Schema of a reply, in the small dialect that every provider can enforce."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

# They cost tokens on every call and constrain nothing.
_UNSENT = ("title", "default", "$defs", "discriminator")


@cache
def reply_schema(returns: type[BaseModel]) -> Schema:
    """Describe `returns` with no references, every field required and no other field allowed.

    The result is shared between callers, who must not change it.
    """
    root = returns.model_json_schema()
    return {"title": returns.__name__, **_strict(root, root.get("$defs", {}), ())}


def schema_text(schema: Schema) -> str:
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":"))


def schema_instruction(schema: Schema) -> str:
    """Ask in words, for a model that is not shown the schema in any other way."""
    return f"Reply with one JSON object, and nothing else, of this schema:\n{schema_text(schema)}"


def _strict(node: Schema, definitions: Schema, inside: tuple[str, ...]) -> Schema:
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        if name in inside:
            raise TypeError(f"{name} contains itself, which structured output cannot express")
        beside = {key: value for key, value in node.items() if key != "$ref"}
        return _strict(definitions[name] | beside, definitions, (*inside, name))

    strict = {key: value for key, value in node.items() if key not in _UNSENT}
    if "oneOf" in strict:
        strict["anyOf"] = strict.pop("oneOf")
    for key in ("anyOf", "prefixItems"):
        if key in strict:
            strict[key] = [_strict(part, definitions, inside) for part in strict[key]]
    if "items" in strict:
        strict["items"] = _strict(strict["items"], definitions, inside)
    if strict.get("type") == "object":
        if "properties" not in strict:
            raise TypeError(
                f"{node.get('title', 'a field')} is a mapping with free keys, which structured "
                "output cannot express: use a list of name and value pairs"
            )
        fields = strict["properties"]
        strict["properties"] = {name: _strict(fields[name], definitions, inside) for name in fields}
        strict["required"] = list(fields)
        strict["additionalProperties"] = False
    return strict
