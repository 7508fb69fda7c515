import os
import shutil
import sys

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.documents import docx, files_holding
from tests.places import EXAMPLES
from tests.standins.reader import reader
from tests.standins.server import StandIn

FERRY = "Norvane Marine built the Kittiwake. The Kittiwake serves Gannet Island."
TIDES = "Arden Tidal Energy operates six turbines. Priya Raman founded Arden Tidal Energy."


@pytest.fixture
def library(tmp_path):
    return api.Library(tmp_path / "library")


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def filenames(library):
    return sorted(document.filename for document in library.documents())


@pytest.mark.parametrize("backend", ["sqlite", "json"])
def test_the_same_text_in_another_format_is_cached_and_names_the_original(tmp_path, file, backend):
    library = api.Library(tmp_path / "library", settings=Settings(cache_backend=backend))
    first = library.add(file("ferry.txt", FERRY))
    twin = file("ferry.docx", docx(f"<w:p><w:r><w:t>{FERRY}</w:t></w:r></w:p>"))
    second = library.add(twin)
    assert (second.status, second.run_id, second.filename) == ("cached", first.run_id, "ferry.txt")
    assert second.match.hit_level == "content"
    assert "ferry.txt" in second.warnings[-1]
    assert len(list(library.path.glob("*/runs"))) == 1

    library.rebuild()
    steps = []
    again = api.analyze(twin, api.Metadata(output_path=library.path), on_progress=steps.append)
    assert (again.status, steps) == ("cached", [])


def test_the_same_text_with_other_settings_is_analysed_but_is_no_second_source(library, file):
    library.add(file("ferry.txt", FERRY))
    other = api.Library(library.path, settings=Settings(density_iterations=1))
    assert other.add(file("again.txt", f"{FERRY}\n\n")).status == "analyzed"
    (dossier,) = library.entities("Kittiwake")
    assert (len(dossier.entity.source_documents), dossier.entity.corroboration) == (2, 1)


def test_an_edit_replaces_the_document_and_its_facts(library, file):
    first = library.add(file("note.txt", FERRY), tags=["ferries"])
    second = library.add(file("note.txt", f"{TIDES}\n\n{FERRY.replace('Gannet', 'Puffin')}"))
    assert second.document_id == first.document_id
    assert [(d.run_id, d.tags) for d in library.documents()] == [(second.run_id, ["ferries"])]
    assert library.entities("Puffin Island")
    with pytest.raises(api.AyExtractorError, match="knows no entity"):
        library.entities("Gannet Island")


def test_an_edited_copy_is_a_new_document_but_an_edited_moved_file_is_not(library, file):
    library.add(original := file("a.txt", FERRY))
    library.add(file("copy.txt", FERRY))
    library.add(file("copy.txt", TIDES))
    assert filenames(library) == ["a.txt", "copy.txt"]
    library.add(original.rename(original.with_name("moved.txt")))
    library.add(file("moved.txt", f"{FERRY} Tomas Reyes steers the Kittiwake."))
    assert filenames(library) == ["copy.txt", "moved.txt"]


@pytest.mark.parametrize(
    ("one", "other"),
    [(".5", "5"), ("-$5", "$5"), ("10⁶", "106"), ("–20", "20"), ("(5)", "5"), ("5 %", "5")],
)
def test_texts_that_differ_in_a_number_are_not_the_same_content(library, file, one, other):
    library.add(file("a.txt", f"The gauge showed {one} at noon."))
    assert library.add(file("b.txt", f"The gauge showed {other} at noon.")).status == "analyzed"


def test_two_days_of_one_year_contradict_each_other(library, file):
    for day in (3, 9):
        library.add(file(f"{day}.txt", f"Peter Lang was born on {day} May 1960."))
    assert [found.kind for found in library.contradictions()] == ["temporal"]


def test_a_removed_document_can_still_be_purged_by_its_name(library, file):
    folder = library.add(file("ferry.txt", FERRY)).output_dir
    library.remove("ferry.txt")
    assert library.remove("ferry.txt", purge=True).purged
    assert not folder.exists()


@pytest.mark.skipif(os.name == "nt", reason="needs the right to make links")
def test_an_export_goes_through_a_link_and_leaves_it_in_place(library, file, tmp_path):
    library.add(file("ferry.txt", FERRY))
    (link := tmp_path / "link.json").symlink_to(real := file("real.json", "old"))
    library.export(link)
    assert link.is_symlink()
    assert "Kittiwake" in real.read_text(encoding="utf-8")


def test_an_error_page_saved_as_a_pdf_is_refused(library, file):
    page = "<html><body><h1>403 Forbidden</h1><p>You may not view this file.</p></body></html>"
    with pytest.raises(api.AyExtractorError, match="a web page, and not the PDF"):
        library.add(file("paper.pdf", page))


def test_a_removed_document_comes_back_only_when_it_is_added_again(library, file):
    path = file("ferry.txt", FERRY)
    first = library.add(path)
    library.remove(str(path))
    assert library.rebuild().documents == 0
    assert library.add(path).document_id == first.document_id
    assert library.rebuild().documents == 1


def test_a_document_can_ask_for_a_consolidation(library, file):
    overrides = api.ConfigOverrides(consolidator_enabled=True)
    metadata = api.Metadata(output_path=library.path, config_overrides=overrides)
    api.analyze(file("ferry.txt", FERRY), metadata)
    assert len(list(library.path.glob("library.consolidations/*.json"))) == 1


def test_a_purge_leaves_no_word_that_only_that_document_held(tmp_path, file):
    def holders(word):
        files = (f for top in ("library", "cache") for f in files_holding(tmp_path / top, word))
        return {f.relative_to(tmp_path).parts[:2] for f in files}

    secret = "{0} Holdings bribed Tomas Reyes. The Kittiwake carries {1} passengers by moonlight."
    with StandIn(reader()) as server:
        chosen = server.settings("openai", cache_root=tmp_path / "cache", cache_backend="json")
        library = api.Library(tmp_path / "library", settings=Settings(**chosen))
        library.add(file("kept.txt", f"{FERRY} The Kittiwake carries 240 passengers."))
        library.add(file("secret.txt", secret.format("Zorblat", 99)))
        library.consolidate()
        library.add(file("secret.txt", secret.format("Quuxley", 98)))
        library.consolidate()
    words = b"zorblat|quuxley|bribed|moonlight"
    assert {"library.sqlite", "report.html"} <= {name for _, name in holders(words)}
    assert "cache" in {top for top, _ in holders(b"zorblat")}

    library.remove("secret.txt", purge=True)
    assert holders(words) == set()
    assert "cache" in {top for top, _ in holders(b"gannet")}
    assert filenames(library) == ["kept.txt"]


def test_a_damaged_journal_does_not_stop_a_purge(library, file):
    result = library.add(file("ferry.txt", FERRY))
    with (result.run_dir / "journal.jsonl").open("ab") as journal:
        journal.write(b"no event\n")
    library.remove(result.document_id, purge=True)
    assert not files_holding(library.path, b"kittiwake")


def test_a_purge_names_the_analyses_that_quote_the_document(library, file):
    library.add(file("ferry.txt", FERRY))
    consulting = api.Library(library.path, settings=Settings(rag_enabled=True))
    other = consulting.add(file("more.txt", "Norvane Marine sold the Kittiwake to Gannet Island."))
    (problem,) = library.remove("ferry.txt", purge=True).missing
    assert f"purge {other.document_id} too" in problem


def test_a_folder_of_the_users_own_is_never_taken_for_a_document(library, file):
    (own := library.path / "experiments" / "runs" / "first").mkdir(parents=True)
    (own / "scores.csv").write_text("1,2", encoding="utf-8")
    metadata = api.Metadata(output_path=library.path, document_id="experiments")
    with pytest.raises(api.AyExtractorError, match="no document of the library"):
        api.analyze(file("ferry.txt", FERRY), metadata)
    with pytest.raises(api.AyExtractorError, match="has no document"):
        library.remove("experiments", purge=True)
    assert (own / "scores.csv").exists()


def test_two_ids_may_not_differ_only_in_case(library, file):
    api.analyze(file("a.txt", FERRY), api.Metadata(output_path=library.path, document_id="Ferry"))
    with pytest.raises(api.AyExtractorError, match="only in case"):
        api.analyze(
            file("b.txt", TIDES), api.Metadata(output_path=library.path, document_id="ferry")
        )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_batch_takes_any_name_and_the_plainest_of_identical_files(library, file, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("ferry 2.txt", "ferry.txt", "ferry2.txt", os.fsdecode(b"caf\xe9 copy.txt")):
        file(f"in/{name}", FERRY)
    assert "caf" in library.batch(tmp_path / "in", workers=1).model_dump_json()
    assert filenames(library) == ["ferry.txt"]
    assert api.ask("Who built the Kittiwake?", library.path, sources=[tmp_path / "in"]).answered


def test_the_disagreement_in_the_examples_is_found_in_any_order(library, tmp_path):
    for path in sorted(EXAMPLES.iterdir()):
        library.add(path)
    (found,) = library.contradictions()
    quotes = {" ".join(side.quote.split()) for side in found.sides}
    assert quotes == {f"The Kittiwake carries {number} passengers." for number in (180, 240)}
    assert library.entities("SHA")[0].entity.corroboration == 3

    other = api.Library(tmp_path / "other")
    other.path.mkdir()
    for number, document in enumerate(reversed(library.documents())):
        shutil.copytree(library.path / document.document_id, other.path / str(number))
    mine, theirs = library.graph(), other.graph()
    assert dict(mine.nodes(data="canonical_name")) == dict(theirs.nodes(data="canonical_name"))
    assert set(mine.edges) == set(theirs.edges)


@pytest.mark.slow
def test_python_and_hnsw_are_one_node_each_across_real_readmes(library, real_documents):
    for name in ("faiss", "lancedb", "pgvector"):
        library.add(real_documents.parent / "vectordbs" / f"{name}.md")
    for name in ("Python", "HNSW"):
        (dossier,) = library.entities(name)
        assert dossier.entity.corroboration > 1
    assert library.contradictions() == []


def test_parsed_sentences_disagree_only_where_both_cannot_be_right(library, file):
    clashes = {
        "Helix Robotics was founded in {}.": ("2011", "2013"),
        "{} is the CEO of Helix Robotics.": ("Maria Santos", "David Chen"),
        "The capital of Veldonia is {}.": ("Port Aren", "Kestrel City"),
        "The Atlas Arm {} wireless charging.": ("supports", "does not support"),
        "The Orion Bridge is {} metres long.": ("420", "380"),
    }
    both_right = {
        "Helix Robotics had revenue of {}.": ("$12 million in 2022", "$15 million in 2023"),
        "Helix Robotics hired {} engineers.": ("40", "25"),
        "Helix Robotics acquired {}.": ("Nimbus Labs in 2019", "Quill Systems in 2020"),
        "{} is a director of Helix Robotics.": ("Tom Baker", "Ann Price"),
        "Lena Fischer visited {}.": ("Paris", "Rome"),
    }
    for side in (0, 1):
        said = [frame.format(words[side]) for frame, words in (clashes | both_right).items()]
        library.add(file(f"{side}.txt", " ".join(said)))
    found = {each.first.quote for each in library.contradictions()}
    assert found == {frame.format(words[0]) for frame, words in clashes.items()}
