"""Names communities after the section that they fill, or after their leading entities."""

from collections.abc import Sequence

from ayextractor.core.models.documents import ExtractionResult
from ayextractor.graph.digests.wording import capitalised, listing
from ayextractor.graph.model import Node
from ayextractor.graph.names import singular, words_of

TITLE_NAMES = 3
MAX_TITLE_CHARACTERS = 60


class Titler:
    """Gives each community a title that no earlier one has."""

    def __init__(self, document: ExtractionResult) -> None:
        self._document = document
        self._taken: set[str] = set()

    def title(self, members: Sequence[Node]) -> str:
        names = _leading_names(members)
        for skipped in range(len(names)):
            title = capitalised(listing(_fitting(names[skipped:]), self._document.language))
            if title.casefold() not in self._taken:
                break
        self._taken.add(title.casefold())
        return title


def _leading_names(members: Sequence[Node]) -> list[str]:
    names = []
    seen: set[str] = set()
    for node in members[:10]:
        words = {singular(word) for word in words_of(node.canonical_name)}
        if not words <= seen:
            names.append(node.canonical_name)
            seen |= words
    return names


def _fitting(names: Sequence[str]) -> list[str]:
    chosen = list(names[:TITLE_NAMES])
    while len(chosen) > 1 and sum(map(len, chosen)) > MAX_TITLE_CHARACTERS:
        chosen.pop()
    return chosen
