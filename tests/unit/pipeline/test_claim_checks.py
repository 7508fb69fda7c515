import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.models import Block, Edit
from ayextractor.pipeline.prompting.lines import PromptLine
from ayextractor.pipeline.tasks.claim_grounding import Grounded, ProposedClaim, ground


def judge(text, words, language="en", edits=(), **others):
    """`text` has a sentence a line, and `words` is "subject | predicate | object"."""
    block = Block(kind="paragraph", start=0, end=len(text), language=language)
    lines, start = [], 0
    for sentence in text.split("\n"):
        own = tuple(edit for edit in edits if start <= edit.start < start + len(sentence))
        lines.append(PromptLine(start, start + len(sentence), sentence, block, own))
        start += len(sentence) + 1
    parts = dict(zip(("subject", "predicate", "object"), words.split(" | "), strict=False))
    return ground(ProposedClaim(**{"sentences": [1], **parts, **others}), lines, language)


def said(verdict):
    assert isinstance(verdict, Grounded), verdict
    target = verdict.object.words if verdict.object else ""
    return f"{verdict.subject.words} | {verdict.predicate} | {target}", verdict.negated


@pytest.mark.parametrize(
    ("text", "words", "kept"),
    [
        ("Acme sells pumps.", "the ACME | sells | a pump", "Acme | sells | pumps"),
        (
            "Acme built the ferry.",
            "Acme | is the maker of | ferry",
            "Acme | is the maker of | ferry",
        ),
        ("It cost $3 million.", "It | cost | $3", "It | cost | $3 million"),
        (
            "Ayr is a fishing and ferry port.",
            "Ayr | is | a fishing port",
            "Ayr | is | fishing and ferry port",
        ),
        ("Acme, which does not sell gas, makes oil.", "Acme | makes | oil", "Acme | makes | oil"),
        ("Acme does not sell gas but makes oil.", "Acme | makes | oil", "Acme | makes | oil"),
        ("Acme not only sells gas.", "Acme | sells | gas", "Acme | sells | gas"),
        (
            "Ann said that it is not so.",
            "Ann | said | that it is not so",
            "Ann | said | that it is not so",
        ),
    ],
)
def test_a_true_claim_is_kept_in_the_words_of_the_text(text, words, kept):
    assert said(judge(text, words)) == (kept, False)


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        ("Acme sells pumps.", "Globex | sells | pumps", "invented_entity"),
        ("John Smith and Mary Jones left Ayr.", "John Jones | left | Ayr", "invented_entity"),
        ("Acme sells six pumps.", "Acme | sells | seven pumps", "invented_entity"),
        ("Acme sells pumps.", "Acme | sends to Globex | pumps", "invented_entity"),
        ("Acme sells pumps.", "Acme | went bankrupt", "invented_quote"),
        ("Sales rose 1.5% in May.", "Sales | rose | 15%", "changed_number"),
        ("Sales rose 5% in Ayr and 7% in Oban.", "Sales | rose | 7% in Ayr", "invented_entity"),
        ("Acme does not sell gas.", "Acme | sells | gas", "changed_negation"),
        ("Acme doesn't sell gas.", "Acme | supplies | gas", "changed_negation"),
        ("Acme did not, in the end, sell gas.", "Acme | sell | gas", "changed_negation"),
        ("Acme did not sell gas but sold oil.", "Acme | sold | gas", "changed_negation"),
        ("Acme sells oil but not gas.", "Acme | sells | gas", "changed_negation"),
        ("Acme sells no gas.", "Acme | sells | gas", "changed_negation"),
        ("No ferry serves Ayr.", "ferry | serves | Ayr", "changed_negation"),
        ("Acme failed to deliver the pumps.", "Acme | deliver | the pumps", "changed_negation"),
        ("Acme sells gas.", "Acme | does not sell | gas", "changed_negation"),
    ],
)
def test_a_claim_that_the_text_does_not_bear_out_is_rejected(text, words, reason):
    assert judge(text, words) == reason


def test_a_number_changed_in_a_qualifier_rejects_the_claim():
    text, words = "Acme hired Bo in 2022.", "Acme | hired | Bo"
    assert judge(text, words, qualifiers=[{"name": "time", "text": "in 2023"}]) == "changed_number"
    assert judge(text, words, qualifiers=[{"name": "place", "text": "in Ayr"}]).qualifiers == []


def test_a_negation_in_another_clause_does_not_allow_a_negated_claim():
    text = "Bo does not fish; Acme sells gas."
    assert judge(text, "Acme | sells | gas", negated=True) == "changed_negation"


@pytest.mark.parametrize(("predicate", "flag"), [("sell", True), ("does not sell", False)])
def test_a_negation_shows_in_both_the_flag_and_the_words(predicate, flag):
    verdict = judge("Acme does not sell gas.", f"Acme | {predicate} | gas", negated=flag)
    assert said(verdict) == ("Acme | does not sell | gas", True)


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "Le port n'accueille pas les cargos.", "Le port | accueille | les cargos"),
        ("de", "Der Hafen bedient die Flotte nicht.", "Der Hafen | bedient | die Flotte"),
        ("es", "El puerto no atiende la flota.", "El puerto | atiende | la flota"),
        ("zh", "港口不服务船队。", "港口 | 服务 | 船队"),
    ],
)
def test_negation_is_checked_in_other_languages(language, text, words):
    assert judge(text, words, language) == "changed_negation"
    assert judge(text, words, language, negated=True).negated


@pytest.mark.parametrize("numbers", [[], [0], [99], [1], "[2]"])
def test_a_wrong_sentence_number_is_mended_only_if_the_whole_claim_is_elsewhere(numbers):
    text = "It rained.\nAcme sells pumps."
    assert judge(text, "Acme | sells | pumps", sentences=numbers).lines[0].start == 11
    if numbers != "[2]":
        assert isinstance(judge(text, "Acme | stole | pumps", sentences=numbers), str)


def test_an_end_may_come_from_an_edit_and_then_stands_at_the_reference():
    text = "Ann Lee came.\nThen she hired Bo."
    assert judge(text, "Ann Lee | hired | Bo", sentences=[2]) == "invented_entity"
    edit = Edit(
        start=19, end=22, original="she", replacement="Ann Lee", kind="pronoun", source="same_chunk"
    )
    verdict = judge(text, "Ann Lee | hired | Bo", edits=[edit], sentences=[2])
    assert (verdict.subject.resolved, verdict.object.resolved) == (True, False)
    assert [text[slice(*end.place)] for end in (verdict.subject, verdict.object)] == ["she", "Bo"]


PHRASES = st.text("ab1 ,.-()'é不", max_size=8)


@given(st.text("ab1 ,.-()'é不", min_size=1, max_size=40), PHRASES, PHRASES, PHRASES, st.booleans())
def test_whatever_is_proposed_a_kept_end_is_the_texts_own_words(text, first, verb, second, flag):
    verdict = judge(text, f"{first} | {verb} | {second}", "zh", negated=flag)
    for end in (verdict.subject, verdict.object) if isinstance(verdict, Grounded) else ():
        assert end is None or text[slice(*end.place)].split() == end.words.split()
