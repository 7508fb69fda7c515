import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.models import Block, Edit
from ayextractor.pipeline.prompting.lines import PromptLine
from ayextractor.pipeline.tasks.claim_grounding import Grounded, OwnNames, ProposedClaim, ground


def judge(text, words, language="en", edits=(), sentences="1", own=(), body=""):
    """`text` has a sentence a line, and `words` is "subject | predicate | object | …"."""
    block = Block(kind="paragraph", start=0, end=len(text), language=language)
    lines, start = [], 0
    for sentence in text.split("\n"):
        inside = tuple(edit for edit in edits if start <= edit.start < start + len(sentence))
        lines.append(PromptLine(start, start + len(sentence), sentence, block, inside))
        start += len(sentence) + 1
    return ground(ProposedClaim.read(f"{sentences}|{words}"), lines, language, OwnNames(own, body))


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
        (
            "Acme sells fuels, including but not limited to gas.",
            "fuels | including but not limited to | gas",
            "fuels | including but not limited to | gas",
        ),
        (
            "Tugs are not for hire, and are instead lent to Ayr.",
            "Tugs | are lent to | Ayr",
            "Tugs | are lent to | Ayr",
        ),
        ("Ms. Lee leads Acme.", "Ann Lee | leads | Acme", "Ms. Lee | leads | Acme"),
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
        ("Tugs are not often lent to Ayr.", "Tugs | are lent to | Ayr", "changed_negation"),
        ("Mrs. Lee leads Acme.", "John Lee | leads | Acme", "invented_entity"),
        ("Acme has not yet sold gas.", "Acme | sold | gas", "changed_negation"),
        ("Acme sells no gas.", "Acme | sells | gas", "changed_negation"),
        ("No ferry serves Ayr.", "ferry | serves | Ayr", "changed_negation"),
        ("Acme failed to deliver the pumps.", "Acme | deliver | the pumps", "changed_negation"),
        ("Acme sells gas.", "Acme | does not sell | gas", "changed_negation"),
    ],
)
def test_a_claim_that_the_text_does_not_bear_out_is_rejected(text, words, reason):
    assert judge(text, words) == reason


@pytest.mark.parametrize("bad", ["time:in 2023", "place:in Ayr", "proposed by Cy"])
def test_a_bad_qualifier_costs_the_qualifier_and_not_the_claim(bad):
    verdict = judge("Acme hired Bo in 2022 as cook.", f"Acme|hired|Bo|hire|{bad}|role:as cook")
    assert said(verdict) == ("Acme | hired | Bo", False)
    assert verdict.qualifiers == [("role", "as cook")]


def test_the_issuing_body_may_go_unnamed_only_where_the_sentence_has_the_predicate():
    text = "Hired 7 welders."
    assert judge(text, "Acme|Hired|7 welders", body="Acme").subject.resolved
    assert judge(text, "7 welders|were hired by|Acme", body="Acme").object.resolved
    assert judge(text, "Acme|sued|7 welders", body="Acme") == "invented_entity"
    assert judge(text, "Acme|Hired|Acme", body="Acme") == "invented_entity"
    assert judge(text, "Globex|Hired|7 welders", body="Acme") == "invented_entity"


def test_a_command_or_the_document_may_go_unnamed_as_a_subject():
    text = "Do not remove the valve."
    assert said(judge(text, "|Do not remove|the valve")) == (" | Do not remove | the valve", True)
    assert judge(text, "|remove|the valve") == "changed_negation"
    assert judge("Add a valve.", "|break|a valve") == "invented_quote"
    assert judge("Add a valve.", "AB-12|Add|a valve", own=["AB-12"]).subject.resolved
    assert judge("Add a valve.", "AB-13|Add|a valve", own=["AB-12"]) == "changed_number"
    assert judge("Add a valve.", "Acme|Add|a valve", own=["AB-12"]) == "invented_entity"


@pytest.mark.parametrize(
    "extras",
    ["sell|not|proposed|time:at 9:30", "not, possible|time:at 9:30", "|time:at 9:30|Not|possible"],
)
def test_the_extras_of_a_claim_are_read_in_any_order(extras):
    claim = ProposedClaim.read(f"[4], 5 | Acme | sells | gas | {extras}")
    assert (claim.sentences, claim.object, claim.verb in ("", "sell")) == ([4, 5], "gas", True)
    assert (claim.negated, claim.modality) == (True, "possible")
    assert claim.qualifiers == [("time", "at 9:30")]


def test_a_negation_in_another_clause_does_not_allow_a_negated_claim():
    text = "Bo does not fish; Acme sells gas."
    assert judge(text, "Acme | sells | gas | not") == "changed_negation"


@pytest.mark.parametrize(("predicate", "flag"), [("sell", "not"), ("does not sell", "")])
def test_a_negation_shows_in_both_the_flag_and_the_words(predicate, flag):
    verdict = judge("Acme does not sell gas.", f"Acme | {predicate} | gas | {flag}")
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
    assert judge(text, f"{words} | not", language).negated


@pytest.mark.parametrize("numbers", [[], [0], [99], [1], "[2]"])
def test_a_wrong_sentence_number_is_mended_only_if_the_whole_claim_is_elsewhere(numbers):
    text = "It rained.\nAcme sells pumps."
    assert judge(text, "Acme | sells | pumps", sentences=numbers).lines[0].start == 11
    if numbers != "[2]":
        assert isinstance(judge(text, "Acme | stole | pumps", sentences=numbers), str)


def test_an_end_may_come_from_an_edit_and_then_stands_at_the_reference():
    text = "Ann Lee came.\nThen she hired Bo."
    assert judge(text, "Ann Lee | hired | Bo", sentences=2) == "invented_entity"
    edit = Edit(
        start=19, end=22, original="she", replacement="Ann Lee", kind="pronoun", source="same_chunk"
    )
    verdict = judge(text, "Ann Lee | hired | Bo", edits=[edit], sentences=2)
    assert (verdict.subject.resolved, verdict.object.resolved) == (True, False)
    assert [text[slice(*end.place)] for end in (verdict.subject, verdict.object)] == ["she", "Bo"]
    assert judge(text, "she | hired | Bo", edits=[edit], sentences=2).subject == verdict.subject


PHRASES = st.text("ab1 ,.-()'é不", max_size=8)


@given(st.text("ab1 ,.-()'é不", min_size=1, max_size=40), PHRASES, PHRASES, PHRASES, st.booleans())
def test_whatever_is_proposed_a_kept_end_is_the_texts_own_words(text, first, verb, second, flag):
    verdict = judge(text, f"{first} | {verb} | {second} | {'not' * flag}", "zh")
    for end in (verdict.subject, verdict.object) if isinstance(verdict, Grounded) else ():
        assert end is None or text[slice(*end.place)].split() == end.words.split()
