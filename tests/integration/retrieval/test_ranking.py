import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.embeddings.providers import DEFAULT_MODEL
from ayextractor.retrieval import reranking, search

FILES = {
    "history.md": "# History\n\nDana Holt founded Brightwater Marine in 1998.",
    "fleet.md": "# Fleet\n\nQuince Shipping owns the tug Petrel. It is based in Leith.",
    "rivals.md": "# Rivals\n\nOmar Reyes founded Tern Freight. Ida Lund founded Skerry Lines.",
    "dues.md": (
        "# Port of Ambre\n\n## Dues\n\nIn crowns a night:\n\n| Berth | Summer | Winter |\n"
        "|---|---|---|\n" + "".join(f"| Quay {n} | {n + 500} | {n + 700} |\n" for n in range(60))
    ),
}


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    library = api.Library(tmp_path_factory.mktemp("port"))
    for name, text in FILES.items():
        library.add(api.DocumentInput(content=text, filename=name))
    return library


def test_a_row_far_down_a_table_is_found_and_shown_under_its_heads(port):
    hit = port.search("What are the winter dues at quay 57 in Ambre?").hits[0]
    assert "Berth: Quay 57; Summer: 557; Winter: 757." in hit.text_in_context
    assert hit.text_in_context.startswith("Port of Ambre. Dues: In crowns a night:")
    shown = CliRunner().invoke(app, ["search", "winter quay 57", "-o", str(port.path)]).stdout
    assert "Berth: Quay 57; Summer: 557" in shown
    assert "<<<" not in port.search("table content dues berth", k=20).model_dump_json()


@pytest.mark.parametrize("query", ["How do I bake sourdough bread?", "xqzvw blorptang"])
def test_a_query_that_matches_nothing_says_so(library, query):
    assert library.search(query).hits == []
    shown = CliRunner().invoke(app, ["search", query, "-o", str(library.path)])
    assert (shown.exit_code, shown.stdout.strip()) == (0, "No passage matches.")


def test_scores_are_low_where_no_passage_answers(library):
    answered = library.search("Who designed the ferry's battery?").hits[0]
    unanswered = library.search("How much do lobster pots and ferry timetables weigh?").hits[0]
    assert answered.reranker_score > 0 > unanswered.reranker_score
    assert answered.score > 0.8 > 0.5 > unanswered.score


def test_after_a_merge_one_name_finds_and_leads_to_the_others_passages(port):
    def ties():
        hits = port.search("Who founded the owner of the tug Petrel?").hits
        return {(hit.filename, tie.filename) for hit in hits for tie in hit.connections if tie.name}

    assert port.search("Who founded Quince Shipping?").hits[0].filename != "history.md"
    assert ("fleet.md", "history.md") not in ties()
    port.merge("Brightwater Marine", "Quince Shipping")
    assert port.search("Who founded Quince Shipping?").hits[0].filename == "history.md"
    words = api.Library(port.path, settings=Settings(search_backends=["keyword"]))
    assert "fleet.md" in {hit.filename for hit in words.search("Brightwater Marine").hits}
    assert ("fleet.md", "history.md") in ties()


def test_without_its_reranker_a_search_goes_on_and_warns(library, monkeypatch):
    def refuse(settings):
        raise ModelUnavailable("it could not be fetched")

    for module in (reranking, search):
        monkeypatch.setattr(module, "load_reranker", refuse)
    found = library.search("Who designed the ferry's battery?")
    assert "battery" in found.hits[0].text
    assert found.warnings == ["the hits were not reranked: it could not be fetched"]


def test_a_library_keeps_its_embedder_until_another_is_named(tmp_path):
    def add(library, text):
        library.add(api.DocumentInput(content=text, filename=f"{len(text)}.md"))

    def cosine(library):
        return library.search("ferry").backends[1].hits[0].original_score

    chosen = api.Library(tmp_path, settings=Settings(embedding_model="intfloat/e5-small-v2"))
    add(chosen, "The ferry sails at noon.")
    unset = api.Library(tmp_path)
    add(unset, "Bread is baked daily.")
    unset.rebuild()
    assert (before := cosine(unset)) == cosine(chosen)
    api.Library(tmp_path, settings=Settings(embedding_model=DEFAULT_MODEL)).rebuild()
    assert cosine(unset) != before


def test_a_multilingual_embedder_is_suggested_for_another_language(tmp_path):
    text = "Die Fähre legt jeden Morgen um acht Uhr ab und erreicht die Insel nach einer Stunde. "
    result = api.Library(tmp_path).add(api.DocumentInput(content=text * 3, filename="faehre.txt"))
    assert any("paraphrase-multilingual" in warning for warning in result.warnings)
