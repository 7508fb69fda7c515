"""The sentences that a reader of a contract, of minutes or of a proposal looks for first.

The kinds and their aspects are examples in `aspects.toml`, matched by the run's embedder. Every
choice is of the nearest example, so no threshold ties it to one embedding model.
"""

import tomllib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.models.embeddings.base import Vectors
from ayextractor.nlp.measures import DATE, measures_in
from ayextractor.nlp.parse import Sentence
from ayextractor.nlp.syntax import SUBJECTS
from ayextractor.nlp.words import content_terms
from ayextractor.pipeline.model_effects import Embed, compare_meanings
from ayextractor.pipeline.outputs import Note
from ayextractor.pipeline.tasks.text import Embedded

OPENING_PASSAGES = 2
CANDIDATES_PER_ASPECT = 30
"""Only so many sentences are embedded, which keeps an analysis quick."""
EARLY_SENTENCES, CLOSE_RIVALS = 30, 3
FEWEST_WORDS, FULL_SENTENCE_WORDS = 3, 8
TITLE_LEAD, UNLISTED_LEAD = 0.75, 0.15
"""Head starts, as shares of the spread of the kinds' scores. A doubtful document is unlisted."""


class Aspect(BaseModel):
    cues: str
    examples: list[str]
    in_main_clause: bool = False
    """Whether a cue counts only as the subject or as what was done, and not as a plan."""
    is_label: bool = False
    with_figure: bool = False
    earliest: bool = False
    """Whether the first of the few best sentences is taken, as documents open with this."""
    quoted: int = 1

    def admits(self, sentence: Sentence) -> bool:
        words = _main_words(sentence) if self.in_main_clause else sentence.text
        if content_terms(self.cues).isdisjoint(content_terms(words)):
            return False
        is_special_case = sentence.tokens[0].lower == "if"
        if is_special_case or not (self.is_label or len(sentence.text.split()) >= FEWEST_WORDS):
            return False
        return not self.with_figure or any(m.dimension != DATE for m in measures_in(sentence.text))


class Kind(BaseModel):
    examples: list[str]
    titled: str = ""
    aspects: dict[str, Aspect] = {}
    other: list[str] = []
    fewest_aspects: int = 1
    """With fewer, the document is summarized like any other."""


@cache
def _kinds() -> list[Kind]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Kind(**kind) for kind in listed.values()]


async def aspect_notes(data: Embedded, notes: Sequence[Note], ctx: Context) -> list[Note]:
    """Choose the sentences for each aspect in turn, each with the aspect's name."""
    passages = data.vectors.matrix
    if data.document.language != "en" or not len(passages) or not data.parse.spans:
        return []
    kind = await _kind_of(data.document.title, passages, ctx)
    if not kind.aspects:
        return []
    groups = [*(each.examples for each in kind.aspects.values()), kind.other]
    starts = [passage.start for passage in data.passages]
    homes = [bisect_right(starts, note.position) - 1 for note in notes]
    near, sentences = (await _nearest(passages, groups, ctx))[homes], data.sentences()
    found: list[Note] = []
    for column, (name, aspect) in enumerate(kind.aspects.items()):
        likely = np.argsort(-near[:, column], kind="stable").tolist()
        if aspect.earliest:
            likely = list(range(min(len(notes), max(EARLY_SENTENCES, len(notes) // 4))))
        taken = {note.position for note in found}
        admitted = (
            at for at in likely if notes[at].position not in taken and aspect.admits(sentences[at])
        )
        places = sorted(islice(admitted, CANDIDATES_PER_ASPECT))
        if not places:
            continue
        scores = await _nearest([sentences[at].text for at in places], groups, ctx)
        fitting = np.flatnonzero(scores[:, column] > scores[:, -1])
        merits = (scores + near[places])[fitting, column]
        best = [places[row] for row in fitting[np.argsort(-merits, kind="stable")]]
        chosen = set((sorted(best[:CLOSE_RIVALS]) if aspect.earliest else best)[: aspect.quoted])
        if aspect.in_main_clause:  # "The motion passed" says nothing without the motion.
            chosen |= {at - 1 for at in chosen if at and _is_terse(sentences[at])}
        found += [notes[at].model_copy(update={"aspect": name}) for at in sorted(chosen)]
    if len({note.aspect for note in found}) < kind.fewest_aspects:
        return []
    # Without its first aspect, a document's opening sentence says best what it is.
    opening = (n for n, s in zip(notes, sentences, strict=True) if _is_full(s))
    lead = [] if found[0].aspect == next(iter(kind.aspects)) else list(islice(opening, 1))
    return [*(n for n in lead if all(n.position != each.position for each in found)), *found]


def _main_words(sentence: Sentence) -> str:
    """The subject and the verbs that state something, unless "will" or "to" makes them a plan."""
    verbs = (t for t in sentence.tokens if t.pos == "VERB" and t.dep in ("ROOT", "conj", "ccomp"))
    stated = (v for v in verbs if all(aux.tag not in ("MD", "TO") for aux in v.children_as("aux")))
    subjects = (token for token in sentence.tokens if token.dep in SUBJECTS and token.head.is_root)
    return " ".join(word.lemma for word in (*subjects, *stated) if word.tag not in ("VB", "VBG"))


def _is_terse(sentence: Sentence) -> bool:
    return not _is_full(sentence) and all(token.pos != "PROPN" for token in sentence.tokens)


def _is_full(sentence: Sentence) -> bool:
    return len(sentence.text.split()) >= FULL_SENTENCE_WORDS and sentence.text.endswith(".")


async def _kind_of(title: str, passages: Vectors, ctx: Context) -> Kind:
    """The kind of document, judged equally by its title, its opening and its whole text."""
    groups = [kind.examples for kind in _kinds()]
    near = await _nearest(passages, groups, ctx)
    fits = near[:OPENING_PASSAGES].max(axis=0) + near.mean(axis=0)
    if title:
        fits += (await _nearest([title], groups, ctx))[0]
    leads = [TITLE_LEAD * bool(content_terms(k.titled) & content_terms(title)) for k in _kinds()]
    leads[-1] = UNLISTED_LEAD
    return _kinds()[int((fits + np.ptp(fits) * np.array(leads)).argmax())]


async def _nearest(items: Vectors | list[str], groups: list[list[str]], ctx: Context) -> Vectors:
    """For each vector or text, and each group, the cosine with the group's nearest example."""

    async def cosines(embed: Embed) -> object:
        vectors = await embed(items) if isinstance(items, list) else items
        every = vectors.astype(np.float64) @ (await embed(list(chain(*groups)))).T
        firsts = np.cumsum([0, *map(len, groups[:-1])])
        return np.maximum.reduceat(every, firsts, axis=1).round(4).tolist()

    request = {"of": items if isinstance(items, list) else items.tobytes(), "groups": groups}
    return np.array(await compare_meanings(ctx, request, cosines))
