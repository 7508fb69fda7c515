"""What a sentence that introduces something says by convention, in no words that ask for it.

"Ada Quill (1901–1980) was a Welsh poet" gives a birth, a death and a country, and "is a 1951 film"
gives the year of a release. A reading model is unsure of these, where a reader is not.
"""

import re

from ayextractor.research.answering.passages import Statement
from ayextractor.research.answering.points import Support
from ayextractor.research.answering.values import ORIGIN, Kind, date_in, is_country
from ayextractor.research.words import terms

PLAINLY, ROUGHLY = 0.9, 0.75

_DAY = r"(?:\d\d? )?(?:[A-Z][a-z]+ )?(?:\d\d?, )?\d{3,4}\b"
_OF_A_LIFE = {
    terms(verb): re.compile(rf"[(;,—] ?{verb} (?:on )?(?:c\. ?)?({_DAY})")
    for verb in ("born", "died")
}
_MADE = terms("release come publish create premiere make")
_DESCRIPTION = re.compile(r" (?:is|was) an? ((?:[\w-]+ ){1,7})")
_CLAUSE = re.compile(r"\b(?:by|of|in|from|who|that|which|for|with|about|on)\b.*")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b(?= )")


def by_convention(wanted: frozenset[str], kind: Kind, opening: Statement) -> Support | None:
    """`wanted` holds the question's terms, and `opening` introduces its subject."""
    found = _DESCRIPTION.search(opening.text.replace("- ", "-"))
    description = _CLAUSE.sub("", found[1]) if found else ""
    if kind == "date":
        life = _OF_A_LIFE.get(wanted)
        if life and (day := life.search(opening.explicit)) and date_in(day[1]):
            return Support((opening,), PLAINLY, day[1])
        if wanted and wanted <= _MADE and (year := _YEAR.search(description)):
            return Support((opening,), ROUGHLY, year[0])
    elif kind == "country" and wanted <= ORIGIN:
        # A "Polish-born American" is American.
        own = [w for w in description.split() if is_country(w) and not w.endswith("-born")]
        if own:
            return Support((opening,), PLAINLY, own[0])
    return None
