"""The queue of uploads, which outlives its server."""

import time

from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from tests.documents import files_holding, zipped
from tests.integration.server.serving import PATIENCE_SECONDS, served
from tests.office_files import eml
from tests.places import EXAMPLES
from tests.unit.readers.pdf.sheets import Sheet, prose

NEWSLETTER = "island-newsletter.txt"
CORRECTED = (EXAMPLES / NEWSLETTER).read_text(encoding="utf-8").replace("180", "240")


def send(client, name, content, **fields):
    reply = client.post("uploads", files={"file": (name, content)}, data=fields)
    return reply.raise_for_status().json()


def settled(client):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while client.read("library")["reading"]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return {each["name"]: each for each in client.read("uploads")}


def answer(client, upload, **given):
    client.post(f"uploads/{upload['id']}", json=given).raise_for_status()
    return settled(client)[upload["name"]]


def test_keeping_both_gives_two_labels_and_known_bytes_ask_nothing(client):
    revision = client.read("library")["revision"]
    send(client, NEWSLETTER, (EXAMPLES / NEWSLETTER).read_bytes())
    assert settled(client)[NEWSLETTER]["copy_of"] == NEWSLETTER

    (asking,) = send(client, NEWSLETTER, CORRECTED)
    other = next(d for d in client.read("documents") if d["filename"] != NEWSLETTER)
    wrong = client.post(f"uploads/{asking['id']}", json={"replaces": other["document_id"]})
    assert (asking["status"], wrong.status_code) == ("asking", 404)
    kept = answer(client, asking)
    labels = {each["document_id"]: each["label"] for each in client.read("documents")}
    assert labels[asking["namesakes"][0]] == f"{EXAMPLES.name}/{NEWSLETTER}"
    assert (labels[kept["document_id"]], kept["copy_of"]) == (NEWSLETTER, None)
    assert client.read("library")["revision"] != revision


def test_a_new_server_resumes_interrupted_uploads_and_lists_those_that_failed(tmp_path):
    sheet = Sheet(encrypt="quince")
    sheet.put(60, 100, prose(1))
    with served(tmp_path) as client:
        send(client, "locked.pdf", sheet.content())
        send(client, "large.txt", b"", size=10**12)
        send(client, "paused.txt", "Ada Quill keeps the Skerrow Light.", paused=True)
        assert settled(client)["paused.txt"]["status"] == "paused"
        send(
            client,
            "two.zip",
            zipped({"a.txt": "Norvane built the Tern.", "b.txt": "Arden sold it."}),
        )
    with served(tmp_path) as client:
        uploads = settled(client)
        assert {d["filename"] for d in client.read("documents")} == {"a.txt", "b.txt"}
        assert "limit" in uploads["large.txt"]["cause"]
        assert uploads["paused.txt"]["status"] == "paused"
        assert answer(client, uploads["paused.txt"])["run_id"] == uploads["paused.txt"]["run_id"]
        assert answer(client, uploads["locked.pdf"], password="pear")["needs_password"]
        assert answer(client, uploads["locked.pdf"], password="quince")["status"] == "done"
        client.delete(f"uploads/{uploads['large.txt']['id']}").raise_for_status()
        assert len(client.read("documents")) == 4
    assert not any((tmp_path / "library.uploads").iterdir())


def test_a_version_that_cannot_be_read_replaces_nothing(client):
    before = client.read("documents")
    (asking,) = send(client, NEWSLETTER, b"%PDF-1.7 cut short")
    assert answer(client, asking, replaces=asking["namesakes"][0])["status"] == "failed"
    assert client.read("documents") == before
    assert client.read("search", q="Donnelly")["hits"][0]["filename"] == NEWSLETTER
    send(client, NEWSLETTER, CORRECTED)
    assert [each["status"] for each in client.read("uploads")] == ["asking"]


def test_a_purge_takes_the_next_version_that_waits(client, library):
    (asking,) = send(client, NEWSLETTER, CORRECTED, paused=True)
    assert answer(client, asking, replaces=asking["namesakes"][0])["status"] == "paused"
    client.post(f"runs/{client.read('uploads')[0]['run_id']}/controls/stop")
    api.Library(library).remove(asking["namesakes"][0], purge=True)
    assert client.read("uploads") == []
    assert not any((library / "library.uploads").iterdir())


def test_erasing_a_message_erases_its_attachments_read_or_not(tmp_path):
    locked = Sheet(encrypt="quince")
    locked.put(60, 100, prose(1))
    attached = {"tern.txt": b"Norvane built it.", "tern.pdf": locked.content(), "tern.bin": b"\0"}
    with served(tmp_path) as client:
        send(client, "mail.eml", eml("Arden sold it.", attachments=attached))
        mail = settled(client)["mail.eml"]["document_id"]
        assert client.delete(f"documents/{mail}?purge=true").json()["members"] == ["tern.txt"]
        assert client.read("documents") == client.read("uploads") == []
    assert not files_holding(tmp_path, rb"Norvane|Arden|tern\.(txt|pdf|bin)")


def test_the_terminal_and_the_report_tell_equal_names_apart(tmp_path):
    library = api.Library(tmp_path / "library")
    for year, passengers in ((2023, 180), (2024, 240)):
        (file := tmp_path / str(year) / "fleet.txt").parent.mkdir()
        file.write_text(f"The ferry Kittiwake carries {passengers} passengers.", encoding="utf-8")
        library.add(file)
    pages = [library.report().read_text(encoding="utf-8")]
    for command in (["docs", "list"], ["search", "ferry"], ["entity", "Kittiwake"]):
        pages.append(CliRunner().invoke(app, [*command, "-o", str(library.path)]).output)
    assert all("2023/fleet.txt" in page and "2024/fleet.txt" in page for page in pages)
