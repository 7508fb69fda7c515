"""Which pages of a long document are read."""

from ayextractor.core.errors import DocumentTooLarge
from ayextractor.readers.reading import ReadOptions

SAMPLE_RUNS = 10
"""A sample is made of runs of neighbouring pages, so that its text still reads as prose."""


def choose_pages(page_count: int, options: ReadOptions) -> tuple[list[int], list[int]]:
    """The numbers of the pages to read, and of those that the page limit leaves out."""
    pages = list(range(1, page_count + 1))
    limit = options.max_pages
    if page_count <= limit:
        return pages, []
    if options.oversize == "reject":
        raise DocumentTooLarge(
            f"the document has {page_count} pages, over the limit of {limit}",
            fix="raise MAX_DOCUMENT_PAGES, or set OVERSIZE_STRATEGY to truncate or sample",
        )
    chosen = pages[:limit] if options.oversize == "truncate" else _sample(page_count, limit)
    return chosen, sorted(set(pages).difference(chosen))


def _sample(page_count: int, limit: int) -> list[int]:
    """Evenly spread runs, the first at the beginning and the last at the end."""
    runs = min(limit, SAMPLE_RUNS, max(3, limit // 3))
    left_out = page_count - limit
    return [
        1 + index + left_out * (index * runs // limit) // max(runs - 1, 1) for index in range(limit)
    ]
