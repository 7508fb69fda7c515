"""The three outcomes, and what is made of passages that give different answers."""

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.research.answering.factual import SEVERAL
from tests.integration.research.runs import kgl, lines

FILES = {
    "old-name": "Dana Holt founded Brightwater Marine in 1999.",
    "new-name": "Quince Shipping operates four tankers.",
    "lease-2020": "# Berth Lease\n\nPublished 2 May 2020\n\nThe rent for the berth is 400 euros.",
    "lease-2023": "# Change to the Berth Lease\n\nPublished 9 June 2023\n\n"
    "The rent for the berth rises from 400 euros to 550 euros.",
    "crew": "Ola Strand was born in Bergen. She is a pilot.\n\nErik Strand was born in Hull.",
    "belts": "# Belts\n\nPart QX-210 is a fan belt.\n\n## Heavy\n\nPart QX-210-C costs 31 euros.",
    "ports": "# Route\n\nThe ferry Puffin calls at Leith, Wick and Lerwick.",
    "projet": "Le phare de Skerrow mesure 41 mètres. Anne Leroy dirige le musée du phare.",
}
TAGGED = "lease-2020.md"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    library = api.Library(folder / "library")
    for name, text in FILES.items():
        (file := folder / f"{name}.md").write_text(text, encoding="utf-8")
        library.add(file)
    library.tag(TAGGED, ["signed"])
    library.merge("Brightwater Marine", "Quince Shipping")
    return library


def test_a_merge_of_two_names_reaches_the_answer(shelf):
    assert shelf.ask("Who founded Quince Shipping?").short_answer == "Dana Holt"


def test_the_later_document_leads_and_both_are_shown(shelf):
    result = shelf.ask("How much is the rent for the berth?")
    (conflict,) = result.conflicts
    assert result.short_answer == "550 euros"
    assert conflict.sides[conflict.preferred].filename == "lease-2023.md"
    assert "is 400 euros" in result.answer


@pytest.mark.parametrize(
    "flags", [("--document", TAGGED), ("--tag", "signed"), ("--before", "2021-01-01")]
)
def test_a_question_can_be_limited_to_some_documents(shelf, flags):
    done = kgl("ask", "How much is the rent for the berth?", *flags, "-o", shelf.path, "--json")
    (result,) = lines(done)
    assert result["short_answer"] == "400 euros"
    assert {citation["filename"] for citation in result["citations"]} == {TAGGED}


def test_a_limit_that_leaves_no_document_is_refused(shelf):
    with pytest.raises(api.AyExtractorError, match="no document has"):
        shelf.ask("Who?", after="2999-01-01")


def test_two_people_of_one_name_are_both_named_and_are_no_dispute(shelf):
    result = shelf.ask("Where was Strand born?")
    assert (result.short_answer, result.answered, result.conflicts) == (None, True, [])
    assert "Ola Strand: Bergen" in result.answer and "Erik Strand: Hull" in result.answer


def test_another_parts_price_is_not_given(shelf):
    assert shelf.ask("How much does part QX-210 cost?").short_answer is None
    assert shelf.ask("How much does part QX-210-C cost?").short_answer == "31 euros"


def test_a_list_is_given_whole_after_a_lead_in_in_lower_case(shelf):
    result = shelf.ask("hello, i am planning a trip. what are the ports that the puffin calls at?")
    assert result.short_answer == "Leith, Wick and Lerwick"


def test_a_french_question_is_answered(shelf):
    result = shelf.ask("Qui dirige le musée du phare ?")
    assert result.answered
    assert "Anne Leroy" in result.citations[0].quote


def test_an_unsure_reader_gives_the_passages_and_no_short_answer(shelf):
    swaps = [api.Swap(stage="synthesize", config={"min_confidence": 1})]
    result = api.ask("Who founded Brightwater Marine?", shelf.path, swaps=swaps)
    assert (result.short_answer, result.answered) == (None, True)
    assert "Dana Holt" in result.citations[0].quote


def test_a_reader_that_cannot_be_had_leaves_the_passages_and_says_why(shelf, monkeypatch):
    from ayextractor.core.errors import ModelUnavailable
    from ayextractor.models.local.generator import Generator

    def refuse(*arguments):
        raise ModelUnavailable("the network is down")

    monkeypatch.setattr(Generator, "load", refuse)
    result = shelf.ask("Who founded Brightwater Marine?")
    assert (result.status, result.short_answer) == ("partial", None)
    assert "the network is down" in result.missing[0]
    assert "Dana Holt" in result.answer


def test_only_cited_sources_join_the_library_and_the_result_names_them(tmp_path, write):
    folder = write(firm=FILES["old-name"], salaries="Tomas Reyes earns 91,000 euros a year.")
    (folder / "tool.exe").write_bytes(b"MZ\0\0")
    question, library = "Who founded Brightwater Marine?", tmp_path / "library"
    (result,) = lines(kgl("ask", question, "--source", folder, "-o", library, "--json"))
    assert [each.filename for each in api.Library(library).documents()] == ["firm.md"]
    assert result["added"] == [str(folder / "firm.md")]
    statuses = {file["source"]: file["status"] for file in result["files"]}
    assert statuses[str(folder / "tool.exe")] == "skipped"
    assert len(statuses) == 3


def test_the_closest_passages_of_an_unanswered_question_add_nothing(tmp_path, write):
    folder = write(salaries="Tomas Reyes earns 91,000 euros a year.")
    result = api.ask("Who painted the Mona Lisa?", tmp_path / "library", sources=[folder])
    assert (result.answered, result.added) == (False, [])
    assert api.Library(tmp_path / "library", settings=Settings()).documents() == []


def test_a_source_in_which_nothing_can_be_read_is_a_failure(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "tool.exe").write_bytes(b"MZ\0\0")
    done = kgl("ask", "Who?", "--source", tmp_path / "in", "-o", tmp_path / "library")
    assert done.exit_code == 1
    assert "tool.exe" in "".join(done.output.split())


def test_a_number_that_a_later_document_changes_is_never_the_short_answer(tmp_path):
    library = api.Library(tmp_path)
    for name, text in {
        "rule.md": "# Mooring Rule\n\nPublished 1 June 2018\n\n"
        "A skipper must pay mooring fees within 20 days.",
        "change.md": "# Amendment to the Mooring Rule\n\nPublished 3 July 2022\n\n"
        "The period for paying mooring fees is extended from 20 days to 45 days.",
    }.items():
        library.add(api.DocumentInput(content=text.encode(), filename=name))
    result = library.ask("Within how many days must a skipper pay mooring fees?")
    assert result.short_answer in (None, "45", "45 days")
    assert result.conflicts and "to 45 days" in result.answer


@pytest.mark.parametrize(
    "question",
    [
        "Were Ola Strand and Mette Lund born in the same town?",
        "Who was born first, Ola Strand or Mette Lund?",
    ],
)
def test_nothing_is_compared_with_what_no_passage_is_about(shelf, question):
    assert not shelf.ask(question).answered


def library_of(folder, *texts):
    library = api.Library(folder)
    for number, text in enumerate(texts):
        library.add(api.DocumentInput(content=text.encode(), filename=f"{number}.md"))
    return library


def test_one_figure_in_two_units_is_no_dispute(tmp_path):
    texts = (f"The warranty on the pump lasts {time}." for time in ("two years", "24 months"))
    result = library_of(tmp_path, *texts).ask("How long does the warranty on the pump last?")
    assert result.answered and not result.conflicts
    assert SEVERAL not in result.answer


def test_two_answers_that_can_both_hold_are_both_given_and_are_no_dispute(tmp_path):
    books = "The Salt Road", "Winter Harbour"
    library = library_of(tmp_path, *(f"Mira Kade wrote {book}." for book in books))
    result = library.ask("What did Mira Kade write?")
    assert all(words in result.answer for words in (SEVERAL, *(f"**{book}**" for book in books)))
    assert not result.conflicts and not library.contradictions()


def test_an_answer_follows_the_librarys_verdict_on_which_side_is_superseded(tmp_path):
    library = library_of(
        tmp_path,
        "# Fleet\n\nPublished 2 May 2019\n\nThe ferry Heron carries 310 passengers.",
        "# Timetable\n\nPublished 9 June 2023\n\nThe ferry Heron carries 260 passengers.",
    )
    (found,) = library.contradictions()
    (conflict,) = library.ask("How many passengers does the Heron carry?").conflicts
    assert found.superseded
    assert conflict.sides[conflict.preferred].quote == found.second.quote


def test_a_split_makes_namesakes_of_a_dispute_and_a_merge_a_dispute_of_namesakes(tmp_path):
    people = ("Ola Strand", "Bergen"), ("Ola Strand", "Hull"), ("Mette Lund", "Oslo")
    texts = [f"{name} was born in {town}." for name, town in (*people, ("Signe Lund", "Leith"))]
    library = library_of(tmp_path, *texts)
    strand, lund = "Where was Ola Strand born?", "Where was Lund born?"
    assert library.ask(strand).conflicts and not library.ask(lund).conflicts

    library.split("Ola Strand", ["1.md"])
    library.merge("Mette Lund", "Signe Lund")
    assert library.ask(lund).conflicts
    assert not (result := library.ask(strand)).conflicts
    assert "**Ola Strand (1.md): Hull**" in result.answer
    assert library.ask("Where was Ola Strand (0.md) born?").short_answer == "Bergen"


def test_an_answer_that_stands_only_in_the_title_is_cited_there(tmp_path):
    text = "# Harbour Code of June 1991\n\n## Scope\n\nThe council has published this code."
    result = library_of(tmp_path, text).ask("When was the Harbour Code published?")
    assert result.short_answer == "June 1991"
    assert result.citations[0].quote == "Harbour Code of June 1991"


def test_a_merge_of_unlike_names_reaches_disputes_later_steps_and_the_ranking(tmp_path):
    library = library_of(
        tmp_path,
        "# Brightwater Marine\n\nBrightwater Marine was founded by Elena Marsh in 1987. "
        "Brightwater Marine builds ferries. Brightwater Marine has 120 employees.",
        "# Quince Shipping\n\nQuince Shipping operates the ferry Kittiwake. "
        "Quince Shipping has 450 employees.",
        "# Hospital news\n\nJohn Carter is a surgeon at Leeds General Hospital.",
        "# Jazz notes\n\nNina Holt plays the trumpet in the Blue Owl Quartet.",
    )
    library.merge("Brightwater Marine", "Quince Shipping")
    question = "How many employees does Quince Shipping have?"
    assert {hit.filename for hit in library.search(question).hits[:2]} == {"0.md", "1.md"}
    (conflict,) = library.ask(question).conflicts
    assert {side.filename for side in conflict.sides} == {"0.md", "1.md"}
    founder = library.ask("Who founded the company that operates the Kittiwake?")
    assert founder.short_answer == "Elena Marsh"
