"""spaCy's models: finding them, and turning texts into plain parses."""

import re
import threading
from collections.abc import Sequence
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.downloads.conda import fetch_data
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.parse import ParsedText

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

MODELS = {"en": "en_core_web_sm", "fr": "fr_core_news_md"}
MODEL_VERSION = "3.8.0"
LANGUAGES = tuple(MODELS)

BATCH_TEXTS = 32
MAX_SENTENCE_TOKENS = 400
"""A longer sentence is cut, which bounds the work of every rule."""
SHORTEST_CLAUSE = 4
UNPUNCTUATED_TOKENS = 120
"""Past this many tokens without a full stop, the model may end a sentence anywhere."""

_PLAIN_MARKS = str.maketrans("“”„‘’`", "\"\"\"'''")
# Emphasis marks and numeric citations are no part of the grammar.
_MARKUP = re.compile(
    r"[☐☒☑]|(?<![^\W_])[_*]{1,3}(?=\S)|(?<=\S)[_*]{1,3}(?![^\W_])"
    r"|\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,20}\]"
)
# These mislead the model: a bracketed acronym, the stop of "No. 155", a citation by author and
# year, a news story's dateline, the dash in "Cache - keeps pages", and the number of an item.
# So do a bracket that defines a term, gives statistics or interrupts its clause, and the formula
# in capitals that opens a recital or a resolution: "IT IS ORDERED that".
_ASIDE = re.compile(
    r"(?<=\w )\([A-Z][a-z]?[A-Z]{1,7}s?\)|(?<=\bNo)\.(?= \d)"
    r"|\((?:[A-Z][^()\d;]{1,60}, \d{4}[a-z]?(?:;\s|(?=\)))){1,8}\)"
    r"|^[A-Z][A-Z ]{2,24}[A-Z](?:, [A-Z][a-z.]{2,9} \d\d?(?:, \d{4})?| \(\w{2,12}\)){1,2} [-–—]+ "
    r"|(?<= )\((?:[a-z]|[ivx]{2,4}|\d)\)(?= )"
    r"|(?<= )\((?=[^()]{0,200}[=<>\"]"
    r"|(?:the|this|these|your|and|or|but|if|as|see|e\.g|i\.e|Fig\w*|Table)\b)"
    r"(?:[^()]|\([^()]{1,20}\)){1,200}\)"
    r"|(?<=\w )[-–](?= [a-z]{2,}[^\Wsiu]s )"
    r"|^(?:\(?[A-Za-z\d]{1,4}\)|[a-z]\.|[ivx]{2,4}\.|\d{1,3}\.) "
    r"|^\d{1,3}\.(?:\d{1,3}\.?){1,4} (?=[A-Z](?:[a-z]| ))"
    r"|(?:^|\b(?=BE IT ))[A-Z][A-Z ,]{6,60}:? that |\b(?:WHEREAS|(?:NOW,? )?THEREFORE),? "
)
# The tokenizer takes the full stop after a unit such as "kW" or "m" for that of an initial.
_FINAL_UNIT = r"(?<=\d\s)(?:[a-zµ]{1,2}[A-Z]|[ghlms])(?=\.\s{1,3}[A-Z])"
_WORD = rf"{_FINAL_UNIT}|--+|—|(?:[^\s—-]|-(?!-))+"
# Cut at its hyphen, "co-founded" is read as a noun and two verbs.
_PREFIXED = re.compile(r"(?:co|ex|re|non|multi|semi)-[a-z]+$", re.IGNORECASE)
_STOPS = (".", "!", "?", "…")
_JOINERS = ("and", "or", "et", "ou")
_CLOSERS = frozenset("\"')]»")

_loading = threading.Lock()
_parsers: dict[tuple[str, Path], "Parser"] = {}


class Parser:
    """One language's model. Calls from several threads take turns."""

    def __init__(self, model: "Language", language: str) -> None:
        from threadpoolctl import ThreadpoolController

        self._threads = ThreadpoolController()
        self._model = model
        self._lexicon = LEXICONS[language]
        self._busy = threading.Lock()
        # Nor is the letter in "Building A." an initial.
        nouns = "|".join(rf"(?<=\b(?i:{noun}) )" for noun in sorted(self._lexicon.labelled_nouns))
        self._word = re.compile(rf"(?=[A-Z]\.(?:\s|$))(?:{nouns}|(?=..$))[A-Z]|{_WORD}")

    def parse(self, texts: list[str]) -> list[ParsedText]:
        cleaned = [self._clean(text) for text in texts]
        # The matrices are small, so NumPy's threads would only spin on the embedder's cores.
        with self._busy, self._threads.limit(limits=1, user_api="blas"):
            docs = (self._tokenize(text) for text, _ in cleaned)
            parsed = self._model.pipe(docs, batch_size=BATCH_TEXTS)
            return [self._columns(doc, at) for doc, (_, at) in zip(parsed, cleaned, strict=True)]

    def _clean(self, text: str) -> tuple[str, Sequence[int]]:
        """The text without markup and asides, and the original offset of each character."""
        text = text.translate(_PLAIN_MARKS)
        for skipped in (_MARKUP, _ASIDE):
            text = skipped.sub(lambda mark: " " * len(mark[0]), text)
        words = list(self._word.finditer(text))
        squeezed = " ".join(word[0] for word in words)
        if squeezed == text:
            return squeezed, range(len(text))
        return squeezed, [at for word in words for at in range(word.start(), word.end() + 1)]

    def _tokenize(self, text: str) -> "Doc":
        import numpy

        doc = self._model.make_doc(text)
        if len(doc):
            hints = _sentence_hints(doc, self._lexicon)
            starts = numpy.array(hints, dtype="int64").astype("uint64")
            doc.from_array(["SENT_START"], starts.reshape(-1, 1))  # type: ignore[arg-type]
        return doc

    def _columns(self, doc: "Doc", origins: Sequence[int]) -> ParsedText:
        tokens = list(doc)
        return ParsedText(
            starts=[origins[token.idx] for token in tokens],
            lengths=[len(token) for token in tokens],
            heads=[token.head.i - token.i for token in tokens],
            lemmas=[self._lemma(token) for token in tokens],
            labels=" ".join(self._label(token) for token in tokens),
            sentence_starts=[sentence.start for sentence in doc.sents] if tokens else [],
            entities=[(entity.start, entity.end, entity.label_) for entity in doc.ents],
        )

    def _lemma(self, token: "Token") -> str:
        lemma = token.lemma_.lower()
        if token.pos_ == "VERB" and _PREFIXED.match(token.text):
            # The lemmatizer's dictionary has "founded" but not "co-founded".
            prefix, _, stem = token.lower_.partition("-")
            bare = self._model.make_doc(stem)
            bare[0].pos, bare[0].tag, bare[0].morph = token.pos, token.tag, token.morph
            lemma = f"{prefix}-{self._model.get_pipe('lemmatizer')(bare)[0].lemma_}"
        return "" if lemma == token.lower_ else lemma

    def _label(self, token: "Token") -> str:
        features = str(token.morph)
        tag = _penn_tag(token.pos_, features) if self._lexicon.uses_ud else token.tag_
        gender = "m" if "=Masc" in features else "f" if "=Fem" in features else ""
        number = "p" if "Number=Plur" in features else ""
        return f"{token.pos_}|{tag}|{token.dep_}|{gender}{number}"


def model_id(language: str) -> str:
    """The name and version of a language's model."""
    name = MODELS[language]
    try:
        return f"{name}-{metadata.version(name)}"
    except metadata.PackageNotFoundError:
        return f"{name}-{MODEL_VERSION}"


def load_parser(language: str, models_dir: Path) -> Parser:
    """Load a language's model once for each process, fetching it on first need. This blocks."""
    if language not in MODELS:
        raise ModelUnavailable(
            f"there is no parser for the language '{language}'",
            fix=f"the languages that have one are {', '.join(LANGUAGES)}",
        )
    with _loading:
        if (language, models_dir) not in _parsers:
            _parsers[language, models_dir] = _load(language, models_dir)
        return _parsers[language, models_dir]


def _load(language: str, models_dir: Path) -> Parser:
    source = locate_model(language, models_dir)
    import spacy

    from ayextractor.nlp.spacy_tuning import speed_up

    try:
        model = spacy.load(source, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise ModelUnavailable(
            f"the language model at {source} cannot be loaded ({error})",
            fix="delete its folder, and it will be fetched again",
        ) from error
    tokenizer: Any = model.tokenizer
    tokenizer.token_match = tokenizer.token_match or _PREFIXED.match
    for abbreviation in sorted(LEXICONS[language].abbreviations):
        tokenizer.add_special_case(abbreviation, [{"ORTH": abbreviation}])
    speed_up(model)
    return Parser(model, language)


def locate_model(language: str, models_dir: Path) -> str | Path:
    """A model's installed package, or else its folder, which is fetched on first need."""
    name = MODELS[language]
    if find_spec(name):
        return name
    if own := _model_folder(models_dir / name):
        return own
    folder = models_dir / f"{name}-{MODEL_VERSION}"
    fetch_data(f"spacy-model-{name}={MODEL_VERSION}", folder, what=f"the language model {name}")
    return _model_folder(folder) or folder


def _model_folder(folder: Path) -> Path | None:
    """Packages keep the model a few levels down."""
    found = sorted(folder.glob("**/config.cfg"))
    return found[0].parent if found else None


def _sentence_hints(doc: "Doc", lexicon: Lexicon) -> list[int]:
    """For each token: 1 if it starts a sentence, -1 if it cannot, 0 if the model decides."""
    hints: list[int] = []
    stop = previous = ""
    since_stop = 0
    spaced = False
    for token in doc:
        word = token.text
        closes = word in _CLOSERS and (not spaced or word != '"')
        if not hints or since_stop >= MAX_SENTENCE_TOKENS:
            hints.append(1)
        elif stop and not closes and spaced and not (word[0].islower() and stop != "."):
            hints.append(1 if stop in _STOPS and token.is_title and since_stop > 3 else 0)
        elif previous == ";" and since_stop > SHORTEST_CLAUSE and _opens_clause(token, lexicon):
            hints.append(1)
        else:
            hints.append(0 if since_stop > UNPUNCTUATED_TOKENS else -1)
        since_stop = 1 if hints[-1] == 1 else since_stop + 1
        if not closes:
            is_title = word.istitle() and word[:-1].lower() in lexicon.titles
            stop = word if word.endswith(_STOPS) and not is_title else ""
        spaced, previous = bool(token.whitespace_), word
    return hints


def _opens_clause(token: "Token", lexicon: Lexicon) -> bool:
    """After a semicolon, a clause is read better on its own, and the next item of a list is not."""
    if token.lower_ in _JOINERS and token.i + 1 < len(token.doc):
        token = token.nbor()
    return token.lower_ in lexicon.clause_openers


_VERB_TAGS = (
    ("VerbForm=Inf", "VB"),
    ("Tense=Pres|VerbForm=Part", "VBG"),
    ("VerbForm=Part", "VBN"),
    ("Mood=Imp", "VBI"),
    ("Mood=Cnd", "VBC"),
    ("Tense=Fut", "VBF"),
)


def _penn_tag(pos: str, features: str) -> str:
    """The nearest Penn tag, with VBI, VBC and VBF for the imperative, conditional and future."""
    if pos in ("VERB", "AUX"):
        return next((tag for feature, tag in _VERB_TAGS if feature in features), "VBZ")
    if "Poss=Yes" in features:
        return "PRP$"
    return "WP" if "PronType=Rel" in features else pos
