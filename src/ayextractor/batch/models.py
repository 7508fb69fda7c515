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
    stopped: bool = False
    """Whether it failed only because the batch stopped. The next one takes it up."""
    document_id: str | None = None
    format: str
    size_bytes: int
    fingerprint_exact: str = ""
    fingerprint_content: str = ""
    cache_status: CacheStatus = "no_match"
    matched_document_id: str | None = None


class PassedOver(BaseModel):
    """A file that was not read. Its line has the status `skipped`."""

    file_path: str
    reason: str


class SetAside(BaseModel):
    """A document whose file has left the folder. `Library.restore` brings it back."""

    document_id: str
    file_path: str
    filename: str


class BatchResult(BaseModel):
    scan_root: str
    total_files_found: int
    processed: int
    skipped: int
    errors: int
    stopped: str | None = None
    """Why the batch could not go on, such as a budget that is reached."""
    entries: list[ScanEntry]
    missing: list[str] = []
    """The back ends that could not take the corpus graph, and why."""
    passed_over: list[PassedOver]
    set_aside: list[SetAside] = []
    duration_seconds: float
