"""What the contracts share."""

from collections.abc import AsyncIterator

import pytest
import pytest_asyncio

from ayextractor.library.stores.connection import BATCH
from ayextractor.library.stores.mirrors import Closable

MANY = BATCH + 30
"""More than one page."""
ODD_NAMES = [
    'O\'Brien "the" `third`',
    "a\\b/c:d\\u0060",
    "$x {y} [z] * ? % # @@w",
    "two\nlines\tand a tab",
    " padded ",
    "Zürich 東京 🚢",
    "Case",
    "case",
    "null",
    "1",
    "long " * 80,
]
ODD_IDS = ["Case", "case", "Zürich 東京", "a.b-c_d 1", "a", "a.b", "1"]
"""Of documents, which also name folders."""


@pytest.mark.asyncio
class StoreContract:
    @pytest_asyncio.fixture(autouse=True)
    async def _closed_afterwards(self, store: Closable) -> AsyncIterator[None]:
        yield
        await store.aclose()
