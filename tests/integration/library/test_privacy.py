import os
import stat

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.documents import files_holding
from tests.standins.reader import reader
from tests.standins.server import StandIn

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")


@pytest.fixture(autouse=True)
def generous_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(paths):
    return [path for path in paths if not path.is_symlink() and path.stat().st_mode & 0o077]


def test_all_that_the_program_writes_is_for_its_owner_only(tmp_path):
    (note := tmp_path / "note.txt").write_text("Norvane Marine built the Kittiwake.")
    made = tmp_path / "made"
    places = {"cache_root": made / "cache", "log_file": made / "logs" / "all.log"}
    stores = {"cache_backend": "json", "chunk_output_mode": "files_and_vectordb"}
    with StandIn(reader()) as server:
        settings = Settings(
            **server.settings("openai", **places), **stores, vector_db_type="sqlite"
        )
        library = api.Library(made / "library", settings=settings)
        analysis = library.add(note, tags=["ferry"])
    library = api.Library(library.path, settings=Settings(**places))
    answer = library.ask("Who built the Kittiwake?")
    library.consolidate()
    library.export(made / "graph.json")
    for run in (analysis, answer):
        api.export_run(run.run_id, made / "run.zip", library.path)
        api.import_run(made / "run.zip", made / "other")
    assert {"cache", "logs"} < {path.name for path in made.iterdir() if any(path.glob("*"))}
    assert open_to_others([made, *made.rglob("*")]) == []


def test_a_private_file_is_not_made_readable_in_a_library_that_is_open_to_all(tmp_path):
    library = api.Library(tmp_path / "library")
    (note := tmp_path / "note.txt").write_text("Norvane Marine built the Kittiwake.")
    library.add(note)
    library.report()
    for path in (library.path, *library.path.rglob("*")):
        path.chmod(path.stat().st_mode | stat.S_IROTH | stat.S_IXOTH)
    note.write_text("Zorblat Holdings pays Priya Raman.")
    note.chmod(0o600)
    library.add(note)
    library.report()
    holders = files_holding(library.path, b"zorblat")
    assert library.path / "library.sqlite" in holders
    assert open_to_others(holders) == []
