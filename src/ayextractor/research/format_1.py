"""The stage outputs that format 1 stored, in the shape of today's types."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ayextractor.research.stage_outputs import Extracted, Found, GraphDelta, Ingested, Merged

Data = dict[str, Any]


def upgraded(content: bytes, returns: object) -> bytes:
    """What a plugin gave in a shape of its own is left as it is."""
    if upgrade := _UPGRADES.get(returns):
        with suppress(LookupError, TypeError, ValueError):
            old = json.loads(content)
            return json.dumps(old | upgrade(old)).encode()
    return content


def _found(old: Data) -> Data:
    def hit(found: Data) -> Data:
        place = {"document_id": found["document_id"] or "", "chunk_id": "", "start": 0, "end": 0}
        metadata = {name: found[name] for name in ("url", "linked_by")}
        return found | place | {"filename": found["title"], "metadata": metadata}

    def ranking(found: Data) -> Data:
        backends = list(map(ranking, found.get("backends", ())))
        return found | {
            "hits": list(map(hit, found["hits"])),
            "backends": backends,
            "latency_ms": 0,
        }

    return {"queries": list(map(ranking, old["queries"])), "named": list(map(hit, old["named"]))}


def _passages(old: Data) -> list[Data]:
    filenames = {each["document_id"]: each["filename"] for each in old["documents"]}
    return [
        excerpt
        | dict.fromkeys(("score", "original_score"), max(excerpt["scores"].values(), default=0))
        | {"filename": filenames[excerpt["document_id"]], "chunk_id": "", "backend": ""}
        | {"metadata": {"linked_by": excerpt["linked_by"]}}
        for excerpt in old["excerpts"]
    ]


def _extracted(old: Data) -> Data:
    return {
        "passage_ids": [reading["excerpt_id"] for reading in old["readings"]],
        "claims": [claim for reading in old["readings"] for claim in reading["claims"]],
    }


def _merged(old: Data) -> Data:
    """Entities had no ids, so their names serve as ids."""
    known = old["knowledge"]
    passages = {passage["id"]: passage for passage in _passages(known)}
    citations = {
        (reading["excerpt_id"], claim["id"]): passages[reading["excerpt_id"]] | claim["evidence"]
        for reading in known["readings"]
        for claim in reading["claims"]
    }
    nodes = [
        each | {"id": each["name"], "canonical_name": each["name"]} for each in known["entities"]
    ]
    edges = [
        fact
        | {"source": fact["subject"], "relation_type": fact["predicate"], "target": fact["object"]}
        | {"id": str(number), "claim_ids": [claim["claim_id"] for claim in fact["claims"]]}
        for number, fact in enumerate(known["facts"])
    ]
    contradictions = [
        dispute | {"id": str(number), "entity_ids": [], "first": first, "second": second}
        for number, dispute in enumerate(known["disputes"])
        for first, *others in [
            [citations[s["excerpt_id"], s["claim_id"]] for s in dispute["sides"]]
        ]
        for second in others
    ]
    graph = {"nodes": nodes, "edges": edges}
    today = {"passages": list(passages.values()), "graph": graph, "contradictions": contradictions}
    return {"knowledge": known | _extracted(known) | today}


_UPGRADES: dict[object, Callable[[Data], Data]] = {
    Found: _found,
    Ingested: lambda old: {"excerpts": _passages(old)},
    Extracted: _extracted,
    Merged: _merged,
    GraphDelta: lambda old: {
        "iterations": {each["id"]: each["iteration"] for each in old["nodes"] + old["edges"]}
    },
}
