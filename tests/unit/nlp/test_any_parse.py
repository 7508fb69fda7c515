"""What must hold however wrong the model's parse is. The trees here are random."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from ayextractor.nlp.parse import Parse, ParsedSpan, ParsedText
from tests.unit.nlp.analysis import analyze_parse

WORDS = """Ada:PROPN:NNP Norvik:PROPN:NNP Mr.:PROPN:NNP company:NOUN:NN director:NOUN:NN km:NOUN:NN
    amount:NOUN:NN latter:ADJ:JJ able:ADJ:JJ be:AUX:VBZ say:VERB:VBD built:VERB:VBN using:VERB:VBG
    allow:VERB:VB être:AUX:VBZ must:AUX:MD not:PART:RB to:PART:TO of:ADP:IN by:ADP:IN de:ADP:IN
    the:DET:DT a:DET:DT she:PRON:PRP his:PRON:PRP$ it:PRON:PRP il:PRON:PRP I:PRON:PRP who:PRON:WP
    and:CCONJ:CC 12:NUM:CD 1999:NUM:CD ,:PUNCT:, ":PUNCT:'' (:PUNCT:( -:PUNCT:HYPH""".split()
ROLES = """nsubj nsubj dobj obj attr acomp prep prep pobj pobj agent conj cc appos relcl acl advcl
    xcomp ccomp pcomp aux auxpass neg det poss compound amod nummod case cop nmod mark advmod
    npadvmod expl parataxis punct""".split()


@st.composite
def documents(draw):
    words = [
        word.split(":") for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14))
    ]
    order = draw(st.permutations(range(len(words))))
    heads, roles = [0] * len(words), ["ROOT"] * len(words)
    for rank, index in enumerate(order[1:], 1):
        heads[index] = order[draw(st.integers(0, rank - 1))] - index
        roles[index] = draw(st.sampled_from(ROLES))
    lengths = [len(word) for word, _, _ in words]
    parsed = ParsedText(
        starts=[sum(lengths[:index]) + index for index in range(len(words))],
        lengths=lengths,
        heads=heads,
        lemmas=[""] * len(words),
        labels=" ".join(
            f"{pos}|{tag}|{role}|" for (_, pos, tag), role in zip(words, roles, strict=True)
        ),
        sentence_starts=[0],
    )
    sentence = " ".join(word for word, _, _ in words)
    language = draw(st.sampled_from(["en", "fr"]))
    spans = [
        ParsedSpan(start=at, language=language, parsed=parsed) for at in (0, len(sentence) + 2)
    ]
    return f"{sentence}\n\n{sentence}", Parse(spans=spans)


@settings(max_examples=200)
@given(documents())
def test_spans_hold_and_never_overlap(document):
    text, parse = document
    analysis = analyze_parse(text, parse)
    for spans in (analysis.mentions, analysis.edits, analysis.unresolved):
        assert all(first.end <= second.start for first, second in pairwise(spans))
    assert all(text[name.start : name.end] == name.name for name in analysis.mentions)
    assert all(text[edit.start : edit.end] == edit.original for edit in analysis.edits)
    assert len({claim.id for claim in analysis.claims}) == len(analysis.claims)
    for claim in analysis.claims:
        assert text[claim.evidence.start : claim.evidence.end] == claim.evidence.quote
        assert claim.subject
        assert claim.predicate


@given(documents())
def test_a_parse_read_back_from_json_gives_the_same_claims(document):
    text, parse = document
    recorded = Parse.model_validate_json(parse.model_dump_json())
    assert analyze_parse(text, recorded) == analyze_parse(text, parse)
