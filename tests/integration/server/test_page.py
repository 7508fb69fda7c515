"""The page in real Chromium, on real runs."""

import json
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from ayextractor.engine import registry
from tests.integration.server.browsing import key, misfits, move, pane, violations
from tests.integration.server.serving import ENGINEER, served
from tests.places import AWKWARD, EXAMPLES
from tests.programs import free_ports
from tests.standins import reader
from tests.standins.server import KEY, StandIn

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
PLUGIN = """
from dataclasses import dataclass
from pydantic import BaseModel, SecretStr
from ayextractor.api.extensions import *

class Config(BaseModel):
    api_key: SecretStr

@dataclass
class Loop:
    state: ResearchState

@register("reason.hasty")
def hasty(data: Loop, config: Config, ctx: Context) -> ResearchState:
    return data.state.model_copy(update={"decision": Decision(action="stop", reason="Enough.")})
"""


def stage(page, name):
    return page.locator(f"[data-stage={name}]")


def reaches(page, state):
    expect(page.locator(".readout [role=status]")).to_have_text(re.compile(rf"^{state}"))


def pauses_before(page, step):
    reaches(page, f"paused ?before {step}")


def open_runs(page, url):
    page.goto(url)
    page.get_by_role("navigation").get_by_role("link", name="Runs").click()


def ask(page, question, *breakpoints):
    page.get_by_label("Question", exact=True).fill(question)
    for name in breakpoints:
        page.get_by_label(f"Break before {name}").click()
    key(page, "Ask").click()
    page.wait_for_url("**/runs/*")


@pytest.fixture
def unread(tmp_path):
    """A server whose questions read the examples anew, so that the extract stage has work."""
    with served(tmp_path / "empty", [str(EXAMPLES)], research_publish=False) as client:
        yield client


def test_a_question_is_paused_changed_forked_compared_and_exported(page, unread):
    client = unread
    open_runs(page, client.page)
    ask(page, ENGINEER, "extract")
    pauses_before(page, "extract, loop 1")
    assert "token" not in page.url
    expect(pane(page, "Inspector")).to_contain_text("Port Selwick Harbour Review")
    assert violations(page) == []

    page.get_by_label("extract.quick").check()
    key(page, "Apply").click()
    expect(pane(page, "Module")).to_contain_text("Applied")
    page.keyboard.press("b")
    expect(page.get_by_label("Break before extract")).to_have_attribute("aria-pressed", "false")
    page.keyboard.press("s")
    pauses_before(page, "merge, loop 1")
    page.keyboard.press("v")
    page.get_by_label("Name", exact=True).fill("extracted")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.reload()
    pauses_before(page, "merge, loop 1")
    page.keyboard.press("ArrowLeft")
    expect(pane(page, "Inspector").locator("h2")).to_contain_text("extract.quick")
    with page.expect_response("**/controls/resume"):
        key(page, "Resume").click()
    page.reload()
    reaches(page, "completed")
    first = page.url.rpartition("/")[2]

    quote = client.read(f"runs/{first}")["result"]["citations"][0]["quote"]
    page.get_by_label("Citation 1").first.click()
    expect(page.locator("dialog mark.lit")).to_have_text(quote.split("\n\n"))
    page.keyboard.press("Escape")

    key(page, "Fork").click()
    expect(page.get_by_role("option", name="extracted (merge, loop 1)")).to_be_attached()
    page.get_by_role("dialog").get_by_role("combobox").select_option("iter1_extract")
    key(page.get_by_role("dialog"), "Fork").click()
    pauses_before(page, "extract, loop 1")
    page.get_by_label("extract.local").check()
    key(page, "Apply").click()
    expect(pane(page, "Module")).to_contain_text("Applied")
    key(page, "Resume").click()
    expect(pane(page, "Reasoning").locator(".outcome")).to_contain_text("Ingrid Halvorsen")

    with page.expect_download() as download:
        page.keyboard.press("e")
    with zipfile.ZipFile(download.value.path()) as exported:
        assert f"forked_from: {first}" in exported.read("run/manifest.yaml").decode()

    key(page, "Compare").click()
    expect(page.get_by_role("dialog").get_by_role("combobox")).to_have_value(first)
    key(page.get_by_role("dialog"), "Compare").click()
    differences = pane(page, "Differences")
    expect(differences.locator("del").first).to_contain_text("extract.quick")
    differences.get_by_role("link", name="extract, loop 1").click()
    expect(pane(page, "Run A")).to_contain_text("No claim")
    expect(pane(page, "Run B").locator("mark.subject").first).to_be_visible()
    assert violations(page) == []


def test_a_finished_run_is_scrubbed_replayed_and_changed_from_a_step(page, client, asked):
    open_runs(page, client.page)
    page.get_by_role("link", name=ENGINEER).click()
    reaches(page, "completed")
    page.keyboard.press("y")
    expect(page.get_by_role("dialog")).to_contain_text("Identical")
    page.keyboard.press("Escape")

    page.get_by_label("Scrub through the steps").fill("1")
    expect(pane(page, "Inspector").get_by_role("columnheader", name="vector")).to_be_visible()
    page.get_by_role("checkbox", name="vector").uncheck()
    key(page, "Run from here").click()
    expect(page.locator(".readout")).to_contain_text(f"fork of {asked} at search, loop 1")
    reaches(page, "completed")
    stage(page, "search").get_by_role("link").click()
    expect(pane(page, "Inspector").get_by_role("columnheader", name="keyword")).to_be_visible()
    expect(pane(page, "Inspector").get_by_role("columnheader", name="vector")).to_have_count(0)
    pane(page, "Inspector").locator("tbody button").first.click()
    expect(page.locator("dialog mark.lit").first).to_be_visible()


@contextmanager
def command(library, port):
    arguments = ["ui", "-o", library, "--port", str(port), "--no-browser", "--json"]
    program = [sys.executable, "-m", "ayextractor", *arguments]
    with subprocess.Popen(program, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


def test_a_paused_run_outlives_its_server(page, library):
    (port,) = free_ports(1)
    with command(library, port) as url:
        open_runs(page, url)
        ask(page, ENGINEER, "search")
        pauses_before(page, "search, loop 1")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")

    with command(library, port) as url:
        expect(page.get_by_role("alert")).to_contain_text("token is missing or out of date")
        # As the new address does when it opens in another tab.
        page.context.request.get(url)
        expect(page.get_by_role("alert")).to_have_count(0)
        key(page, "Step").click()
        pauses_before(page, "ingest, loop 1")
        key(page, "Stop").click()
        key(page.get_by_role("dialog"), "Stop").click()
        expect(pane(page, "Reasoning")).to_contain_text("You stopped the run")


def test_step_applies_the_form_and_a_stop_is_asked_for_and_called_one(page, client):
    run = client.ask(ENGINEER, breakpoints=["extract"])
    page.goto(client.page)
    move(page, f"/runs/{run}")
    pauses_before(page, "extract, loop 1")
    page.get_by_label("extract.quick").check()
    key(page, "Step").click()
    pauses_before(page, "merge, loop 1")
    steps = client.read(f"runs/{run}")["loops"][0]["steps"]
    assert [s["module"] for s in steps if s["stage"] == "extract"] == ["extract.quick"]

    page.keyboard.press("x")
    key(page.get_by_role("dialog"), "Cancel").click()
    assert client.settled(run)["status"] == "paused"
    page.keyboard.press("x")
    key(page.get_by_role("dialog"), "Stop").click()
    reaches(page, "stopped")
    expect(page.locator(".outcome")).to_contain_text("Stopped before it had an answer")


def test_a_double_click_forks_once_and_the_list_and_the_comparison_follow_the_fork(
    page, client, asked
):
    page.goto(client.page)
    move(page, f"/runs/{asked}?step=iter1_search")
    key(page, "Fork").click()
    key(page.get_by_role("dialog"), "Fork").evaluate("key => { key.click(); key.click() }")
    pauses_before(page, "search, loop 1")
    [fork] = [run["run_id"] for run in client.read("runs") if run["forked_from"] == asked]

    move(page, f"/runs/{asked}/{fork}")
    row = pane(page, "Differences").get_by_role("row", name="synthesize, loop 1")
    expect(row).to_contain_text("to come")
    expect(pane(page, "Run B")).to_contain_text("query, loop 1")
    swap = {"stage": "search", "config": {"search_max_hops": 1}}
    client.post(f"runs/{fork}/swaps", json=swap).raise_for_status()
    client.work(fork, "resume")
    expect(pane(page, "Run B").locator(".status")).to_have_text("completed")
    expect(row).not_to_contain_text("to come")

    move(page, "/runs")
    listed = page.get_by_role("row", name=fork)
    expect(listed).to_contain_text("Ingrid Halvorsen")
    expect(listed).to_contain_text("with search.multi search_max_hops=1")


def test_an_imported_fork_is_marked_and_finds_only_its_own_parent(page, client, asked, tmp_path):
    fork = client.start(f"runs/{asked}/forks", json={"step": "iter1_ingest", "paused": True})
    client.settled(fork)
    files = {run: {"file": client.get(f"runs/{run}/export").content} for run in (asked, fork)}
    with served(tmp_path / "other", [str(EXAMPLES)], research_publish=False) as other:
        unrelated = other.ask(ENGINEER, paused=True)
        assert unrelated[-3:] == asked[-3:]
        arrived = other.start("imports", files=files[fork])
        page.goto(other.page)
        move(page, f"/runs/{arrived}")
        expect(page.locator(".readout")).to_contain_text("imported")
        expect(page.locator(".readout")).to_contain_text("a run that is not in this library")
        key(page, "Resume").click()
        expect(page.get_by_role("alert")).to_contain_text("this library lacks the documents")

        parent = other.start("imports", files=files[asked])
        assert other.read(f"runs/{arrived}")["forked_from"] == parent != unrelated


def test_a_question_is_kept_to_one_document(page, client):
    open_runs(page, client.page)
    page.get_by_label("Only in").select_option(label="island-newsletter.txt")
    ask(page, "How many passengers does the Kittiwake carry?")
    expect(page.locator(".outcome")).to_contain_text("180")
    cited = client.read(f"runs/{page.url.rpartition('/')[2]}")["result"]["citations"]
    assert {citation["filename"] for citation in cited} == {"island-newsletter.txt"}


def test_the_reasoners_question_is_answered(page, tmp_path):
    films = tmp_path / "films.md"
    films.write_text(
        "## Undertow (1949 film)\n\nUndertow is a 1949 film directed by Mira Kessel.\n\n"
        "## Undertow (2004 film)\n\nUndertow is a 2004 film directed by Anton Brill.\n",
        encoding="utf-8",
    )
    with served(tmp_path / "library", [str(films)], research_publish=False) as client:
        open_runs(page, client.page)
        ask(page, "Who directed Undertow?")
        reaches(page, "asking")
        assert violations(page) == []
        key(page, "Undertow (2004 film)").click()
        expect(page.locator(".outcome")).to_contain_text("Anton Brill")


def test_a_model_is_swapped_in_and_its_calls_are_shown_but_no_secret(page, tmp_path, monkeypatch):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins" / "hasty.py").write_text(PLUGIN, encoding="utf-8")
    monkeypatch.setenv("REASON_HASTY_API_KEY", "hasty-secret")
    monkeypatch.setattr(registry, "_modules", dict(registry._modules))
    with StandIn(lambda system, user, schema: reader.claims(user)) as model:
        settings = model.settings(plugins_dir=tmp_path / "plugins", cache_enabled=False)
        del settings["llm_default_provider"], settings["llm_default_model"]
        with served(tmp_path / "empty", [str(EXAMPLES)], **settings) as client:
            open_runs(page, client.page)
            page.get_by_label("Budget").fill("0.000001")
            ask(page, ENGINEER, "extract")
            pauses_before(page, "extract")
            page.keyboard.press("b")
            page.get_by_label("extract.model").check()
            page.get_by_role("textbox", name="Model").fill("openai:gpt-4o-mini")
            key(page, "Apply").click()
            expect(pane(page, "Module")).to_contain_text("Applied")
            stage(page, "reason").get_by_role("link").click()
            page.get_by_label("reason.hasty").check()
            expect(pane(page, "Module")).to_contain_text("Read from REASON_HASTY_API_KEY")
            key(page, "Apply").click()
            expect(pane(page, "Module")).to_contain_text("Applied")
            key(page, "Resume").click()
            page.get_by_role("button", name=re.compile("Spend .* more")).click()
            expect(pane(page, "Reasoning")).to_contain_text("Enough.")
            reaches(page, "completed")
            run = page.url.rpartition("/")[2]

            stage(page, "extract").get_by_role("link").click()
            page.keyboard.press("c")
            call = page.locator(".call").first
            expect(call.locator("summary")).to_contain_text(
                re.compile(r"gpt-4o-mini.* \$0\.0+[1-9]")
            )
            expect(call.locator("pre").nth(1)).to_contain_text("Kittiwake")
            expect(call.locator("pre").nth(2)).to_contain_text('"claims"')
            assert violations(page) == []

            late = []
            page.route("**/passage?*", lambda route: late.append(route))
            page.goto(f"{client.origin}/runs/{run}?step=iter1_search")
            page.locator("[data-exhibit=hits] button.title").first.click()
            page.keyboard.press("7")
            expect(pane(page, "Runs")).to_contain_text(run)
            with page.expect_request_finished(lambda request: "/passage" in request.url):
                late[0].continue_()
            page.wait_for_timeout(200)
            assert "source=" not in page.url

            parts = ("", "/events", "/modules/reason", "/calls/iter1_extract")
            sent = "".join(client.get(f"runs/{run}{part}").text for part in parts)
    assert "hasty-secret" not in sent and KEY not in sent


def test_a_pdf_is_added_shown_at_its_words_and_removed(page, tmp_path):
    with served(tmp_path / "new") as client:
        page.clock.install()
        page.goto(client.page)
        page.get_by_role("link", name="Library", exact=True).click()
        page.locator("[type=file]").set_input_files(
            [AWKWARD / "gazette.pdf", AWKWARD / "payroll.pdf"]
        )
        expect(page.get_by_label("The file's password")).to_be_visible()
        assert violations(page) == []
        pane(page, "Document").get_by_role("link", name="Run", exact=True).click()
        pane(page, "Inspector").locator(".passage li a").first.click()
        expect(page.locator(".leaf .box").first).to_be_visible()
        page.wait_for_function("() => document.querySelector('.leaf img').naturalWidth > 1000")
        assert violations(page) == []
        page.keyboard.press("Escape")

        page.keyboard.press("7")
        expect(pane(page, "Runs")).to_contain_text("gazette.pdf")
        page.clock.fast_forward("02:00")
        page.keyboard.press("3")
        expect(page.locator(".upload[data-status=done]")).to_contain_text("Added", timeout=10_000)
        page.locator(".rows").get_by_role("link", name="gazette.pdf", exact=True).click()
        key(page, "Remove").click()
        key(page.get_by_role("dialog"), "Remove").click()
        expect(pane(page, "Documents")).to_contain_text("The library is empty")


def test_a_document_full_of_markup_stays_text_in_every_view(page, tmp_path):
    text = f"Ada Quill built the ferry {MARKUP} in Bergen. Ada Quill wrote [a link](javascript:3)."
    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""

    def shows_it(where):
        expect(where).to_contain_text("<script>alert(1)")
        expect(page.locator("#app :is(script, img, [href^=javascript])")).to_have_count(0)

    with served(tmp_path / "new") as client:
        page.goto(client.page)
        expect(page.get_by_text("The library is empty")).to_be_visible()
        page.evaluate(drop, ["<img src=x onerror=alert(4)>.txt", text])
        pane(page, "Your library").get_by_role("link", name="<img src=x").click()
        shows_it(pane(page, "Document"))
        page.get_by_role("link", name="Read").click()
        shows_it(page.get_by_role("dialog"))
        page.keyboard.press("Escape")
        move(page, "/search?q=ferry")
        shows_it(pane(page, "Passages"))
        move(page, "/graph")
        page.locator(".entry", has_text="Ada Quill").last.click()
        shows_it(page.locator(".explorer"))
        run = client.ask("Who built the ferry?", max_iterations=1)
        client.settled(run)
        for name in ("search", "ingest", "extract", "synthesize"):
            move(page, f"/runs/{run}?step=iter1_{name}")
            expect(pane(page, "Inspector").locator("h2")).to_contain_text(name)
            shows_it(pane(page, "Inspector"))


@pytest.mark.parametrize(
    ("scheme", "width", "height"), [("light", 1440, 900), ("dark", 1024, 768), ("light", 390, 844)]
)
def test_every_view_fits_its_window_and_passes_axe(page, client, asked, scheme, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=scheme)
    page.goto(client.page)
    talk = client.post("conversations", json={}).json()["id"]
    client.settled(client.start(f"conversations/{talk}/turns", json={"question": ENGINEER}))
    views = {
        "/": ".composer",
        f"/conversations/{talk}": ".answer",
        "/runs": "tbody",
        "/tables": "main h2",
        "/library": "tbody",
        f"/library/{client.read('documents')[0]['document_id']}": ".theme",
        "/search?q=ferry": ".hit",
        "/graph": ".node",
        "/contradictions": ".disagreement",
        f"/runs/{asked}?step=iter1_search": "[data-exhibit=hits]",
        f"/runs/{asked}?step=iter1_extract": "[data-exhibit=claims]",
        f"/runs/{asked}?step=iter1_merge": "[data-exhibit=merges]",
        f"/runs/{asked}?step=iter1_store": ".node",
        f"/runs/{asked}?tab=journal": "tbody",
        f"/runs/{asked}": "[data-exhibit=answer]",
    }
    found = []
    for address, sign in views.items():
        move(page, address)
        page.wait_for_selector(sign)
        found += violations(page)
        size = page.evaluate("[document.body.scrollWidth, document.documentElement.scrollHeight]")
        assert size == [width, height], address
        assert misfits(page) == [], address
    assert not found, found
    page.keyboard.press("w")
    assert pane(page, "Inspector").bounding_box()["width"] == width
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Restart loop")
