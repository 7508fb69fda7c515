"""How a document stands to the others of its library."""

from ayextractor.core.models.base import Frozen


class Disagreement(Frozen):
    document_id: str
    filename: str
    quote: str
    other_quote: str


class RelatedDocument(Frozen):
    document_id: str
    filename: str
    title: str
    summary: str = ""
    shared_entities: list[str] = []
    cited: bool = False
    disagreements: list[Disagreement] = []
