"""Libraries of ready-made runs, which need no model."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

from ayextractor.api import Library
from ayextractor.config.settings import Settings
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import (
    Claim,
    DocumentFingerprint,
    Evidence,
    ExtractionResult,
    Mention,
    Quantity,
    TemporalScope,
)
from ayextractor.library import index, layout
from ayextractor.library.fingerprints import fingerprint_text
from ayextractor.library.layout import PASSAGES, DocumentFolder
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.library.near_duplicates import CacheEntry

RUN_NUMBERS = count()


def fact(subject, predicate, object, *, verb=None, relation=None, when=None, **fields):
    """A claim in short. A number that starts the object is its value; `when` is a year or two."""
    verb = verb or predicate.removesuffix("s")
    number, _, unit = object.removeprefix("about ").partition(" ")
    if number.isdigit():
        fields["value"] = Quantity(attribute=verb, number=number, unit=unit, text=object)
    if when:
        start, end = when if isinstance(when, tuple) else (when, None)
        kind, raw = ("range", f"{start}-{end}") if isinstance(when, tuple) else ("point", when)
        fields["temporal_scope"] = TemporalScope(
            type=kind, start=start, end=end, raw_expression=raw
        )
        fields["qualifiers"] = {"time": raw}
    words = {"subject": subject, "predicate": predicate, "object": object, "verb": verb}
    return {**words, "confidence": 0.9, **fields}, relation or predicate.replace(" ", "_")


def fingerprint(text, **structure):
    document = ExtractionResult(raw_text=text, enriched_text=text, **structure)
    return DocumentFingerprint(
        exact_hash=sha256_hex(text),
        timestamp=datetime(2024, 1, 1, tzinfo=UTC),
        source_format="txt",
        **fingerprint_text(document).model_dump(),
    )


def entry(document_id, text, **structure):
    return CacheEntry(
        document_id=document_id,
        fingerprint=fingerprint(text, **structure),
        result_path=document_id,
        created_at=datetime(2024, 1, 1, tzinfo=UTC),
        pipeline_version="0",
    )


class Shelf(Library):
    def __init__(self, path, **settings):
        super().__init__(path, settings=Settings(**settings))

    def write(self, name, *facts, aliases=None, types=None, text=None, days_old=0):
        """Leave a finished run in the files, as a program that dies before the index would."""
        claims, nodes, edges = _graph(facts, aliases or {}, types or {})
        text = text or f"{name} " * 3 + " ".join(claim.evidence.quote for claim in claims[:1])
        run = DocumentFolder(self.path, name).run(f"run_{next(RUN_NUMBERS):05}")
        graph = {"graph": {"language": "en"}, "nodes": nodes, "edges": edges}
        files = {
            layout.GRAPH: json.dumps(graph),
            layout.CLAIMS: "".join(f"{claim.model_dump_json()}\n" for claim in claims),
            layout.STRUCTURE: json.dumps({"title": name.title(), "sections": []}),
            layout.PROFILES: "[]",
            PASSAGES: "",
            layout.ENRICHED_TEXT: text,
            layout.LANGUAGE: "en",
            layout.FINAL_ANALYSIS: json.dumps({"summary": "", "themes": []}),
            layout.CACHE_ENTRY: entry(name, text).model_dump_json(),
        }
        for file, content in files.items():
            (run.path / file).parent.mkdir(parents=True, exist_ok=True)
            (run.path / file).write_text(content, encoding="utf-8")
        source = RunSource(filename=f"{name}.txt", path=None, sha256=sha256_hex(text), format="txt")
        run.save(
            RunManifest(
                run_id=run.id,
                document_id=name,
                document_type="document",
                pipeline_version="0",
                created_at=datetime.now(UTC) - timedelta(days=days_old),
                status="completed",
                source=source,
                signature="",
                settings={},
            )
        )
        return run

    def put(self, name, *facts, **more):
        run = self.write(name, *facts, **more)
        index.refresh(run.document)
        return run

    def uses(self, name):
        """For each entity of a name, the documents that speak of it."""
        return sorted(sorted(dossier.entity.document_ids) for dossier in self.entities(name))

    def ids(self):
        return [document.document_id for document in self.documents()]


def _graph(facts, aliases, types):
    claims, nodes, edges, at = [], {}, [], 0
    for fields, relation in facts:
        ends = [_name(fields["subject"]), None if "value" in fields else _name(fields["object"])]
        words = fields["subject"], fields["predicate"], fields["object"]
        quote = " ".join([*words, *fields.get("qualifiers", {}).values()]) + "."
        mentions = [end and _mention(end, at + n, types) for n, end in enumerate(ends)]
        claim = Claim.create(
            **fields,
            evidence=Evidence(start=at, end=at + len(quote), quote=quote),
            subject_entity=mentions[0],
            object_entity=mentions[1],
        )
        claims.append(claim)
        at += len(quote) + 1
        for end in filter(None, ends):
            node = nodes.setdefault(end, _node(end, aliases, types))
            node["claim_ids"].append(claim.id)
            node["occurrence_count"] += 1
        if all(ends):
            edge = {"source": ends[0], "target": ends[1], "relation_type": relation}
            edges.append(edge | claim.model_dump(include={"negated", "confidence"}))
            edges[-1] |= {"key": claim.id, "claim_ids": [claim.id]}
    return claims, list(nodes.values()), edges


def _mention(name, at, types):
    kind = types.get(name, "concept")
    return Mention(name=name, entity_type=kind, proper=name[0].isupper(), start=at, end=at + 1)


def _name(phrase):
    return phrase.removeprefix("the ").removeprefix("a ")


def _node(name, aliases, types):
    return {
        "id": name,
        "layer": 2,
        "canonical_name": name,
        "aliases": aliases.get(name, []),
        "entity_type": types.get(name, "concept"),
        "proper": name[0].isupper(),
        "occurrence_count": 0,
        "confidence": 0.9,
        "salience": 1.0,
        "claim_ids": [],
    }
