"""Uploads in real Chromium, and how the views keep up with the library."""

from playwright.sync_api import expect

from ayextractor import api
from tests.integration.server.browsing import key, move, pane, violations
from tests.integration.server.serving import served
from tests.integration.server.test_uploads import CORRECTED, NEWSLETTER, send, settled
from tests.places import AWKWARD


def add(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator("[type=file]").set_input_files(file)


def test_a_corrected_file_replaces_its_document_and_ends_its_contradiction(page, client, library):
    documents = {each["document_id"] for each in client.read("documents")}
    page.goto(client.page.replace("/?", "/contradictions?"))
    old = page.locator(".disagreement", has_text="180 passengers")
    expect(old).to_be_visible()

    cited = api.ask("How many passengers?", library, documents=[NEWSLETTER])
    source = f"/?source={cited.citations[0].document_id}&read_by={cited.run_id}"
    move(page, source)
    expect(pane(page, "Text")).to_contain_text("180 passengers")
    expect(page.locator(".source .warning")).to_have_count(0)

    move(page, "/library")
    add(page, NEWSLETTER, CORRECTED.encode())
    add(page, "payroll.pdf", (AWKWARD / "payroll.pdf").read_bytes())
    expect(page.get_by_label("The file's password")).to_be_visible()
    page.reload()
    expect(page.get_by_label("The file's password")).to_be_visible()
    expect(pane(page, "Uploads")).to_contain_text("Replace it, or keep both?")
    assert violations(page) == []
    key(page, "Replace").click()
    expect(pane(page, "Uploads")).to_contain_text("has replaced the earlier version")

    move(page, "/contradictions")
    expect(page.locator(".pane > header")).to_contain_text("pair")
    expect(old).to_have_count(0)
    assert {each["document_id"] for each in client.read("documents")} == documents
    move(page, source)
    expect(page.locator(".source .warning")).to_contain_text("has since been replaced")


def test_contradictions_keep_up_and_deny_nothing_while_files_are_read(page, tmp_path):
    with served(tmp_path) as client:
        page.goto(client.page.replace("/?", "/contradictions?"))
        none = page.get_by_text("found no contradiction")
        expect(none).to_be_visible()
        page.route(
            "**/api/v1/library",
            lambda route: route.fulfill(json=route.fetch().json() | {"reading": 2}),
        )
        expect(page.get_by_text("2 files still being read")).to_be_visible()
        expect(none).to_have_count(0)
        page.unroute_all(behavior="wait")

        send(client, "fleet.txt", "The ferry Kittiwake carries 180 passengers.")
        settled(client)
        (asking,) = send(client, "fleet.txt", "The ferry Kittiwake carries 240 passengers.")
        client.post(f"uploads/{asking['id']}", json={})
        expect(page.locator(".disagreement .file")).to_have_count(2)
        expect(page.locator(".disagreement .file", has_text="fleet.txt (2)")).to_have_count(1)

        send(client, "fares.csv", "Route,Fare\nSkerry,12\nTarnmouth,9\n")
        settled(client)
        move(page, "/search?q=Skerry")
        expect(page.locator(".hit td mark")).to_have_text("Skerry")

        send(client, "weather.txt", "It rained. It was cold.")
        empty = settled(client)["weather.txt"]["document_id"]
        move(page, f"/graph?document={empty}")
        expect(page.get_by_text("This document names no entities")).to_be_visible()
        page.get_by_label("Graph of").select_option(label="fleet.txt (2)")
        expect(page.locator(".node", has_text="Kittiwake")).to_be_visible()


def test_a_hit_opens_its_source_and_back_shows_nothing_of_an_erased_document(page, client, library):
    page.goto(client.page.replace("/?", "/search?q=Donnelly&"))
    page.locator(".hit .quoted", has_text="Maeve").click()
    expect(page.locator(".source mark", has_text="Donnelly").last).to_be_visible()
    (erased,) = (d["document_id"] for d in client.read("documents") if d["filename"] == NEWSLETTER)
    move(page, f"/graph?document={erased}")
    expect(page.locator(".node", has_text="Maeve")).to_be_visible()
    move(page, "/library")
    listed = pane(page, "Documents").get_by_role("link", name=NEWSLETTER)
    expect(listed).to_be_visible()

    api.Library(library).remove(erased, purge=True)
    expect(listed).to_have_count(0)
    page.evaluate(
        """() => new MutationObserver(() => {
            window.leaked ||= document.body.textContent.includes("Maeve");
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    for _ in ("graph", "source"):
        page.go_back()
        expect(page.get_by_role("alert")).to_contain_text("has no document")
    assert page.evaluate("window.leaked") is False
