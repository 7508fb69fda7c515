"""A question as tagged words, in which each name is one word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.nlp.lexicon import words
from ayextractor.nlp.parse import ParsedText
from ayextractor.research.words import SMALL_WORDS, is_demonym, plain_words

STAND_IN = "Smith"
"""A title such as "Do Not Disturb" would mislead the parser, so it sees this instead."""

WH_WORDS = words("who whom whose what which when where why how")
AUXILIARIES = words("is are was were do does did has have had can could will would should must may")
REQUESTS = words(
    """compare contrast describe explain give list name show summarise summarize tell outline
    define find according besides among since until"""
)
INSIDE_NAMES = words(
    "of the de du des da di del della la le van von der den al el bin ibn ab ap y &"
)
_OFFICE = re.compile(r"C[A-Z]O")
_TOKEN = re.compile(r"[\"“«][^\"“”«»]{2,120}[\"”»]|\([^()]{1,80}\)\S*|\S+")
_TRAILER = re.compile(r"(?:['’]s|(?<=s)['’])?[?,;:]*$")
_NEXT_QUESTION = re.compile(
    rf"(?<=\?)\s+(?=(?:{'|'.join(sorted(WH_WORDS | AUXILIARIES))})\b)", re.IGNORECASE
)
_AND_QUESTION = re.compile(rf",? and (?=(?:{'|'.join(sorted(WH_WORDS))})\b)")
_SHORTEST_QUESTION_WORDS = 3


@dataclass(frozen=True)
class Word:
    text: str
    lemma: str = ""
    pos: str = "PROPN"
    tag: str = "NNP"
    space: str = " "
    is_name: bool = False

    @property
    def lower(self) -> str:
        return "" if self.is_name else self.text.lower().replace("’", "'")

    @property
    def is_noun(self) -> bool:
        return self.pos in ("NOUN", "PROPN") and not self.is_name


Words = Sequence[Word]


def spoken(phrase: Words) -> str:
    return "".join(word.text + word.space for word in phrase).strip()


def separate_questions(text: str) -> list[str]:
    found = []
    for question in _NEXT_QUESTION.split(" ".join(text.split())):
        parts = _AND_QUESTION.split(question)
        is_several = all(len(part.split()) >= _SHORTEST_QUESTION_WORDS for part in parts)
        if is_several and parts[1:] and parts[0].split()[0].lower() in WH_WORDS | AUXILIARIES:
            found += [f"{part[0].upper()}{part[1:].rstrip('?')}?" for part in parts]
        else:
            found.append(question)
    return found


@dataclass(frozen=True)
class Masked:
    text: str
    names: dict[int, str]
    """By the offsets of their stand-ins."""

    @classmethod
    def of(cls, question: str) -> "Masked":
        text, done, names = "", 0, {}
        for start, end in _name_spans(question):
            text += question[done:start]
            names[len(text)] = question[start:end].strip('"“”«» ')
            text, done = text + STAND_IN, end
        return cls(text + question[done:], names)

    def words(self, parsed: ParsedText) -> list[Word]:
        found = []
        labels = parsed.labels.split()
        for at, size, lemma, label in zip(
            parsed.starts, parsed.lengths, parsed.lemmas, labels, strict=True
        ):
            text, space = self.text[at : at + size], " " * self.text.startswith(" ", at + size)
            pos, tag, *_ = label.split("|")
            found.append(
                Word(self.names[at], space=space, is_name=True)
                if at in self.names
                else Word(text, lemma or text.lower(), pos, tag, space)
            )
        return _with_main_verb(found)


def _with_main_verb(found: list[Word]) -> list[Word]:
    """After "did" there is a verb, though "work" or "study" at the end looks like a noun."""
    after = [at for at, word in enumerate(found) if word.lower in ("do", "does", "did")]
    if after and not any(w.pos == "VERB" or w.lemma == "have" for w in found[after[0] + 1 :]):
        for at in [at for at, word in enumerate(found) if word.is_noun and at > after[0]][-1:]:
            word = found[at]
            found[at] = Word(word.text, word.lower, "VERB", "VB", word.space)
    return found


def _name_spans(question: str) -> list[tuple[int, int]]:
    tokens = list(_TOKEN.finditer(question))
    if question.isupper() or (question.istitle() and len(tokens) > _SHORTEST_QUESTION_WORDS):
        return []
    spans, at = [], 0
    while at < len(tokens):
        first, last = tokens[at], at
        if first[0][0] in '"“«' and first[0][-1] in '"”»':
            spans.append(first.span())
        elif _opens_name([token[0] for token in tokens[at : at + 2]], is_first=not at):
            last = _last_of_name(tokens, at)
            ending = tokens[last][0]
            if last == len(tokens) - 1 and ending.count(".") == 1:
                ending = ending.removesuffix(".")
            spans.append((first.start(), tokens[last].start() + len(_TRAILER.sub("", ending))))
        at = last + 1
    return spans


def _is_capitalised(token: str) -> bool:
    return any(map(str.isupper, re.split("[-'’]", token)[0])) or token[:3] in ("al-", "el-")


def _opens_name(pair: Sequence[str], *, is_first: bool) -> bool:
    token, following = [*pair, ""][:2]
    if token[0].isdigit():
        return _is_capitalised(following) and not is_demonym(following)
    if token[0] == "(" or not _is_capitalised(token) or token == "I" or _OFFICE.fullmatch(token):
        return False
    if is_first and (SMALL_WORDS | REQUESTS).issuperset(plain_words(token)[:1]):
        return False
    is_adjective = following.islower() and not SMALL_WORDS.issuperset(plain_words(following))
    return not (is_adjective and is_demonym(token) and following != "born")


def _last_of_name(tokens: Sequence[re.Match[str]], first: int) -> int:
    last = first
    for at in range(first + 1, len(tokens)):
        token = tokens[at][0]
        goes_on = _is_capitalised(token) or token[0] == "(" or token[0].isdigit()
        if goes_on and token[0] not in '"“«':
            last = at
        elif token not in INSIDE_NAMES or tokens[at - 1][0].endswith((",", "'s", "’s")):
            break
    return last
