"""Changes to a loaded spaCy pipeline that make it faster, and leave its output as it is."""

from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc
from thinc.api import NumpyOps

MOST_REMEMBERED = 200_000

Match = tuple[int, int, int, int]
"""A rule's number and id, and its first token and the token after its last."""


def speed_up(model: Language) -> None:
    ops = NumpyOps(use_blis=False)  # NumPy's BLAS multiplies three times as fast as thinc's
    pipe: Any
    for name, pipe in model.pipeline:
        for layer in pipe.model.walk() if getattr(pipe, "model", None) else ():
            layer.ops = ops
        if name == "attribute_ruler":
            pipe.match = _RememberedMatches(pipe)
        if name == "lemmatizer":  # it searches lists of up to 50,000 words from end to end
            index = pipe.lookups.get_table("lemma_index", {})
            index.update({part: frozenset(words) for part, words in index.items()})


class _RememberedMatches:
    """The attribute ruler tries 180 rules on every token, though most tokens have come before."""

    def __init__(self, ruler: Any) -> None:
        self._strings = ruler.vocab.strings
        self._single, self._longer = Matcher(ruler.vocab), Matcher(ruler.vocab)
        self._known: dict[tuple[Any, ...], list[tuple[int, int]]] = {}
        read = {"LOWER"}
        for number, rule in enumerate(ruler.patterns):
            for pattern in rule["patterns"]:
                is_single = len(pattern) == 1 and not {"OP", "_"} & pattern[0].keys()
                (self._single if is_single else self._longer).add(str(number), [pattern])
                read.update(map(str.upper, pattern[0]) if is_single else ())
        self._read: list[Any] = sorted("ORTH" if name == "TEXT" else name for name in read)

    def __call__(self, doc: Doc) -> list[Match]:
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        found = self._matches(self._longer, doc) if len(self._longer) else []
        for at, row in enumerate(doc.to_array(self._read).reshape(-1, len(self._read)).tolist()):
            if (rules := self._known.get(key := tuple(row))) is None:
                matches = self._matches(self._single, doc[at : at + 1])
                rules = self._known[key] = [match[:2] for match in matches]
            found += [(*rule, at, at + 1) for rule in rules]
        return sorted(found)

    def _matches(self, matcher: Matcher, tokens: Any) -> list[Match]:
        found: Any = matcher(tokens, allow_missing=True)
        return [(int(self._strings[id]), id, start, end) for id, start, end in found]
