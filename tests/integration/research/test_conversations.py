import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from ayextractor.conversations.rewriting import standalone
from ayextractor.core.errors import ConfigurationError, StorageError
from tests.integration.research.runs import BUILDER
from tests.standins.server import Say, StandIn

BUILT = [("Who built the Kittiwake?", "Norvane Marine")]


@pytest.mark.parametrize(
    ("earlier", "typed", "meant"),
    [
        (
            BUILT,
            "how many passengers does it carry?",
            "How many passengers does the Kittiwake carry?",
        ),
        (BUILT, "when?", "When did Norvane Marine build the Kittiwake?"),
        (
            [("When did the Kittiwake enter service?", "May 2024")],
            "who built it?",
            "Who built the Kittiwake?",
        ),
        ([("Who chairs the SHA?", "Amara Okonjo")], "and the ECT?", "Who chairs the ECT?"),
        (
            [("Who chairs the harbour board?", "")],
            "and for Tarnmouth?",
            "Who chairs the Tarnmouth board?",
        ),
        (BUILT, "Has Brandt Dredging published its measurements?", None),
        (BUILT, "Who monitors the dredging?", None),
        (BUILT, "eelgrass beds", None),
        (BUILT, "Qui dirige le conseil de l'île et pourquoi ?", None),
    ],
)
def test_a_follow_up_is_filled_in_and_a_new_question_is_left(analysed, earlier, typed, meant):
    assert standalone(typed, earlier, analysed, Settings(), None) == (meant or typed, [])


WORDS = st.sampled_from(
    "and it its that what why not for ? . the SHA ferry 's is 2024 « 🐋".split()
)
TEXTS = st.lists(WORDS, min_size=1, max_size=5).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_words_give_some_question(analysed, before, answer, typed):
    nowhere = ["no-such-document"]  # which spares the searches
    assert standalone(typed, [(before, answer)], analysed, Settings(), nowhere)[0].strip()


def test_a_language_model_rewrites_in_one_call_and_the_local_models_stand_in(analysed):
    with StandIn(lambda system, user, schema: {"question": f"Seen: {'Norvane' in user}"}) as model:
        settings = Settings(**model.settings())
        question, calls = standalone("when?", BUILT, analysed, settings, None)
        assert (question, len(model.calls), len(calls)) == ("Seen: True", 1, 1)
        model.script(*[Say("no JSON")] * 5)
        assert "Kittiwake" in standalone("when?", BUILT, analysed, settings, None)[0]


def test_the_statistics_count_a_rewriting_with_its_question(library, monkeypatch):
    with StandIn(lambda system, user, schema: {"question": "Who chairs the SHA?"}) as model:
        rewritten = standalone("when?", BUILT, library, Settings(**model.settings()), None)
    monkeypatch.setattr("ayextractor.api.conversations.standalone", lambda *_: rewritten)
    kept, before = api.Conversations(library), api.stats(library)
    kept.ask(kept.open("a").id, "and who chairs it?")
    cost = kept.get("a").turns[0].rewriting_cost_usd
    kept.delete("a")
    after = api.stats(library)
    assert after.total_estimated_cost_usd == pytest.approx(cost) and cost > 0
    assert after.total_questions == before.total_questions + 1


def test_a_conversation_is_continued_corrected_replayed_and_purged(library):
    def kgl(*arguments, typed=None):
        done = CliRunner().invoke(app, [*arguments, "-o", str(library), "--json"], input=typed)
        assert done.exit_code == 0, done.output
        return [json.loads(line) for line in done.stdout.splitlines() if line]

    kgl("ask", "Who founded Arden Tidal Energy?", "--conversation", "tides")
    typed = "Where did she work?\n=Who did Priya Raman work for?\nWho chairs the SHA?\n"
    taken, corrected, new = kgl("chat", "tides", typed=typed)
    assert taken["question"] == "Where did Priya Raman work?"
    assert api.replay(taken["run_id"], library).identical
    kgl("chat", "tides", "--rename", "Tides")
    (kept,) = kgl("chat", "--list")
    assert kept["name"] == "Tides"
    assert [turn["run_id"] for turn in kept["turns"][1:]] == [corrected["run_id"], new["run_id"]]
    assert kept["turns"][1]["typed"] == "Where did she work?"

    api.Library(library).remove("tidal-power-note.md", purge=True)
    (kept,) = kgl("chat", "--list")
    assert [turn["question"] for turn in kept["turns"]] == ["Who chairs the SHA?"]
    kgl("chat", "tides", "--delete")
    assert kgl("chat", "--list") == []


def test_a_purge_takes_a_follow_up_that_holds_a_name_from_an_erased_answer(library):
    kept = api.Conversations(library)
    kept.ask(kept.open("a").id, "Who founded Arden Tidal Energy?")
    kept.limit("a", documents=["island-newsletter.txt"])
    later = kept.ask("a", "Does she oppose the dredging?")
    assert "Raman" in later.question
    assert {citation.filename for citation in later.citations} == {"island-newsletter.txt"}

    assert (
        later.run_id in api.Library(library).remove("tidal-power-note.md", purge=True).runs_erased
    )
    assert kept.all() == []
    assert not [p for p in library.rglob("*") if p.is_file() and b"Raman" in p.read_bytes()]


def test_a_wrong_id_a_long_question_and_a_newer_format_are_refused(library):
    kept = api.Conversations(library)
    with pytest.raises(ConfigurationError, match="cannot be a conversation's id"):
        kept.open("../runs")
    with pytest.raises(ConfigurationError, match="characters"):
        kept.ask(kept.open("a").id, BUILDER * 1000)
    assert kept.get("a").turns == []
    (file,) = (library / "library.conversations").iterdir()
    file.write_text('{"format_version": 99}')
    with pytest.raises(StorageError, match="format_version 99"):
        kept.get("a")
