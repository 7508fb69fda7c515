"""The passages that one passage leads to by its names, and how well each link suits a query."""

from collections.abc import Iterator

import numpy as np

from ayextractor.library.name_index import NameOccurrences
from ayextractor.library.passage_names import (
    HEADING,
    MENTION,
    OPENING,
    PART,
    Codes,
    Places,
    codes_of,
)
from ayextractor.library.passage_rows import Scores
from ayextractor.nlp.name_spans import Span
from ayextractor.nlp.words import STOP_WORDS, terms_in
from ayextractor.retrieval.query_state import Links, QueryState
from ayextractor.retrieval.synonyms import synonyms_in

LINK_SIGNALS = (
    "names its heading",
    "names its opening",
    "names its home at all",
    "names its home near the query's words",
    "is named by it",
    "has the same home",
    "shares a name",
    "shares a word of a name",
    "has a whole name in it",
    "is linked by a name in the query",
)
NEAR_WORDS = 8.0
PLAIN_NAME = 0.5
"""The worth of a name that is written like common words."""
PART_OF_A_NAME = 0.7
RESOLVED = 3
"""This many of the best passages also lead on by the other names of what they name."""


def links_from(state: QueryState, row: int) -> Links:
    if row not in state.links:
        state.links[row] = _links(state, row)
    return state.links[row]


def _links(state: QueryState, row: int) -> Links:
    index, asked = state.index, state.rarities
    words, codes = state.passage(row).words, state.passage(row).codes
    known_names = index.names(state.db, codes)
    found = known_names.find(codes)
    is_resolved = (
        len(codes) and row in sorted(state.reranked, key=state.reranked.__getitem__)[-RESOLVED:]
    )
    if is_resolved and (synonyms := list(_synonyms(state, row, found))):
        known_names = index.names(state.db, codes, *(own | np.uint32(1) for _, own in synonyms))
        found = known_names.with_synonyms(known_names.find(codes), synonyms)
    starts, stops = found.starts, found.stops
    unasked = np.cumsum([0, *[word not in asked and word not in STOP_WORDS for word in words]])
    new, whole = unasked[stops] > unasked[starts], ~found.is_part
    rarity = np.array([asked.get(word, 0) for word in words], np.float32)
    rarity[: index.traits["body"][row]] = 0
    mine = np.zeros(len(starts), np.bool_)
    elsewhere = new & ~found.is_shadowed
    for first, last, _ in index.homes[row].tolist():
        rarity[first:last] = 0
        mine = mine | ((starts == first) & (stops == last))
        elsewhere &= (starts < first) | (stops > last)
    near = np.sqrt(_nearness(rarity, starts, stops) / (sum(asked.values()) or 1))
    specific = found.specificity * np.where(found.is_plain, PLAIN_NAME, 1)
    shared, home = specific * new, specific * elsewhere * np.where(whole, 1, PART_OF_A_NAME)
    known = specific * ~new * whole

    # By signal, by how the other passage has the name, and by name.
    table = np.zeros((len(LINK_SIGNALS), PART + 1, len(starts)), np.float32)
    table[0, HEADING] = table[1, OPENING] = home
    table[2, :MENTION] = elsewhere * whole / np.sqrt(np.maximum(found.homes, 1))
    table[3, :MENTION] = elsewhere * near
    table[4, MENTION] = shared * mine
    table[5, :MENTION] = specific * mine
    table[6, :PART] = table[7] = shared
    table[8] = shared * whole
    table[9, :MENTION], table[9, MENTION] = known * ~mine, known * mine
    strengths = (table.sum(axis=0) - table[5] + shared * near) / len(table)
    names, rows, kinds = known_names.passages(found)
    return Links(rows, table[:, kinds, names], strengths[kinds, names], starts[names], stops[names])


def _synonyms(state: QueryState, row: int, found: NameOccurrences) -> Iterator[tuple[Span, Codes]]:
    wording = state.passage(row).text
    is_name = ~found.is_plain & ~found.is_part
    spans = {
        wording.text[wording.terms[start][1] : wording.terms[stop - 1][2]]: (start, stop)
        for start, stop in zip(found.starts[is_name], found.stops[is_name], strict=True)
    }
    for written, others in synonyms_in(state.db, "; ".join(spans)).items():
        for name in others if written in spans else ():
            yield spans[written], codes_of(name[a:b] for _, a, b in terms_in(name))


def _nearness(rarity: Scores, starts: Places, stops: Places) -> Scores:
    """The rarity of the query's words around each span, fading with distance."""
    (at,) = rarity.nonzero()
    distance = np.maximum(starts[:, None] - at, at - stops[:, None] + 1)
    return np.asarray((np.exp(-distance / NEAR_WORDS) * (distance > 0)) @ rarity[at])
