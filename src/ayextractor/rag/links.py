"""The passages that one passage leads to by its names, and how well each link suits a query."""

from dataclasses import dataclass

import numpy as np

from ayextractor.library.passage_names import HEADING, MENTION, OPENING, Places
from ayextractor.library.terms import STOP_WORDS
from ayextractor.rag.inquiry import Inquiry
from ayextractor.rag.snapshot import Rows, Scores

LINK_SIGNALS = (
    "names its heading",
    "names its opening",
    "names its home at all",
    "named by it",
    "same home",
    "shared name",
    "shared whole name",
    "home near the query's words",
    "name near the query's words",
    "name in the query",
)
NEAR_WORDS = 8.0
STRONGEST = 5.0


@dataclass(frozen=True)
class Links:
    """A column for each link. One passage may be reached by several."""

    rows: Rows
    signals: Scores
    """A row for each of `LINK_SIGNALS`."""
    starts: Places
    stops: Places
    strengths: Scores


def links_from(inquiry: Inquiry, row: int) -> Links:
    if row not in inquiry.links:
        inquiry.links[row] = _links(inquiry, row)
    return inquiry.links[row]


def _links(inquiry: Inquiry, row: int) -> Links:
    index = inquiry.index
    words, codes = index.words(inquiry.db, row)
    found = inquiry.names.find(codes)
    starts, stops = found.starts, found.stops
    asked = inquiry.rarities
    rarity = np.array([asked.get(word, 0) for word in words], np.float32)
    unasked = np.cumsum([0, *(word not in asked and word not in STOP_WORDS for word in words)])
    is_new = unasked[stops] > unasked[starts]
    homes = index.homes[row]
    is_own = ((starts[:, None] >= homes[:, 0]) & (stops[:, None] <= homes[:, 1])).any(axis=1)
    is_home = ((starts[:, None] == homes[:, 0]) & (stops[:, None] == homes[:, 1])).any(axis=1)
    for first, last, _ in homes:
        rarity[first:last] = 0
    rarity[: index.traits["body"][row]] = 0
    near = _nearness(rarity, starts, stops) / (sum(asked.values()) or 1)

    names, rows, kinds = inquiry.names.passages(found, np.ones(len(starts), np.bool_))
    specific = (found.specificity * np.where(found.is_plain, 0.5, 1))[names]
    new, mine = is_new[names], is_home[names]
    to_home = (kinds != MENTION) & new & ~(is_own | found.is_shadowed)[names]
    whole = ~found.is_part[names]
    home = specific * to_home * np.where(whole, 1, 0.7)
    shared = specific * new
    signals = np.array(
        [
            home * (kinds == HEADING),
            home * (kinds == OPENING),
            to_home * whole / np.sqrt(found.homes.clip(1))[names],
            shared * mine * (kinds == MENTION),
            specific * mine * (kinds != MENTION),
            shared,
            shared * whole,
            to_home * np.sqrt(near)[names],
            shared * np.sqrt(near)[names],
            specific * ~new * whole * (mine != (kinds != MENTION)),
        ],
        np.float32,
    )
    strengths = shared * (1 + whole + near[names]) + 2 * home + signals[3] + signals[-1] / 2
    return Links(rows, signals, starts[names], stops[names], strengths.astype(np.float32))


def _nearness(rarity: Scores, starts: Places, stops: Places) -> Scores:
    """The rarity of the query's words around each span, fading with distance."""
    at = np.flatnonzero(rarity)
    distance = np.maximum(starts[:, None] - at, at - stops[:, None] + 1)
    return np.asarray((np.exp(-distance.clip(0) / NEAR_WORDS) * (distance > 0)) @ rarity[at])
