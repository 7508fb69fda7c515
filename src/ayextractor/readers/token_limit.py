"""The token limit: refuse a long document, keep its beginning, or sample it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice

from ayextractor.core.errors import DocumentTooLarge
from ayextractor.core.tokens import TOKEN, estimate_tokens
from ayextractor.readers.chunking.cuts import cut
from ayextractor.readers.cleaning import DraftBlock
from ayextractor.readers.markers import marked_text
from ayextractor.readers.reading import ReadOptions

TAGS_PER_TOKEN = 10
MIN_TAG_LIMIT = 5_000_000
SAMPLE_PARTS = 10
"""No sampled stretch takes more than one in this many of the tokens allowed."""
UNTITLED = "(untitled text)"


@dataclass(slots=True)
class _Stretch:
    """A section, or a part of a long one."""

    section: int
    title: str
    drafts: list[DraftBlock] = field(default_factory=list)
    tokens: int = 0


def refuse_long_text(text: str, options: ReadOptions) -> None:
    """Refuse early, before the work of reading, a text that is sure to be over the limit."""
    if options.oversize == "reject" and len(text) > options.max_tokens:
        # Markup and rules are tokens here but not in the document, hence the margin.
        beyond = islice(TOKEN.finditer(text), 4 * options.max_tokens + 10_000, None)
        if next(beyond, None):
            raise _too_long("several times as many tokens as", options)


def refuse_dense_markup(tags: int, options: ReadOptions) -> None:
    """Refuse markup whose tree would take gigabytes, however little text it holds."""
    limit = max(TAGS_PER_TOKEN * options.max_tokens, MIN_TAG_LIMIT)
    if tags > limit:
        raise DocumentTooLarge(
            f"the file's markup has more than {limit:,} tags",
            fix=f"raise MAX_DOCUMENT_TOKENS, which allows {TAGS_PER_TOKEN} tags for each token",
        )


def fit_token_limit(
    drafts: list[DraftBlock], options: ReadOptions
) -> tuple[list[DraftBlock], list[str]]:
    """The blocks that fit, and the titles of the sections left out in whole or in part."""
    limit = options.max_tokens
    total = sum(map(_cost, drafts))
    if total <= limit:
        return drafts, []
    refusal = _too_long(f"about {total:,} tokens, more than", options)
    if options.oversize == "reject":
        raise refusal
    is_sample = options.oversize == "sample"
    size = max(limit // SAMPLE_PARTS, 1)
    pieces = [piece for draft in drafts for piece in _split(draft, size)]
    stretches = _stretches(pieces, size if is_sample else 0)
    kept = _sampled(stretches, limit) if is_sample else _leading(stretches, limit)
    if not kept:
        raise refusal
    left_out = {s.section: s.title for index, s in enumerate(stretches) if index not in kept}
    fitting = [draft for index in sorted(kept) for draft in stretches[index].drafts]
    return fitting, list(left_out.values())


def _too_long(amount: str, options: ReadOptions) -> DocumentTooLarge:
    return DocumentTooLarge(
        f"the document has {amount} the limit of {options.max_tokens:,}",
        fix="raise MAX_DOCUMENT_TOKENS, or set OVERSIZE_STRATEGY to truncate or sample",
    )


def _cost(draft: DraftBlock) -> int:
    """A spreadsheet's data has a limit of its own, in cells."""
    return 0 if draft.sheet and draft.zone == "data" else estimate_tokens(marked_text(draft))


def _split(draft: DraftBlock, size: int) -> Iterator[DraftBlock]:
    """Cut a block that is longer than `size` tokens: a table by rows, other text by sentences."""
    if draft.kind in ("image", "heading") or _cost(draft) <= size:
        yield draft
    elif draft.kind == "table":
        yield from _split_table(draft, size)
    else:
        for start, end, _ in cut(draft.text, 0, len(draft.text), size):
            yield draft.excerpt(start, end)


def _split_table(table: DraftBlock, size: int) -> Iterator[DraftBlock]:
    header, rule, *rows = table.text.split("\n")
    count = max(len(rows) * size // _cost(table), 1)
    for part, start in enumerate(range(0, max(len(rows), 1), count), 1):
        text = "\n".join([header, rule, *rows[start : start + count]])
        ref = f"{table.ref}_{part}" if start else table.ref
        yield replace(table, text=text, ref=ref, sheet=None)


def _stretches(drafts: list[DraftBlock], size: int) -> list[_Stretch]:
    stretches: list[_Stretch] = []
    section, title = 0, UNTITLED
    for draft in filter(marked_text, drafts):
        cost = _cost(draft)
        if draft.kind == "heading":
            section, title = section + 1, draft.text
        last = stretches[-1] if stretches else None
        is_under_heading = size and last and last.drafts[-1].kind == "heading"
        if (
            not last
            or last.section != section
            or (last.tokens + cost > size and not is_under_heading)
        ):
            stretches.append(last := _Stretch(section, title))
        last.drafts.append(draft)
        last.tokens += cost
    return stretches


def _leading(stretches: list[_Stretch], limit: int) -> set[int]:
    totals = accumulate(stretch.tokens for stretch in stretches)
    return {index for index, total in enumerate(totals) if total <= limit}


def _sampled(stretches: list[_Stretch], limit: int) -> set[int]:
    """The first and last stretch of the body, then the openings of sections, then the rest."""
    body = [i for i, s in enumerate(stretches) if any(d.zone == "body" for d in s.drafts)]
    openings = [index for index in body if stretches[index].drafts[0].kind == "heading"]
    kept: set[int] = set()
    for index in dict.fromkeys([*body[:1], *body[-1:], *_spread(openings), *_spread(body)]):
        if stretches[index].tokens <= limit:
            kept.add(index)
            limit -= stretches[index].tokens
    return kept


def _spread(items: list[int]) -> Iterator[int]:
    """Both ends, then the middle, then the quarters: wherever this stops, the choice is even."""
    yield from items[:1] + items[-1:]
    gaps = deque([(0, len(items) - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            middle = (low + high) // 2
            yield items[middle]
            gaps += [(low, middle), (middle, high)]
