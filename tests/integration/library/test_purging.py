import re
import zipfile

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from ayextractor.library.layout import ENRICHED_TEXT
from tests.documents import files_holding
from tests.stored_library import FOLDER

SECRET = "Zorblat Holdings bribed Quuxley Vandersnatch by moonlight aboard the Kittiwake."
FERRY = "Norvane Marine built the Kittiwake."


@pytest.fixture
def library(tmp_path):
    places = {"cache_root": tmp_path / "kept" / "cache", "log_file": tmp_path / "kept" / "all.log"}
    settings = Settings(**places, log_level="DEBUG")
    return api.Library(tmp_path / "kept" / "library", settings=settings)


def answer_of(library, run_id):
    return api.Debugger(library.path).run(run_id).view().result


def test_a_purge_erases_every_word_but_only_the_questions_that_cite_it(library, tmp_path):
    stores = library.settings.changed({"chunk_output_mode": "files_and_both_db"})
    for name, text in {"ferry.txt": FERRY, "blackbook.txt": SECRET}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        api.Library(library.path, settings=stores).add(tmp_path / name)
    reading = library.ask("Who built the Kittiwake?")
    citing = library.ask("Whom did Zorblat Holdings bribe?")
    library.merge("Norvane Marine", "Zorblat Holdings")
    library.consolidate()
    assert {citation.filename for citation in reading.citations} == {"ferry.txt"}

    places = [f"--set={n}={getattr(library.settings, n)}" for n in ("cache_root", "log_file")]
    command = ["docs", "remove", "blackbook.txt", "--purge", "-o", str(library.path), *places]
    said = CliRunner().invoke(app, command).stdout
    assert re.search(f"citing it.*{citing.run_id}.*\n.*read it.*{reading.run_id}", said)
    words = b"zorblat|bribe|quuxley|vandersnatch|moonlight|blackbook"
    assert files_holding(tmp_path / "kept", words) == []

    kept = answer_of(library, reading.run_id)
    assert (kept.answer, kept.citations) == (reading.answer, reading.citations)
    assert [run.run_id for run in api.runs(library.path) if run.kind == "research"] == [kept.run_id]
    with pytest.raises(api.AyExtractorError, match="erased with a purged document"):
        api.replay(reading.run_id, library.path)


def test_a_purge_takes_the_files_name_from_a_question_that_had_it_as_a_source(library, tmp_path):
    files = [tmp_path / "ferry.txt", tmp_path / "blackbook.txt"]
    for file, text in zip(files, (FERRY, SECRET), strict=True):
        file.write_text(text, encoding="utf-8")
    asked = library.ask("Who built the Kittiwake?", sources=list(map(str, files)))
    removal = library.remove(library.add(files[1]).document_id, purge=True)
    assert removal.runs_stripped == [asked.run_id]
    assert files_holding(library.path, b"blackbook") == []
    assert [each.source for each in answer_of(library, asked.run_id).files] == [str(files[0])]


def test_a_question_whose_result_is_unreadable_cannot_be_cleared_and_is_deleted(library):
    library.add(api.DocumentInput(content=FERRY))
    secret = library.add(api.DocumentInput(content=SECRET))
    asked = library.ask("Who built the Kittiwake?")
    (asked.run_dir / "outputs" / "result.json").write_text('{"result": {"answer": "Zorblat"}}')
    assert library.remove(secret.document_id, purge=True).runs_erased == [asked.run_id]
    assert files_holding(library.path, b"zorblat") == []


def test_a_question_that_never_read_the_document_still_replays(library, tmp_path):
    library.add(api.DocumentInput(content=FERRY))
    earlier = library.ask("Who built the Kittiwake?")
    removal = library.remove(library.add(api.DocumentInput(content=SECRET)).document_id, purge=True)
    assert (removal.runs_erased, removal.runs_stripped) == ([], [])
    assert api.replay(earlier.run_id, library.path).identical


def test_a_purge_reaches_the_questions_of_format_1(library):
    with zipfile.ZipFile(FOLDER / "format-1.zip") as archive:
        archive.extractall(library.path)
    answered, paused = (run.run_id for run in api.runs(library.path) if run.kind == "research")
    before = answer_of(library, answered)
    cited = {citation.document_id for citation in before.citations}
    texts = {
        each.document_id: (library.document(each.document_id).run_dir / ENRICHED_TEXT).read_text()
        for each in library.documents()
    }
    (uncited,) = texts.keys() - cited
    words = b"slack water|sonar|subsea|flow battery"
    assert re.search(words, texts[uncited].encode()) and files_holding(library.path / "runs", words)

    removal = library.remove(uncited, purge=True)
    assert (removal.runs_erased, removal.runs_stripped) == ([], [answered, paused])
    assert files_holding(library.path.parent, words) == []
    assert answer_of(library, answered).answer == before.answer
    with api.Debugger(library.path) as debugger:
        debugger.run(paused).resume()
        assert debugger.run(paused).result().iterations
    assert answered in library.remove(cited.pop(), purge=True).runs_erased
