"""How a document stands to the others of its library."""

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.citations import Contradiction


class RelatedDocument(Frozen):
    document_id: str
    filename: str
    title: str
    summary: str = ""
    shared_entities: list[str] = []
    cited: bool = False
    disagreements: list[Contradiction] = []
    """The second side of each is this document's."""
