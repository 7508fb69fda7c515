"""Which mark a whole document uses for decimals, where a number like 98.000 does not show it."""

import re
from itertools import islice

from ayextractor.core.models.claims import Claim
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.nlp.quantities import CURRENCY_CODES, decimal_mark_of, is_ambiguous, read_quantity

SAMPLED_NUMBERS = 5000
OUTNUMBERED = 3

_NUMBER = r"\d+(?:[.,]\d+)+"
# "1,2" may be two references and "3.1" a section, so a number needs a unit or a cell to tell.
_TELLING = re.compile(
    rf"(?:[$€£]|\b(?:{CURRENCY_CODES})) ?({_NUMBER})|(?<![\d.,])({_NUMBER}) ?(?:[%€$£°]"
    rf"|(?:{CURRENCY_CODES}|euros?|k[gmW]|[cm]?m|t|ha|litres?|tonnes?|metres?|milli\w+)\b)"
    rf"|\| (?!\d,\d )-?({_NUMBER})(?= \|)"
)


def decimal_mark_in(text: str) -> str | None:
    found = islice(_TELLING.finditer(text), SAMPLED_NUMBERS)
    numbers = [match[match.lastindex or 0] for match in found]
    mark = decimal_mark_of(numbers)
    # One stray "2,5" does not turn every 4,870 into a fraction.
    marked = [is_ambiguous(number) for number in numbers if mark == "," and mark in number]
    return None if marked.count(True) > OUTNUMBERED * marked.count(False) else mark


def with_decimal_mark(claims: list[Claim], document: ExtractionResult) -> list[Claim]:
    """Read again, by the document's own mark, the values in its prose that depend on it."""
    unsure = {claim.id for claim in claims if claim.value and is_ambiguous(claim.value.text)}
    if not unsure or (mark := decimal_mark_in(document.enriched_text)) is None:
        return claims

    def settled(claim: Claim) -> Claim:
        if claim.value is None or claim.id not in unsure:
            return claim
        value = read_quantity(claim.value.text, claim.value.attribute, document.language, mark)
        return claim.model_copy(update={"value": value or claim.value})

    return list(map(settled, claims))
