"""Why a passage is a hit: the words that it matches, and the passages that it goes with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from ayextractor.core.models.passages import Connection
from ayextractor.nlp.words import STOP_WORDS
from ayextractor.retrieval.chains import Chain
from ayextractor.retrieval.links import links_from
from ayextractor.retrieval.query_state import QueryState

LEAST_CHANCE = 0.15
"""A less likely chain explains nothing."""
LEAST_OWN_PART = 0.15
"""Of the query, by rarity: what each of two unlinked passages must match that the other lacks."""
MOST_CONNECTIONS = 3


@dataclass(frozen=True)
class _LinkingName:
    text: str
    terms: list[str]
    strength: float


class Explainer:
    def __init__(self, state: QueryState, chains: Mapping[Chain, float]) -> None:
        self._state = state
        self._ties: dict[int, dict[int, _LinkingName | None]] = {}
        for chain in sorted(chains, key=lambda chain: -chains[chain]):
            if chains[chain] >= LEAST_CHANCE:
                self._tie(chain)

    def connections(self, row: int) -> list[Connection]:
        return [
            Connection(
                passage_id=(hit := self._state.passage(other).hit).id,
                filename=hit.filename,
                section=hit.section,
                name=name and name.text,
            )
            for other, name in list(self._ties.get(row, {}).items())[:MOST_CONNECTIONS]
        ]

    def highlights(self, row: int) -> list[tuple[int, int]]:
        wording, size = self._state.passage(row).text, len(self._state.passage(row).hit.text)
        linking = {t for name in self._ties.get(row, {}).values() if name for t in name.terms}
        wanted = self._state.rarities.keys() | linking - STOP_WORDS
        spans: list[tuple[int, int]] = []
        for term, start, end in wording.terms:
            start, end = start - wording.origin, end - wording.origin
            if term in wanted and start >= 0 and end <= size:
                if spans and start <= spans[-1][1]:
                    start, last = spans.pop()
                    end = max(end, last)
                spans.append((start, end))
        # In scripts without spaces, a lone character of the query turns up everywhere.
        longer = [
            (a, b) for a, b in spans if b - a > 1 or wording.text[wording.origin + a].isascii()
        ]
        return longer or spans

    def _tie(self, chain: Chain) -> None:
        """Each passage is tied to the earlier one that leads to it best."""
        for at, row in enumerate(chain[1:], 1):
            named = [(other, name) for other in chain[:at] for name in self._names(other, row)]
            other, name = max(named, key=lambda it: it[1].strength, default=(chain[0], None))
            if name or self._complement_each_other((other, row)):
                self._ties.setdefault(row, {}).setdefault(other, name)
                self._ties.setdefault(other, {}).setdefault(row, name)

    def _names(self, row: int, to: int) -> Iterator[_LinkingName]:
        links = links_from(self._state, row)
        strengths = links.strengths * (links.rows == to)
        if strengths.any():
            at, wording = strengths.argmax(), self._state.passage(row).text
            terms = wording.terms[links.starts[at] : links.stops[at]]
            text = " ".join(wording.text[terms[0][1] : terms[-1][2]].split())
            yield _LinkingName(text, [term for term, _, _ in terms], float(strengths[at]))

    def _complement_each_other(self, rows: Sequence[int]) -> bool:
        asked = self._state.rarities
        held = [
            asked.keys() & {term for term, _, _ in self._state.passage(row).text.terms}
            for row in rows
        ]
        least = LEAST_OWN_PART * sum(asked.values())
        return all(sum(asked[term] for term in a - b) > least for a, b in permutations(held))
