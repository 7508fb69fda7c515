"""Home, conversations and the source beside them, in real Chromium."""

import re
import threading

from playwright.sync_api import expect

from ayextractor import api
from ayextractor.api import conversations
from ayextractor.models.downloads import hub
from ayextractor.models.local import catalog
from tests.integration.server.browsing import key, move, violations
from tests.integration.server.serving import served
from tests.places import EXAMPLES


def say(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    key(page, "Ask").click()


def turn(page, number):
    return page.locator(".turn").nth(number)


def test_an_empty_library_leads_to_a_cited_answer(page, tmp_path):
    with served(tmp_path / "new") as client:
        page.goto(client.page)
        expect(page.get_by_text("The library is empty")).to_be_visible()
        assert violations(page) == []
        page.locator("[type=file]").set_input_files(EXAMPLES / "harbour-review.md")
        page.get_by_label("Suggested questions").get_by_role("button").first.click()
        expect(turn(page, 0).locator(".answer")).to_have_attribute("data-short", "true")
        turn(page, 0).get_by_label("Citation 1").first.click()
        lit = page.locator("dialog mark.lit").first
        expect(lit).to_contain_text(turn(page, 0).locator("strong").first.inner_text())
        answer = turn(page, 0).bounding_box()
        assert answer["x"] + answer["width"] <= lit.bounding_box()["x"]
        assert violations(page) == []


def test_a_conversation_is_followed_up_corrected_limited_and_kept(page, client, monkeypatch):
    page.goto(client.page)
    page.get_by_label("Question", exact=True).fill("Who built the Kittiwake?")
    page.get_by_role("link", name="Contradictions").click()
    page.go_back()
    key(page, "Ask").dblclick()
    expect(turn(page, 0).locator(".answer")).to_contain_text("Norvane Marine")
    expect(turn(page, 0).locator(".verdict")).to_have_text("Well supported")
    assert len(client.read("conversations")) == 1

    reached, go_on, rewrite = threading.Event(), threading.Event(), conversations.standalone

    def held(*arguments):
        reached.set()
        go_on.wait()
        return rewrite(*arguments)

    monkeypatch.setattr(conversations, "standalone", held)
    try:
        say(page, "who is its chief engineer?")
        assert reached.wait(60)
        page.reload()
        expect(turn(page, 1).get_by_role("status")).to_contain_text("Working out what you mean")
    finally:
        go_on.set()
    expect(turn(page, 1).locator("q")).to_have_text("Who is Norvane Marine's chief engineer?")
    expect(turn(page, 1).locator(".answer")).to_contain_text("Ingrid Halvorsen")

    key(page, "All documents").click()
    page.get_by_role("checkbox", name="island-newsletter.txt").check()
    key(page, "Use 1 document").click()
    expect(key(page, "island-newsletter.txt")).to_be_visible()
    key(page, "Correct it").click()
    page.get_by_label("The question as you mean it").fill("What is the capital of Peru?")
    page.keyboard.press("Enter")
    expect(turn(page, 1).locator(".verdict")).to_have_text("No answer found")
    expect(turn(page, 1).locator(".answer")).not_to_contain_text("harbour-review.md")

    key(page, "Rename").click()
    page.get_by_label("Name", exact=True).fill("The ferry")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Conversations")).to_contain_text("The ferry")
    turn(page, 0).get_by_role("link", name="Why?").click()
    expect(page.locator(".outcome")).to_contain_text("Norvane Marine")
    page.go_back()
    key(page, "Delete").click()
    key(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text("What you ask is kept here")).to_be_visible()


def test_a_download_is_announced_and_shown(page, client, monkeypatch):
    model = "google/flan-t5-base"
    monkeypatch.setattr(
        catalog,
        "is_fetched",
        lambda name, _, real=catalog.is_fetched: name != model and real(name, _),
    )
    page.goto(client.page)
    expect(page.get_by_text("The first question downloads 993 MB")).to_be_visible()
    monkeypatch.setattr(catalog, "fetching", {model})
    monkeypatch.setitem(hub.received, max(catalog.files_of(model), key=lambda f: f.size), 10**8)
    expect(page.locator(".downloads")).to_contain_text("100 MB of 993 MB")


def test_a_hit_opens_with_the_searched_words_marked_and_equal_names_apart(page, tmp_path):
    for year in ("2023", "2024"):
        (file := tmp_path / year / "minutes.md").parent.mkdir()
        file.write_text(f"In {year} the council bought two ferries from {year} Yards.")
        api.Library(tmp_path / "library").add(file)
    with served(tmp_path / "library") as client:
        page.goto(client.page)
        move(page, "/search?q=the+ferry")
        expect(page.locator(".hit .file").filter(has_text="2023/minutes.md")).to_be_visible()
        page.locator(".hit .quoted").first.click()
        expect(page.locator("dialog mark.found")).to_have_text(["ferries"])
        expect(page.locator("dialog h2")).to_have_text(re.compile(r"202\d/minutes.md"))


def test_advice_for_a_terminal_is_folded_away(page, tmp_path):
    with served(tmp_path / "new", max_document_tokens=50) as client:
        page.goto(client.page)
        page.locator("[type=file]").set_input_files(EXAMPLES / "harbour-review.md")
        alert = page.get_by_role("alert")
        expect(alert).to_contain_text("tokens")
        assert "MAX_DOCUMENT_TOKENS" not in alert.inner_text()
        alert.get_by_text("For whoever set this up").click()
        assert "MAX_DOCUMENT_TOKENS" in alert.inner_text()


def test_an_old_answer_opens_its_document_as_it_was(page, tmp_path):
    file, library = tmp_path / "note.md", api.Library(tmp_path / "library")
    file.write_text("Ada Quill built the ferry Petrel.")
    library.add(file)
    kept = api.Conversations(library.path)
    kept.ask(kept.open("old").id, "Who built the Petrel?")
    file.write_text("This note was withdrawn by the harbour office in May.")
    library.add(file)
    with served(library.path) as client:
        page.goto(client.page)
        page.get_by_role("link", name="Who built the Petrel?").click()
        page.get_by_label("Citation 1").first.click()
        expect(page.locator("dialog mark.lit")).to_have_text("Ada Quill built the ferry Petrel.")
