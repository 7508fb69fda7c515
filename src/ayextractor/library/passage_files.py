"""A document's passages, with their vectors and names, as read from its files."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from ayextractor.core.format_version import StoredFile
from ayextractor.core.models import ExtractionResult, Mention, Passage
from ayextractor.engine.blobs import BlobLost
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.library.run_reader import RunReader
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.providers import present_name
from ayextractor.readers.chunking.passages import in_context, located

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
        if (whole := self.document) is None:
            return [each.in_context() for each in self.passages]
        return [in_context(whole, each) for each in located(whole, self.passages)]


class LaterVectors(StoredFile):
    """Vectors from a later embedding model. They lie beside the run, which never changes."""

    REPAIR: ClassVar[str] = "delete it and run `ayextractor rebuild-graph-db`"

    run_id: str
    model: str
    blob: str


def read_passages(run: RunFolder, manifest: RunManifest) -> DocumentPassages:
    """Passages whose recorded vectors or names are lost can still be found by their words."""
    reader = RunReader(run)
    passages = reader.passages()
    later = later_vectors(run)
    found = _rows_of(run, later, len(passages)) if later else reader.vectors(len(passages))
    model, vectors = found or (None, None)
    return DocumentPassages(
        document_id=run.document.id,
        filename=manifest.source.filename,
        passages=passages,
        vectors=vectors,
        model=model and present_name(model),
        mentions=reader.mentions(),
        document=reader.document(),
        digest=manifest.source.sha256,
    )


def later_vectors(run: RunFolder) -> LaterVectors | None:
    path = run.document.path / LATER_VECTORS
    later = LaterVectors.read(path) if path.exists() else None
    return later if later and later.run_id == run.id else None


def write_later_vectors(run: RunFolder, model: str, vectors: Vectors) -> None:
    blob = run.document.blobs.put(vectors.astype("<f4").tobytes())
    LaterVectors(run_id=run.id, model=model, blob=blob).write(run.document.path / LATER_VECTORS)


def _rows_of(run: RunFolder, later: LaterVectors, passages: int) -> tuple[str, Vectors] | None:
    with run.reading(), suppress(BlobLost):
        if content := run.document.blobs.get(later.blob):
            return later.model, np.frombuffer(content, "<f4").reshape(passages, -1)
    return None
