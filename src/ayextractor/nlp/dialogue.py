"""Who speaks to whom, where a line of dialogue names both: `"Come in, Ada," said Holt`."""

from collections.abc import Iterator

from ayextractor.core.models import Mention
from ayextractor.nlp.entities import Entities
from ayextractor.nlp.phrases import Phrase, noun_phrase
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import speaker_after
from ayextractor.nlp.syntax import Sentence, Token

_BEFORE_A_CALL = frozenset(',!"“«‘—') | {"", "--"}
_OATHS = ("God", "Heaven", "Lord", "Ciel", "Dieu", "Seigneur")
_AFTER_A_CALL = frozenset(",!?.")


def dialogue_statements(
    sentence: Sentence, entities: Entities, quoted: set[Token]
) -> Iterator[Statement]:
    lexicon = sentence.lexicon
    tags = [
        (verb, speaker)
        for verb in sentence.tokens
        if verb.lemma in lexicon.speech_verbs and (speaker := speaker_after(verb, sentence))
    ]
    if len(tags) != 1 or tags[0][0].lemma in lexicon.thinking_verbs:
        return
    verb, speaker = tags[0]
    form, words = lexicon.speak_to
    for token in sentence.tokens:
        name = entities.names.at(token)
        if name and name.start == token.start and (token in quoted or token.index < verb.index):
            called = _tokens_of(name, sentence)
            if speaker not in called and _is_called(name, called, sentence):
                own = entities.names.at(speaker)
                tokens = _tokens_of(own, sentence) if own else noun_phrase(speaker, sentence).tokens
                subject = Phrase(speaker, tokens)
                yield Statement(verb, "address", subject, [], Phrase(token, called), form, words)


def _tokens_of(name: Mention, sentence: Sentence) -> list[Token]:
    return [word for word in sentence.tokens if name.start <= word.start < name.end]


def _is_called(name: Mention, tokens: list[Token], sentence: Sentence) -> bool:
    """Whether a name stands apart, and neither explains a noun nor is one of a list."""
    lexicon, before = sentence.lexicon, tokens[0].index - 1
    after = sentence.word_at(tokens[-1].index + 1)
    is_in_full = len(tokens) > 1 and tokens[0].lower.rstrip(".") not in lexicon.titles
    if (
        name.entity_type == "location"
        or name.name in _OATHS
        or is_in_full
        or after not in _AFTER_A_CALL
    ):
        return False
    if tokens[-1].dep == "nsubj" and tokens[-1].head.tag == "VBZ" and not lexicon.head_first:
        # "Ada, there, is a careful pilot."
        return False
    while sentence.word_at(before) in lexicon.endearments | lexicon.vocatives:
        before -= 1
    if sentence.word_at(before) not in _BEFORE_A_CALL:
        return False
    if sentence.word_at(before) != "," or not before:
        # A name that is only cried out may be anyone's.
        return after == ","
    previous = sentence.tokens[before - 1]
    return previous.pos != "PROPN" and previous.lemma not in lexicon.person_nouns
