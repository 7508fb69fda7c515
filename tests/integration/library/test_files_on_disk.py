"""Documents stay right when their files are alike, renamed, moved or deleted."""

import hashlib
import json
import shutil
import threading

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from tests.documents import docx, files_holding

FERRY = "Norvane Marine built the Kittiwake."
TIDES = "Arden Tidal Energy operates six turbines."
FARES = "Gannet Ferries charges nine euros."


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project" / "docs").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def library(project):
    return api.Library(project / "output")


@pytest.fixture
def file(project):
    def write(name, content):
        path = project / "docs" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def filenames(library):
    return sorted(document.filename for document in library.documents())


def found(library, query):
    return " ".join(f"{hit.filename}: {hit.text}" for hit in library.search(query).hits)


def command(library, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "-o", str(library.path), "--json"])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("txt", "Brakes ✓", "Brakes ✗"),
        ("txt", "It draws 5 mW.", "It draws 5 MW."),
        ("txt", "No, more delays.", "No more delays."),
        ("txt", "Owed    Paid\n4000\n", "Owed    Paid\n        4000\n"),
        ("md", "|Who|Owed|Paid|\n|-|-|-|\n|Bo|4000||", "|Who|Owed|Paid|\n|-|-|-|\n|Bo||4000|"),
    ],
)
def test_texts_that_differ_in_any_sign_or_place_are_both_stored(library, file, suffix, one, other):
    library.add(file(f"a.{suffix}", one))
    assert library.add(file(f"b.{suffix}", other)).status == "analyzed"
    assert filenames(library) == [f"a.{suffix}", f"b.{suffix}"]


def test_a_false_copy_of_format_1_is_taken_in_and_replaces_nothing(library, file):
    first = library.add(file("a.txt", "Brakes ✓"))
    failed = file("b.txt", "Brakes ✗")
    copy = {
        "filename": "b.txt",
        "path": str(failed.resolve()),
        "sha256": hashlib.sha256(failed.read_bytes()).hexdigest(),
        "format": "txt",
        "content_hash": first.fingerprint.content_hash,
    }
    notes = json.dumps({"format_version": 1, "copies": [copy]})
    (first.output_dir / "document.json").write_text(notes, encoding="utf-8")
    library.rebuild()
    assert library.add(failed).status == "analyzed"
    assert filenames(library) == ["a.txt", "b.txt"]


@pytest.mark.parametrize("how", ["renamed", "copied", "renamed in format 1"])
def test_a_library_follows_its_files_to_a_new_folder(library, file, project, how):
    first = library.add(file("note.txt", FERRY))
    new = project.with_name("renamed")
    if "format 1" in how:
        (library.path / "library.locations.json").unlink(missing_ok=True)
    shutil.copytree(project, new, symlinks=True) if how == "copied" else project.rename(new)
    library, note = api.Library(new / "output"), new / "docs" / "note.txt"
    note.write_text(TIDES, encoding="utf-8")
    assert library.add(note).document_id == first.document_id
    library.remove(str(note), purge=True)
    assert not files_holding(library.path, b"kittiwake|turbines")


def test_format_1_follows_its_files_out_of_a_folder_that_stays(library, file, project):
    first = library.add(file("note.txt", FERRY))
    (library.path / "library.locations.json").unlink(missing_ok=True)
    (new := project / "archive").mkdir()
    for name in ("docs", "output"):
        (project / name).rename(new / name)
    assert api.Library(new / "output").document(first.document_id).path == str(
        (new / "docs" / "note.txt").resolve()
    )


def test_a_watch_runs_batches_with_its_options_until_it_is_stopped(library, file):
    folder, stop = file("note.txt", FERRY).parent, threading.Event()
    library.watch(folder, on_batch=lambda _: stop.set(), stop=stop, seconds=0, tags=["inbox"])
    assert [each.filename for each in library.documents("inbox")] == ["note.txt"]


def test_a_file_that_format_1_took_in_twice_after_a_move_is_one_document(library, file, project):
    library.add(file("note.txt", FERRY))
    new = project.rename(project.with_name("renamed"))
    library, note = api.Library(new / "output"), new / "docs" / "note.txt"
    locations = library.path / "library.locations.json"
    locations.write_text(json.dumps({"library": str(library.path.resolve())}), encoding="utf-8")
    note.write_text(TIDES, encoding="utf-8")
    second = library.add(note)
    assert len(library.documents()) == 2

    locations.unlink()
    assert [document.document_id for document in library.documents()] == [second.document_id]
    library.remove(str(note), purge=True)
    assert not files_holding(library.path, b"kittiwake|turbines")


def test_a_library_that_moves_alone_leaves_its_files_where_they_are(library, file, tmp_path):
    first = library.add(file("note.txt", FERRY))
    (tmp_path / "elsewhere" / "docs").mkdir(parents=True)
    (stranger := tmp_path / "elsewhere" / "docs" / "note.txt").write_text(FARES, encoding="utf-8")
    library = api.Library(library.path.rename(tmp_path / "elsewhere" / "output"))
    assert library.add(stranger).document_id != first.document_id
    assert library.add(file("note.txt", TIDES)).document_id == first.document_id


def test_a_renamed_file_is_cited_by_its_new_name(library, file):
    old = file("old.txt", FERRY)
    library.add(old)
    new = old.rename(old.with_name("new.txt"))
    file("old.txt", TIDES)  # its old name is in use again
    library.add(new)
    assert found(library, "Kittiwake").startswith("new.txt")

    new.unlink()
    library.add(file("saved as.docx", docx(f"<w:p><w:r><w:t>{FERRY}</w:t></w:r></w:p>")))
    assert filenames(library) == ["saved as.docx"]


def test_removing_a_copy_keeps_its_original(library, file):
    library.add(file("a.txt", FERRY))
    library.add(copy := file("copy.txt", FERRY))
    assert library.remove(str(copy), purge=True).copy_of == "a.txt"
    assert [(d.filename, d.copies) for d in library.documents()] == [("a.txt", [])]


def test_a_batch_makes_the_library_match_its_folder(library, file, project):
    file("kept.txt", FERRY), file("edited.txt", FARES)
    draft = file("draft.txt", TIDES)
    library.batch(project / "docs", workers=1)
    by_hand = file("by hand.txt", "Tomas Reyes steers the ferry.")
    library.add(by_hand)
    by_hand.unlink()
    draft.unlink()

    narrow = api.Library(library.path, settings=Settings(batch_scan_formats=["md"]))
    narrow.batch(project / "docs")
    assert command(library, "batch", project / "docs", "--keep-missing")[0] == 0
    (project / "docs").rename(project / "unmounted")
    (project / "docs").mkdir()
    library.batch(project / "docs")
    (project / "docs").rmdir()
    (project / "unmounted").rename(project / "docs")
    assert len(filenames(library)) == 4

    status, lines = command(library, "batch", project / "docs")
    (gone,) = (line for line in lines if line["status"] == "set_aside")
    assert (status, gone["source"]) == (0, str(draft.resolve()))
    assert filenames(library) == ["by hand.txt", "edited.txt", "kept.txt"]
    assert "turbines" not in found(library, "turbines")

    assert command(library, "docs", "restore", "--all")[0] == 0
    library.batch(project / "docs")
    assert "turbines" in found(library, "turbines")

    file("edited.txt", b"")
    for name in ("batch", "analyze"):
        (failed,) = (line for line in command(library, name, project / "docs")[1] if line["error"])
        assert "earlier version still answers" in failed["error"]


def test_an_inbox_keeps_what_it_has_handed_in(library, file, project):
    first = file("monday.txt", FERRY)
    library.batch(project / "docs", workers=1)
    first.unlink()
    file("tuesday.txt", TIDES)
    for _ in range(2):
        assert library.batch(project / "docs", workers=1).set_aside == []
    assert filenames(library) == ["monday.txt", "tuesday.txt"]


def test_a_backup_beside_an_edited_file_takes_neither_its_id_nor_its_place(library, file, project):
    first = library.add(file("note.txt", FERRY))
    file("note.txt", TIDES), file("backup of the note.txt", FERRY)
    library.batch(project / "docs", workers=1)
    assert filenames(library) == ["backup of the note.txt", "note.txt"]
    assert library.document("note.txt").document_id == first.document_id


def test_search_works_on_a_disk_that_filled_up_during_an_analysis(library, file):
    resource = pytest.importorskip("resource")
    result = library.add(file("a.txt", FERRY))
    (result.output_dir / "runs" / "just begun").mkdir()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        hits = found(library, "Kittiwake")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert FERRY in hits
