"""The members of zip files and the attachments of messages are documents like any other."""

import json

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from ayextractor.core.errors import UnreadableDocument
from tests.documents import files_holding, png, zipped
from tests.office_files import eml

FERRY = "Norvane Marine built the Kittiwake."
TIDES = "Arden Tidal Energy operates six turbines."
FARES = "Gannet Ferries charges nine euros."


@pytest.fixture
def library(tmp_path):
    return api.Library(tmp_path / "library")


def filenames(library):
    return sorted(document.filename for document in library.documents())


def test_a_batch_follows_the_members_of_a_zip_file(library, tmp_path):
    path = tmp_path / "files.zip"
    path.write_bytes(zipped({"ferry.txt": FERRY, "tides.txt": TIDES, "fares.txt": FARES}))
    library.batch(path, workers=1)
    before = {document.filename: document.document_id for document in library.documents()}

    path.write_bytes(zipped({"old/boat.txt": FERRY, "tides.txt": TIDES.replace("six", "ten")}))
    result = library.batch(path, workers=1)
    assert [each.filename for each in result.set_aside] == ["fares.txt"]
    assert {document.filename: document.document_id for document in library.documents()} == {
        "boat.txt": before["ferry.txt"],
        "tides.txt": before["tides.txt"],
    }
    assert "ten turbines" in library.search("turbines").hits[0].text

    path.write_bytes(path.read_bytes()[:-30])
    result = library.batch(path, workers=1)
    assert (result.errors, result.set_aside) == (1, [])


def test_adding_bytes_adds_each_member_and_says_what_failed(library):
    content = zipped({"a.txt": FERRY, "b.txt": TIDES, "c.rtf": b"{\\rtf1 cut", "d.bin": b"\0"})
    result = library.add(api.DocumentInput(content=content, filename="files.zip"), tags=["dock"])
    assert [each.filename for each in (result, *result.others)] == ["a.txt", "b.txt"]
    assert result.status == "degraded" and "c.rtf was not read" in result.missing[0]
    assert "d.bin was skipped" in result.warnings[-1]
    assert [each.tags for each in library.documents()] == [["dock"]] * 2
    assert library.remove("files.zip").members == ["a.txt", "b.txt"]
    assert len(library.restore("files.zip")) == 2


def test_an_attachment_goes_with_the_last_file_that_holds_it(library, tmp_path):
    for name, text in (("a.eml", FARES), ("copy.eml", FARES), ("b.eml", TIDES)):
        (tmp_path / name).write_bytes(eml(text, attachments={"ferry.txt": FERRY.encode()}))
        library.add(tmp_path / name)
    assert "stays" in library.remove("a.eml", purge=True).missing[0]
    assert library.document("ferry.txt").path == str(tmp_path / "b.eml" / "ferry.txt")
    assert library.remove("b.eml", purge=True).members == ["ferry.txt"]
    assert not files_holding(library.path, b"Kittiwake")


def test_an_attachment_that_was_also_given_alone_stays(library, tmp_path):
    (path := tmp_path / "a.eml").write_bytes(eml(FARES, attachments={"ferry.txt": FERRY.encode()}))
    library.add(path)
    library.add(api.DocumentInput(content=FERRY.encode(), filename="boat.txt"))
    library.remove("a.eml", purge=True)
    assert filenames(library) == ["boat.txt"]


def test_an_attachment_is_purged_alone_and_goes_with_its_message(library, tmp_path):
    attached = {"ferry.txt": FERRY.encode(), "tides.txt": TIDES.encode()}
    (path := tmp_path / "mail.eml").write_bytes(content := eml(FARES, attachments=attached))
    output = CliRunner().invoke(app, ["analyze", str(path), "-o", str(library.path), "--json"])
    lines = [json.loads(line) for line in output.stdout.splitlines()]
    assert [line["source"] for line in lines] == [str(path / name) for name in ("", *attached)]
    assert "Ana Roos" in {claim.subject for claim in library.add(path).claims()}

    library.remove("ferry.txt", purge=True)
    assert b"Tm9ydmFuZS" in content and not files_holding(library.path, b"Kittiwake|Tm9ydmFuZS")
    assert library.remove("mail.eml").members == ["tides.txt"]
    assert filenames(library) == []
    library.restore("mail.eml")
    assert filenames(library) == ["mail.eml", "tides.txt"]
    library.remove("mail.eml", purge=True)
    assert not files_holding(library.path, b"turbines|Gannet")


def test_a_zip_file_is_removed_whole_but_for_what_lies_elsewhere_too(library, tmp_path):
    (path := tmp_path / "files.zip").write_bytes(zipped({"a.txt": FERRY, "b.txt": TIDES}))
    (loose := tmp_path / "loose.txt").write_text(TIDES)
    library.add(path)
    library.add(loose)
    assert library.remove("files.zip").members == ["a.txt"]
    assert len(filenames(library)) == 1


def test_archives_that_pass_a_limit_together_are_refused_with_that_limit(tmp_path):
    inner = zipped({"a.txt": bytes(400_000)})
    (path := tmp_path / "a.zip").write_bytes(zipped({f"{n}.zip": inner for n in range(5)}))
    library = api.Library(tmp_path / "library", settings=Settings(max_archive_size_mb=1))
    with pytest.raises(UnreadableDocument, match="MAX_ARCHIVE_SIZE_MB"):
        library.add(path)


def test_a_photo_in_a_message_does_not_degrade_it(library, tmp_path):
    (path := tmp_path / "mail.eml").write_bytes(eml(FARES, attachments={"logo.png": png()}))
    result = library.add(path)
    assert result.status == "analyzed" and "logo.png was skipped" in result.warnings[-1]
