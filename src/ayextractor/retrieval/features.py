"""What is weighed when a passage starts a chain, or is added to one."""

import numpy as np

from ayextractor.library.passage_rows import Rows, Scores
from ayextractor.retrieval.coverage import COVERS, Candidates
from ayextractor.retrieval.links import LINK_SIGNALS, links_from
from ayextractor.retrieval.query_state import QueryState

Signals = dict[str, Scores]
"""Each broadcasts to a row for each chain and a column for each passage."""

SO_FAR = ("words", "rare words", "phrases", "whole home")
FIRST = ("words at all", "rare words", "phrases", "home", "whole home")


def first_signals(found: Candidates, merged: Scores) -> Signals:
    covers = dict(zip(COVERS, found.covers.sum(axis=1), strict=True))
    return {name: covers[name] for name in FIRST} | {"meaning": found.meaning, "merged": merged}


def step_signals(state: QueryState, found: Candidates, chains: Rows) -> Signals:
    """`chains` has a row for each chain: the places of its passages among the candidates."""
    covered = found.covers[:, :, chains].max(axis=3)
    totals = covered.sum(axis=1)[:, :, None]
    together = [
        np.maximum(found.covers, c[:, :, None]).sum(axis=1) for c in covered.transpose(2, 0, 1)
    ]
    so_far = dict(zip(COVERS, totals, strict=True))
    adds = dict(zip(COVERS, np.stack(together, axis=1) - totals, strict=True))
    members, which = np.unique(chains, return_inverse=True)
    each = np.stack([_linked(state, row, found.rows) for row in found.rows[members].tolist()])
    links = dict(zip(LINK_SIGNALS, each[which].max(axis=1).transpose(1, 0, 2), strict=True))
    link, gain = links["shares a word of a name"], adds["words at all"]
    return {
        **{f"so far: {name}": so_far[name] for name in SO_FAR},
        "so far: meaning": found.meaning[chains].mean(axis=1, keepdims=True),
        **{f"adds: {name}": adds[name] for name in COVERS},
        "adds: share of the most": gain / np.maximum(gain.max(axis=1, keepdims=True), 0.05),
        "words": found.covers[0].sum(axis=0),
        "meaning": found.meaning,
        "likeness": _likeness(state, found.rows, members)[which].max(axis=1),
        **links,
        "link × words so far": link * so_far["words"],
        "link × meaning": link * found.meaning,
        "link × home": link * adds["home"],
        "one more": np.ones(1, np.float32),
    }


def _linked(state: QueryState, row: int, rows: Rows) -> Scores:
    """The strongest of each signal from one passage to each of some others, which are in order."""
    links = links_from(state, row)
    columns = np.minimum(rows.searchsorted(links.rows), len(rows) - 1)
    (kept,) = (rows[columns] == links.rows).nonzero()
    table = np.zeros((len(LINK_SIGNALS), len(rows)), np.float32)
    places = np.arange(0, table.size, len(rows))[:, None] + columns[kept]
    np.maximum.at(table.ravel(), places.ravel(), links.signals[:, kept].ravel())
    return table


def _likeness(state: QueryState, rows: Rows, members: Rows) -> Scores:
    if state.vector is None:
        return np.zeros((len(members), len(rows)), np.float32)
    vectors = state.index.vectors(state.db, len(state.vector)).of(state.db, rows)
    return vectors[members] @ vectors.T
