import subprocess
import sys

import pytest

from ayextractor.core.errors import ModelUnavailable
from ayextractor.nlp.parse import sentences
from ayextractor.nlp.parser import MAX_SENTENCE_TOKENS, load_parser, model_id


def test_offsets_survive_emphasis_citations_and_odd_spaces(parse):
    text = "“The  _Rangoon_ sailed--at last [12].”\nShe\u00a0didn’t stop."
    read = sentences(text, parse(text))
    assert [[token.text for token in sentence.tokens] for sentence in read] == [
        ["“", "The", "Rangoon", "sailed", "--", "at", "last", ".", "”"],
        ["She", "did", "n’t", "stop", "."],
    ]


def test_a_title_does_not_end_a_french_sentence(parse):
    text = "Mr. Fogg salua M. Fix. Puis il partit."
    assert [sentence.text for sentence in sentences(text, parse(text, "fr"))] == [
        "Mr. Fogg salua M. Fix.",
        "Puis il partit.",
    ]


def test_a_text_without_words_has_no_sentences(parse):
    assert sentences(" \n\n", parse(" \n\n")) == []


def test_a_text_without_stops_is_cut_and_quoted_by_the_clause(parse, analyze):
    text = "the pilot guided the ferry and the crew loaded the cargo and " * 80
    assert max(len(s.tokens) for s in sentences(text, parse(text))) <= MAX_SENTENCE_TOKENS
    claims = analyze(text).claims
    assert claims
    assert max(len(claim.evidence.quote.split()) for claim in claims) < 120


def test_a_folder_of_the_models_name_comes_before_a_download(models_dir, tmp_path):
    load_parser("en", models_dir)
    (tmp_path / "en_core_web_sm").mkdir()
    (tmp_path / "en_core_web_sm" / "config.cfg").write_text("damaged", encoding="utf-8")
    with pytest.raises(ModelUnavailable, match="en_core_web_sm cannot be loaded"):
        load_parser("en", tmp_path)


def test_a_language_without_a_model_is_refused_by_name(models_dir):
    with pytest.raises(ModelUnavailable, match=r"'zh'.*en, fr"):
        load_parser("zh", models_dir)


def test_the_rules_and_the_model_id_need_no_spacy():
    code = (
        "import sys, ayextractor.nlp.claims, ayextractor.nlp.parser as parser;"
        "print(parser.model_id('fr'), 'spacy' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed.split() == [model_id("fr"), "False"]


def test_the_sentences_of_a_parse_are_built_once_and_go_with_it(parse):
    text = "Norvik builds ferries."
    parsed = parse(text)
    built = sentences(text, parsed)
    assert sentences(text, parsed) is built
    del parsed
    other = "Calder sank."
    assert [sentence.text for sentence in sentences(other, parse(other))] == [other]
    assert sys.getrefcount(built) == 2
