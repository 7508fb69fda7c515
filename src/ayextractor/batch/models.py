"""What a batch did with each file, and with all."""

from typing import Literal

from pydantic import BaseModel

CacheStatus = Literal["exact_match", "content_match", "near_match", "no_match"]


class ScanEntry(BaseModel):
    file_path: str
    filename: str
    status: Literal["analyzed", "cached", "degraded", "failed"]
    skipped: bool = False
    """Whether the library already held the result."""
    error: str | None = None
    document_id: str | None = None
    format: str
    size_bytes: int
    fingerprint_exact: str = ""
    fingerprint_content: str = ""
    cache_status: CacheStatus = "no_match"
    matched_document_id: str | None = None


class BatchResult(BaseModel):
    scan_root: str
    total_files_found: int
    processed: int
    skipped: int
    errors: int
    entries: list[ScanEntry]
    passed_over: list[str]
    """The files that are of no format that was asked for."""
    duration_seconds: float
