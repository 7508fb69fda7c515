"""A noun that stands for the term which was just used: "the filter" after "a vena cava filter"."""

from collections import defaultdict, deque
from collections.abc import Iterator

from ayextractor.core.models import Mention
from ayextractor.nlp.descriptions import bare_determiner
from ayextractor.nlp.entities import Entities
from ayextractor.nlp.phrases import complement_of
from ayextractor.nlp.syntax import SUBJECTS, Sentence, Token

SENTENCES_BACK = 3
USES_BACK = 6

_Use = tuple[int, Token, Sentence]


def shortened_terms(
    sentences: list[Sentence], entities: Entities
) -> Iterator[tuple[Token, Token, Sentence, Mention]]:
    """Each such noun, after its article and before its sentence and its term."""
    uses: defaultdict[str, deque[_Use]] = defaultdict(lambda: deque(maxlen=USES_BACK))
    for number, sentence in enumerate(sentences):
        for noun in sentence.tokens:
            if noun.pos != "NOUN" or noun.dep == "compound" or entities.names.at(noun):
                continue
            determiner = bare_determiner(noun, sentence)
            if determiner is None:
                uses[noun.lower].append((number, noun, sentence))
            elif uses[noun.lower] and _may_point_back(noun, sentence):
                recent = [use for use in uses[noun.lower] if use[0] >= number - SENTENCES_BACK]
                if term := _only_term(recent, entities):
                    yield determiner, noun, sentence, term


def _may_point_back(noun: Token, sentence: Sentence) -> bool:
    """Not a party: "the debtor" stays any debtor after a sentence on business debtors."""
    lexicon = sentence.lexicon
    if (
        sentence.between(noun.end + 1, noun.end + 2).isalpha()
        and sentence.word_at(noun.index + 1) == "."
    ):
        return False  # "the parser.Page class"
    is_end = noun.dep in (*SUBJECTS, "dobj") or (
        noun.dep == "pobj" and noun.head.head.pos != "NOUN"
    )
    is_listed = any(
        noun.lemma in words
        for words in (lexicon.person_nouns, lexicon.vague_nouns, lexicon.descriptions)
    )
    return is_end and not is_listed and not noun.child("prep", "conj")


def _only_term(uses: list[_Use], entities: Entities) -> Mention | None:
    """The term that all the uses of a noun spell out, if they agree on one."""
    terms = []
    for _, noun, sentence in uses:
        term = entities.called(noun, sentence)
        is_compound = noun.child("compound") or complement_of(noun, sentence.lexicon)
        if term is None or not is_compound or term.name.isupper() or term.start > noun.start:
            return None
        terms.append(term)
    is_one = len({term.name.lower() for term in terms}) == 1 and " " in terms[0].name
    return terms[-1] if is_one else None
