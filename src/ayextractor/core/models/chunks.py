"""The pieces that a document is cut into."""

from ayextractor.core.models.base import Frozen


class ChunkSourceSection(Frozen):
    title: str
    level: int


class ResolvedReference(Frozen):
    original_text: str
    resolved_text: str
    reference_type: str
    resolution_source: str
    position_in_chunk: int


class ChunkDecontextualization(Frozen):
    applied: bool
    resolved_references: list[ResolvedReference] = []
    context_window_size: int = 0
    confidence: float = 1.0


class Chunk(Frozen):
    """The unit of model work."""

    id: str
    position: int
    preceding_chunk_id: str | None = None
    following_chunk_id: str | None = None

    content: str
    original_content: str | None = None
    content_type: str = "text"
    embedded_images: list[str] = []
    embedded_tables: list[str] = []

    source_file: str = ""
    source_pages: list[int] = []
    source_sections: list[ChunkSourceSection] = []
    byte_offset_start: int
    byte_offset_end: int
    """Despite their names, both offsets count code points, like every other offset."""

    char_count: int
    word_count: int
    token_count_est: int
    overlap_with_previous: int = 0
    fingerprint: str

    primary_language: str = "und"
    secondary_languages: list[str] = []
    is_multilingual: bool = False

    decontextualization: ChunkDecontextualization | None = None
    embedding: list[float] | None = None
    embedding_model: str | None = None

    context_summary: str | None = None
    global_summary: str | None = None
    key_entities: list[str] = []
    acronyms_expanded: dict[str, str] = {}
