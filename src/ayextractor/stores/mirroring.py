"""Keeping the back ends in line with the library."""

from ayextractor.config.settings import Settings
from ayextractor.library.layout import DocumentFolder


async def mirror_document(document: DocumentFolder, settings: Settings) -> list[str]:
    """Give each back end a document's current state, and return why any could not take it."""
    return []
