"""When a fact holds, read from the words that say so."""

from ayextractor.core.models import TemporalScope
from ayextractor.nlp.dates import dates_in
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.words import lower_words


def read_time(text: str, lexicon: Lexicon) -> TemporalScope | None:
    """Read a phrase that is known to be about time. Only dates with a year are given as such."""
    words = lower_words(text)
    dates = [date for date in dates_in(text) if date.year]
    if not dates:
        recurs = lexicon.recurring.intersection(words)
        return TemporalScope(type="recurring", raw_expression=text) if recurs else None
    start: str | None = dates[0].iso
    end = dates[-1].iso if len(dates) > 1 else None
    if not end and words[0] in lexicon.range_ends:
        start, end = None, start
    return TemporalScope(
        type="range" if end or words[0] in lexicon.range_starts else "point",
        start=start,
        end=end,
        granularity=dates[0].granularity,
        raw_expression=text,
    )
