"""The members of zip files and the attachments of messages are documents like any other."""

import pytest

from ayextractor import api
from tests.documents import zipped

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
