"""The tests that every back end of a family passes, for authors of new ones.

Subclass a contract in a test module, and give it the fixture that its docstring names.
"""

try:
    import pytest
    import pytest_asyncio  # noqa: F401
except ImportError as error:
    raise ImportError(
        "the contracts need pytest; run pip install 'ayextractor[testing]'"
    ) from error

# Before they are imported, so that a failure shows the values.
pytest.register_assert_rewrite(
    *(f"{__name__}.{family}" for family in ("caches", "graphs", "search", "vectors", "writers"))
)

from ayextractor.testing.caches import CacheStoreContract  # noqa: E402
from ayextractor.testing.graphs import GraphStoreContract  # noqa: E402
from ayextractor.testing.search import SearchBackendContract  # noqa: E402
from ayextractor.testing.vectors import VectorStoreContract  # noqa: E402
from ayextractor.testing.writers import OutputWriterContract  # noqa: E402

__all__ = [
    "CacheStoreContract",
    "GraphStoreContract",
    "OutputWriterContract",
    "SearchBackendContract",
    "VectorStoreContract",
]
