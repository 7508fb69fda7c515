"""A document's passages, with their vectors and names, as read from its files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ayextractor.core.models import ExtractionResult, Mention, Passage
from ayextractor.core.models.base import Frozen
from ayextractor.engine.blobs import BlobLost
from ayextractor.engine.recording import Recording
from ayextractor.library.layout import PASSAGES, RunFolder
from ayextractor.library.manifest import RunManifest, StoredFile
from ayextractor.models.embeddings.base import Vectors
from ayextractor.readers.chunking.passages import in_context

LATER_VECTORS = "vectors.json"


@dataclass(frozen=True)
class DocumentPassages:
    document_id: str
    filename: str
    passages: Sequence[Passage]
    vectors: Vectors | None = None
    """A row for each passage, of zeros where it alone has no vector."""
    model: str | None = None
    mentions: Sequence[Mention] = ()
    document: ExtractionResult | None = field(default=None, repr=False)
    digest: str = ""
    """The hash of the source. It breaks ties, so that no ranking depends on an id."""

    @property
    def embedded_texts(self) -> list[str]:
        """What each passage's vector is made from."""
        whole = self.document
        return [in_context(whole, each) if whole else each.text for each in self.passages]


class LaterVectors(StoredFile):
    """Vectors that a rebuild made by another model than the run's. A finished run never changes."""

    REPAIR: ClassVar[str] = "delete it and run `ayextractor rebuild-graph-db`"

    run_id: str
    model: str
    blob: str


class _RecordedVectors(Frozen):
    model: str = ""
    dimensions: int = 1
    content: bytes = b""


def read_passages(run: RunFolder, manifest: RunManifest) -> DocumentPassages:
    """Passages whose recorded vectors or names are lost can still be found by their words."""
    with run.reading():
        lines = (run.path / PASSAGES).read_bytes().splitlines()
        passages = [Passage.model_validate_json(line) for line in lines if line]
        recording = run.recording()
        model, content = _vectors(run, recording)
        vectors = None
        if content and passages:
            vectors = np.frombuffer(content, "<f4").reshape(len(passages), -1)
        document = _output(run, recording, "document")
        return DocumentPassages(
            document_id=run.document.id,
            filename=manifest.source.filename,
            passages=passages,
            vectors=vectors,
            model=None if vectors is None else model,
            mentions=_mentions(run, recording),
            document=ExtractionResult.model_validate_json(document) if document else None,
            digest=manifest.source.sha256,
        )


def later_vectors(run: RunFolder) -> LaterVectors | None:
    path = run.document.path / LATER_VECTORS
    later = LaterVectors.read(path) if path.exists() else None
    return later if later and later.run_id == run.id else None


def write_later_vectors(run: RunFolder, model: str, vectors: Vectors) -> None:
    blob = run.document.blobs.put(vectors.astype("<f4").tobytes())
    LaterVectors(run_id=run.id, model=model, blob=blob).write(run.document.path / LATER_VECTORS)


def _vectors(run: RunFolder, recording: Recording) -> tuple[str, bytes]:
    if later := later_vectors(run):
        return later.model, _blob(run, later.blob)
    recorded = _RecordedVectors.model_validate_json(_output(run, recording, "vectors") or "{}")
    return recorded.model, recorded.content


def _mentions(run: RunFolder, recording: Recording) -> list[Mention]:
    """With what each resolved pronoun stands for, at the pronoun's place."""
    names, edits = (json.loads(_output(run, recording, s) or "{}") for s in ("names", "edits"))
    found: list[dict[str, Any]] = names.get("mentions", [])
    for edit in edits.get("edits", []):
        if edit.get("antecedent"):
            found.append(edit["antecedent"] | {"start": edit["start"], "end": edit["end"]})
    return [Mention.model_validate(mention) for mention in found]


def _output(run: RunFolder, recording: Recording, step: str) -> bytes:
    return _blob(run, recording.steps[step].blob) if step in recording.steps else b""


def _blob(run: RunFolder, digest: str) -> bytes:
    try:
        return run.document.blobs.get(digest)
    except BlobLost:
        return b""
