"""Candidate rewrites of an English follow-up, from its parse and the earlier turns.

Grammar finds the gap, which is a pronoun, a missing verb or a missing topic, and the phrases that
fit it. The models in `rewriting` choose among them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ayextractor.nlp.phrases import is_time
from ayextractor.nlp.pronouns import is_impersonal
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token
from ayextractor.nlp.words import STOP_WORDS, content_terms

HEADS = (*SUBJECTS, "dobj", "pobj", "attr", "appos", "poss", "dative", "npadvmod")
CLASSIFIERS = ("compound", "nmod", "nummod")
CLAUSES = ("advcl", "ccomp", "conj")
LONGEST_PHRASE = 6
"""In words. A longer answer is no antecedent, and a longer question no ellipsis."""


@dataclass(frozen=True)
class Exchange:
    question: Sentence
    answer: Sentence | None
    """None unless it is a short phrase."""


@dataclass(frozen=True)
class Rewrite:
    text: str
    salience: float = 0
    """A score from the agreement, the grammatical role and the recency of its antecedent."""
    swap: tuple[str, str] | None = None
    """The replaced words and their replacement, which should be similar in meaning."""
    is_optional: bool = False
    """Whether the question may as well be whole without it."""


@dataclass(frozen=True)
class _Referent:
    text: str
    head: Token
    salience: float


def candidate_rewrites(
    asked: Sentence, earlier: Sequence[Exchange], is_person: Callable[[str, Token], float]
) -> Iterator[Rewrite]:
    """None if the question stands alone. `earlier` has the latest turn last."""
    if anaphor := next((word for word in asked.tokens if _is_anaphor(word, asked)), None):
        words = _phrase(anaphor.head) if anaphor.dep == "det" else [anaphor]
        kind = asked.lexicon.pronouns.get(anaphor.lower, "")
        ending = asked.lexicon.possessive if anaphor.dep == "poss" else ""
        for each in _referents(earlier):
            person, plural = is_person(each.text, each.head), each.head.is_plural
            if each.head.child("conj"):
                person, plural = 0, True
            fit = {
                "m": 2 * person,
                "f": 2 * person,
                "n": 1 - plural - person,
                "p": 1.5 * plural - person,
            }
            swap = (words[-1].text, each.text) if words[1:] else None
            text = _replaced(asked, words, each.text + ending.rstrip("s" * plural))
            yield Rewrite(text, each.salience + 3 * fit.get(kind, 0), swap)
    elif not any(map(_has_arguments, asked.tokens)):
        yield from _completions(asked, earlier[-1])
    elif not any(map(_is_name, asked.tokens)):
        # "Who is the founder?" may lack the thing that is talked about.
        for words in map(_phrase, asked.tokens):
            if (
                words[1:]
                and words[0].lower in asked.lexicon.definite
                and not words[-1].child("prep")
            ):
                for each in _referents(earlier[-1:]):
                    is_asked_about = each.head in earlier[-1].question.tokens
                    if is_asked_about and not content_terms(each.text) & content_terms(asked.text):
                        text = _replaced(asked, words, f"{_text(asked, words)} of {each.text}")
                        yield Rewrite(text, each.salience, is_optional=True)
                return


def _is_wh(word: Token) -> bool:
    return word.tag.startswith("W") and word.head.dep != "relcl"


def _is_name(word: Token) -> bool:
    is_capital = word.index > 0 and len(word.text) > 1 and word.text != word.lower
    return word.pos == "PROPN" or is_capital


def _is_head(word: Token) -> bool:
    is_noun = word.pos in NOUNS and word.dep not in (*CLASSIFIERS, "amod") and not word.is_root
    return is_noun or (word.dep in HEADS and word.pos != "PRON")


def _has_digit(words: Sequence[Token]) -> bool:
    return any(letter.isdigit() for word in words for letter in word.text)


def _has_arguments(word: Token) -> bool:
    is_verb = word.pos in VERBS and word.tag != "MD"
    return is_verb and any(child.dep not in ("cc", "punct") for child in word.children)


def _is_thing(answer: Sentence) -> bool:
    return not any(_has_arguments(word) or word.pos == "INTJ" for word in answer.tokens)


def _phrase(head: Token) -> list[Token]:
    """A noun with the words that classify it, and without its clauses and its question word."""
    parts = (child.subtree() for child in head.children_as(*CLASSIFIERS, "det", "amod", "poss"))
    words = [word for part in parts if not any(map(_is_wh, part)) for word in part]
    return sorted([head, *words], key=lambda word: word.start)


def _is_asked_for(head: Token) -> bool:
    parts = (child.subtree() for child in head.children_as("det", "amod"))
    return any(_is_wh(word) for part in parts for word in part)


def _text(sentence: Sentence, words: Sequence[Token]) -> str:
    return sentence.between(words[0].start, words[-1].end)


def _replaced(sentence: Sentence, words: Sequence[Token], new: str) -> str:
    before = sentence.between(sentence.start, words[0].start)
    return before + new + sentence.between(words[-1].end, sentence.end)


def _referents(earlier: Sequence[Exchange]) -> Iterator[_Referent]:
    """Possible antecedents. Subjects, names, answers and later turns are the most salient."""
    seen = {frozenset[str]()}
    for age, turn in enumerate(reversed(earlier)):
        question, found = turn.question, []
        if (answer := turn.answer) and _is_thing(answer):
            head = next(word for word in answer.tokens if word.is_root)
            is_date = is_time(head) and head.entity != "PERSON"
            if head.pos != "NUM" and not is_date and not answer.text[0].isdigit():
                rank = 0.5 + (head.pos in NOUNS) + any(map(_is_name, answer.tokens))
                found.append((answer.text, head, rank))
        for head in question.tokens:
            # After "which ship?" the antecedent is the answer, but not after "how many ships?".
            is_answered = _is_asked_for(head) and turn.answer and not head.is_plural
            if _is_head(head) and head.pos != "NUM" and not is_answered:
                words = _phrase(head)
                is_named = any(map(_is_name, words)) and not head.child("poss")
                is_vague = words[0].lower in question.lexicon.articles - question.lexicon.definite
                rank = 2 * is_named + (head.dep in SUBJECTS) - 2 * is_vague
                text = "the " * _is_asked_for(head) + _text(question, words)
                found.append((text, head, rank + (_is_asked_for(head) and head.is_plural)))
        for text, head, rank in found:
            if (terms := content_terms(text)) not in seen:
                seen.add(terms)
                yield _Referent(text, head, rank - 3 * age)


def _is_anaphor(word: Token, asked: Sentence) -> bool:
    """Whether it is a pronoun or a demonstrative that nothing in its own question accounts for."""
    lexicon = asked.lexicon
    if word.lower in lexicon.demonstratives:
        return word.tag == "DT" and word.head.lemma not in lexicon.time_nouns
    if word.text.isupper() or word.lower not in lexicon.pronouns or is_impersonal(word):
        return False
    if [each.tag for each in asked.tokens[word.index + 1 :][:2]] == ["JJ", "TO"]:
        return False
    return not any(
        (word.dep == "poss" and noun.dep in SUBJECTS) or _clause(noun) is not _clause(word)
        for noun in asked.tokens[: word.index]
        if noun.pos in NOUNS and noun.dep in HEADS
    )


def _clause(word: Token) -> Token:
    while not (word.is_root or (word.pos in VERBS and word.dep in CLAUSES)):
        word = word.head
    return word


def _completions(asked: Sentence, before: Exchange) -> Iterator[Rewrite]:
    """The last question again, with a fragment in the place of one of its phrases."""
    last, first = before.question, asked.tokens[0]
    words = [word for word in asked.tokens[first.dep == "cc" :] if word.text not in "?.!,"]
    if not 0 < len(words) <= LONGEST_PHRASE:
        return
    preposition = next((word for word in words[:-1] if word.pos == "ADP"), None)
    core = words[words.index(preposition) + 1 :] if preposition else words
    if any(map(_is_wh, core)):
        if len(content_terms(_text(asked, words))) <= 1:
            yield Rewrite(_sluiced(asked, words, before))
        return
    if words == asked.tokens and not (_is_wh(first) or preposition is first):
        return  # bare words are a search
    own = [word for word in core if word.lower not in (*STOP_WORDS, "one", "'s")]
    if not own:
        return
    new, is_name = _text(asked, own), any(map(_is_name, own))
    for head in last.tokens:
        owner = [word for child in head.children_as("poss") for word in child.subtree()]
        whole = [word for word in _phrase(head) if word.dep != "det" and word not in owner]
        is_slot = _is_head(head) or head.dep in ("acomp", "oprd")
        # A part of a phrase can be replaced, unless it is a part of a name.
        is_part = head.dep in CLASSIFIERS and not _is_name(head.head)
        for slot in [whole, [head]] if is_part else [whole] * is_slot:
            if head.lower not in STOP_WORDS:
                alike = any(map(_is_name, slot)) == is_name
                # A name takes no article from a common noun: not "the Mozilla" for "the terms".
                misfits = not _is_name(head) and (head.child("det") if is_name else is_part)
                salience = alike - 2 * bool(misfits) - 4 * (_has_digit(own) > _has_digit(slot))
                yield Rewrite(_replaced(last, slot, new), salience, (_text(last, slot), new))
    if preposition is words[0]:
        yield Rewrite(f"{last.text.rstrip('?. ')} {_text(asked, words)}?")


def _sluiced(asked: Sentence, words: list[Token], before: Exchange) -> str:
    """After "Who built it?" and its answer, "when?" is "when did Norvane build it?"."""
    last = before.question
    answer = before.answer.text if before.answer and _is_thing(before.answer) else ""
    verb = next(word for word in last.tokens if word.is_root)
    first = next((word for word in last.tokens if word.pos in VERBS), verb)
    subject, target = verb.child(*SUBJECTS), verb.child("dobj")
    asked_subject = subject and subject.index < first.index and first.lemma != last.lexicon.do
    if asked_subject and not answer:
        return f"{last.text.rstrip('?. ')}, and {_text(asked, words)}?"
    tail = words.pop() if words[1:] and words[-1].pos in ("ADP", "PART") else None
    text = _replaced(last, [verb], f"not {verb.text}") if tail and tail.pos == "PART" else last.text
    rest = text[first.end - last.start :].strip("?. ")
    if asked_subject:
        helper = first.text if first.pos == "AUX" else "did" if first.tag == "VBD" else "does"
        parts = [helper, answer, "" if first.pos == "AUX" else first.lemma, rest]
    else:
        parts = [first.lower, rest, answer if target and target.index < first.index else ""]
    parts.append(tail.text if tail and tail.pos == "ADP" else "")
    return " ".join(filter(None, [_text(asked, words), *parts])) + "?"
