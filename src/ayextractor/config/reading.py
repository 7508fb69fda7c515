"""Settings of reading a file."""

from typing import Literal

from pydantic import BaseModel, Field

OversizeStrategy = Literal["reject", "truncate", "sample"]
READ_TIMEOUT_SECONDS = 300


class ReadingSettings(BaseModel):
    """How a file is read, and the limits past which it is refused."""

    document_language: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z]{2,3}([-_]\w+)?$",
        description="The documents' language, such as en or fr. Unset: it is detected.",
    )
    max_document_size_mb: float = Field(default=50, gt=0, description="The largest file.")
    max_document_pages: int = Field(default=2000, ge=1, description="The most pages.")
    max_document_tokens: int = Field(default=500_000, ge=1, description="The most tokens of text.")
    oversize_strategy: OversizeStrategy = Field(
        default="reject", description="What becomes of a document over one of those three limits."
    )
    max_image_pixels: int = Field(default=100_000_000, ge=1, description="The largest picture.")
    max_document_figures: int = Field(
        default=200, ge=0, description="The most figures kept as pictures, for OCR and vision."
    )
    max_archive_size_mb: float = Field(
        default=500,
        gt=0,
        description="The most that an Office file, EPUB or archive may expand to.",
    )
    max_nesting_depth: int = Field(
        default=100, ge=1, le=200, description="The deepest nesting of markup."
    )
