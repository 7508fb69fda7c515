"""Whether a sentence contradicts a statement, as judged by local models.

The models are far surer of what follows from a sentence than of what contradicts it. So where code
sees a figure or a denial that differs, they are asked whether the statement would follow once that
is corrected: then both speak of the same thing, and the difference is a contradiction.
"""

import json
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ayextractor.core.hashing import content_hash
from ayextractor.core.models.citations import ContradictionKind
from ayextractor.library.consolidation.candidate_pairs import (
    CandidatePairs,
    has_other_verb,
    share_subject,
)
from ayextractor.library.consolidation.sentences import LibrarySentence
from ayextractor.library.database import Database, column
from ayextractor.library.differences import Wording
from ayextractor.models.compute.devices import is_usable
from ayextractor.models.local.catalog import ENTAILMENT, GENERATORS, RERANKER
from ayextractor.models.local.encoders import PairClassifier
from ayextractor.models.local.generator import Generator
from ayextractor.nlp.measures import DATE, Measure

SECOND_OPINION = GENERATORS["small"]
FOLLOWS = (
    '{}\n\nBased on the paragraph above can we conclude that "{}"?\n\n'
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)
BOTH_HOLD = "Does this sentence make sense?\n\n{} Also, {}\n\nOPTIONS:\n- Yes\n- No"
MAX_TOKENS = 192
GPU_STATEMENTS = 64
SENTENCES_READ = 3
MIN_RELEVANCE = -3
"""Below this reranker score a sentence is on another matter, which the models take for a denial."""
RELEVANCE_SCALE = 4
POSSIBLE, LIKELY, SURE = 0.25, 0.5, 0.8
EXCLUSIVE = 0.7

Verdict = tuple[ContradictionKind, LibrarySentence]


class Odds(NamedTuple):
    contradicts: float
    entails: float


class Judge:
    """The models' outputs are kept by the hash of their input, and so with none of its words."""

    def __init__(
        self,
        models_dir: Path,
        device: str = "cpu",
        *,
        kept: Database | None = None,
        generator: str = SECOND_OPINION,
    ) -> None:
        self._models_dir, self._kept, self._device = models_dir, kept, device
        self._generator = generator
        self._reading = threading.Lock()
        self._scores: dict[str, str] = {}

    def keep_scores(self, db: Database) -> None:
        db.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", self._scores.items())

    def all_verdicts(self, pending: Sequence[CandidatePairs]) -> Iterator[list[Verdict]]:
        """For a GPU, many statements are judged at once, so that their pairs fill its batches."""
        at_once = GPU_STATEMENTS if is_usable(self._device) else 1
        with ThreadPoolExecutor(at_once) as threads:
            for top in range(0, len(pending), at_once):
                yield from threads.map(list, map(self.verdicts, pending[top : top + at_once]))

    def verdicts(self, found: CandidatePairs) -> Iterator[Verdict]:
        if found.cited and (verdict := self._against_cited(found)):
            yield verdict
        for peer in found.peers:
            if kind := self._against_peer(found.statement, peer):
                yield kind, peer

    def disagree(self, one: Wording, other: Wording) -> bool:
        """Of two sentences that are known to be on one matter, as the answers to a question are."""
        is_denied = bool(one.denials) != bool(other.denials)
        for mine, theirs in ((one, other), (other, one)):
            kind, odds = self._denial_by(theirs, theirs.text, mine, is_close=True)
            if odds >= LIKELY:
                return (
                    kind != "negation" or is_denied or self._are_exclusive(theirs.text, mine.text)
                )
        return False

    def _against_cited(self, found: CandidatePairs) -> Verdict | None:
        """The closest sentence that contradicts a statement, unless one bears it out better."""
        said = found.statement.wording
        relevance = {s: self._relevance(found.query, _premise(s, "")) for s in found.cited}
        ranked = sorted(relevance, key=lambda other: -relevance[other])
        closest = ranked[:SENTENCES_READ]
        rivals = [other for other in ranked if said.corrections(other.wording)][:SENTENCES_READ]
        for other in dict.fromkeys([*closest, *rivals]):
            if relevance[other] < MIN_RELEVANCE - RELEVANCE_SCALE:
                continue
            kind, odds = self._denial_by(
                other.wording,
                _premise(other, found.name),
                said,
                is_close=relevance[other] >= MIN_RELEVANCE,
            )
            if odds >= LIKELY:
                support = (
                    self._second(_premise(each, found.name), said.like(each.wording).text).entails
                    * min(math.exp((relevance[each] - relevance[other]) / RELEVANCE_SCALE), 2)
                    for each in closest
                    if each is not other and not said.rivals(each.wording)
                )
                return None if any(each >= odds for each in support) else (kind, other)
        return None

    def _denial_by(
        self, other: Wording, premise: str, said: Wording, *, is_close: bool
    ) -> tuple[ContradictionKind, float]:
        mine = said.like(other)
        for measure, corrected in mine.corrections(other):
            # A bare number may count anything, so its sentence must be close.
            if not (measure.dimension or is_close):
                continue
            after = self._second(premise, corrected)
            if after.entails >= POSSIBLE:
                before = self._second(premise, mine.text)
                is_cured = before.contradicts - after.contradicts >= SURE
                is_plain = measure.dimension and measure not in mine.changed_by(other)
                if is_cured or (after.entails >= LIKELY and (is_plain or before.entails < LIKELY)):
                    return _kind(measure), max(after.entails, before.contradicts)
        if not is_close or any(a.dimension == b.dimension for a, b in mine.rivals(other)):
            return "negation", 0
        either = ((other.text, mine.text), (mine.text, other.text))
        is_denied = bool(mine.denials) != bool(other.denials)
        if is_denied or any(self._first(*pair).contradicts >= SURE for pair in either):
            return "negation", self._second(premise, mine.text).contradicts
        return "negation", 0

    def _are_exclusive(self, one: str, other: str) -> bool:
        """Entailment models take an office in Leeds for a denial of one in Bristol."""
        odds = self._scored(self._generator, self._choose, BOTH_HOLD.format(one, other))
        return _softmax(odds[:2])[0] >= EXCLUSIVE

    def _against_peer(
        self, statement: LibrarySentence, other: LibrarySentence
    ) -> ContradictionKind | None:
        mine, theirs = statement.wording.like(other.wording), other.wording
        if mine.rivals(theirs):
            for measure, corrected in mine.corrections(theirs):
                # One document words different rules alike, so it needs a closer match.
                is_inside = statement.source is other.source
                is_doubtful = is_inside and not share_subject(statement, other)
                pairs = [(theirs.text, corrected), (corrected, theirs.text)][: 1 + is_doubtful]
                if all(self._both(*pair).entails >= SURE for pair in pairs):
                    return _kind(measure)
            return None
        if has_other_verb(statement, other):
            is_opposed = self._both(mine.text, theirs.text).contradicts >= SURE
        else:
            is_opposed = self._both(theirs.affirmed, mine.affirmed).entails >= SURE
        if is_opposed and self._both(theirs.text, mine.text).contradicts >= SURE:
            return "negation"
        return None

    def _both(self, premise: str, statement: str) -> Odds:
        """The lower of two models' odds. The slow one reads only what the quick one is sure of."""
        first = self._first(premise, statement)
        return (
            first if max(first) < SURE else Odds(*map(min, first, self._second(premise, statement)))
        )

    def _relevance(self, query: str, text: str) -> float:
        return self._scored(RERANKER, self._classify, query, text)[0]

    def _first(self, premise: str, statement: str) -> Odds:
        return Odds(*_softmax(self._scored(ENTAILMENT, self._classify, premise, statement))[:2])

    def _second(self, premise: str, statement: str) -> Odds:
        prompt = FOLLOWS.format(premise, statement)
        return Odds(*_softmax(self._scored(self._generator, self._choose, prompt))[:2])

    def _scored(self, model: str, run: Callable[..., Sequence[float]], *texts: str) -> list[float]:
        key = content_hash([model, *texts])[:20]
        with self._reading:
            kept = self._kept and column(self._kept, "SELECT data FROM scores WHERE key = ?", key)
        if not kept and key not in self._scores:
            self._scores[key] = json.dumps([round(float(s), 2) for s in run(model, *texts)])
        return list(json.loads(kept[0] if kept else self._scores[key]))

    def _classify(self, model: str, one: str, other: str) -> Sequence[float]:
        """The entailment model's labels are contradiction, entailment and neutral, in order."""
        classifier = PairClassifier.load(model, self._models_dir, self._device)
        return list(classifier.logits([(one, other)], MAX_TOKENS)[0])

    def _choose(self, model: str, prompt: str) -> Sequence[float]:
        generator = Generator.load(model, self._models_dir, self._device)
        return generator.first_word_logits(prompt, ("No", "Yes", "It"))


def _kind(measure: Measure) -> ContradictionKind:
    return "temporal" if measure.dimension == DATE else "value"


def _premise(sentence: LibrarySentence, name: str) -> str:
    """With the statement's own name for the document, which the sentence seldom repeats."""
    label = ". ".join(filter(None, (name, sentence.heading)))
    return f"{label}: {sentence.text}" if label else sentence.text


def _softmax(logits: Sequence[float]) -> list[float]:
    raised = np.exp(np.subtract(logits, max(logits)))
    return list(map(float, raised / raised.sum()))
