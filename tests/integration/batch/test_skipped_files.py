import json
import os

import pytest
from typer.testing import CliRunner

from ayextractor.cli.app import app
from tests.documents import png
from tests.office_files import eml

pytestmark = pytest.mark.parametrize("command", ["analyze", "batch"])


def lines_of(command, folder, *more):
    arguments = [command, str(folder), "-o", str(folder.parent / "library"), "--json", *more]
    result = CliRunner().invoke(app, arguments)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    return result.exit_code, {os.path.relpath(line["source"], folder): line for line in lines}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "model.bin").write_bytes(b"\x00\x01")
    (folder / ".draft.txt").write_text("Norvane Marine built the Kittiwake.")
    return folder


def test_a_folder_of_only_skipped_files_fails_and_gives_each_a_line(command, folder):
    status, lines = lines_of(command, folder)
    assert status == 1
    assert {name: line["status"] for name, line in lines.items()} == {
        "model.bin": "skipped",
        ".draft.txt": "skipped",
    }
    assert "extension" in lines["model.bin"]["warnings"][0]


def test_an_empty_folder_fails(command, tmp_path):
    (tmp_path / "in").mkdir()
    assert lines_of(command, tmp_path / "in")[0] == 1


@pytest.mark.skipif(os.name == "nt", reason="needs the right to make links")
def test_no_link_is_followed_out_of_the_folder(command, folder, tmp_path):
    (private := tmp_path / "private").mkdir()
    (private / "pay.txt").write_text("Priya Raman earns 90,000 euros.")
    (folder / "pay.txt").symlink_to(private / "pay.txt")
    (folder / "more").symlink_to(private)
    (folder / "loop.bin").symlink_to(folder / "loop.bin")
    (folder / "scans").mkdir()
    for name in ("1.png", "2.png"):
        (folder / "scans" / name).symlink_to(private / "pay.txt")
    _, lines = lines_of(command, folder)
    for name in ("pay.txt", "more", "scans/1.png", "scans/2.png"):
        assert "leads out of the folder" in lines[name]["warnings"][0]
    assert {line["status"] for line in lines.values()} == {"skipped"}


def test_a_photo_without_words_is_skipped_unless_nothing_else_is_read(command, folder):
    (folder / "logo.png").write_bytes(png())
    assert lines_of(command, folder)[0] == 1
    attached = {"photo.png": png(200, 100)}
    (folder / "mail.eml").write_bytes(eml("Gannet Ferries charges 9 euros.", attachments=attached))
    status, lines = lines_of(command, folder)
    assert (status, lines["mail.eml"]["status"]) == (0, "analyzed")
    for line in (lines["logo.png"], lines[f"mail.eml{os.sep}photo.png"]):
        assert (line["status"], line["warnings"]) == ("skipped", ["the picture holds no text"])
