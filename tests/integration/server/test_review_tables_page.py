import shutil

import openpyxl
import pytest
from playwright.sync_api import expect

from ayextractor import api
from tests.integration.server.browsing import key, pane, violations
from tests.integration.server.serving import served
from tests.places import SHARED_DATA
from tests.standins.server import StandIn

CONTRACTS = SHARED_DATA / "work" / "contracts" / "documents"
CAP, INSURANCE = "What is the cap on liability?", "How much insurance must a party carry?"


@pytest.fixture
def contracts(tmp_path):
    if not CONTRACTS.is_dir():
        pytest.skip("the folder of real documents is absent")
    library = api.Library(tmp_path / "contracts")
    library.batch(CONTRACTS, workers=1)
    return library.path


def cell(page, filename, column):
    return page.get_by_role("row").filter(has_text=filename).locator("a.cell").nth(column)


def test_contracts_are_reviewed_corrected_and_exported(page, contracts, tmp_path):
    questions = tmp_path / "questions.txt"
    questions.write_text(f"1. Cap | {CAP}\r\n\r\n2. {INSURANCE}\r\n", encoding="utf-16")
    with served(contracts) as client:
        page.goto(client.page)
        page.get_by_role("link", name="Tables", exact=True).click()
        page.get_by_role("button", name="Your own questions").click()
        page.get_by_role("dialog").locator("input[type=file]").set_input_files(questions)
        expect(page.get_by_label("Questions, one a line")).to_have_value(
            f"Cap | {CAP}\n{INSURANCE}"
        )
        assert violations(page) == []
        key(page, "Make the table").dblclick()
        expect(page.locator(".filling")).to_contain_text("6 documents · 0 of 12 cells checked")
        expect(page.locator("td:nth-child(3) b")).to_have_count(0)
        cell(page, "subscription_services", 0).click()
        expect(page.locator(".source mark").first).to_be_in_viewport()
        expect(pane(page, "Cell")).to_contain_text("limited to $500")
        key(page, "Confirm").click()
        expect(cell(page, "subscription_services", 0)).to_contain_text("confirmed")
        cell(page, "Bonterms", 1).click()
        key(page, "Correct").click()
        page.get_by_label("The right answer").fill("=2+2 million")
        key(page, "Save").click()
        expect(cell(page, "Bonterms", 1)).to_contain_text("=2+2 million")
        assert violations(page) == []
        address = page.url.removeprefix(client.origin)
        page.goto("about:blank")
    with served(contracts) as client:
        page.goto(client.page)
        page.goto(client.origin + address)
        expect(page.locator(".filling")).to_contain_text("2 of 12 cells checked")
        with page.expect_download() as download:
            page.get_by_role("link", name="Excel").click()
        book = openpyxl.load_workbook(shutil.copy(download.value.path(), tmp_path / "out.xlsx"))
        assert (book["Table"]["C2"].value, book["Table"]["C2"].data_type) == ("=2+2 million", "s")
        _, question, _, quote, number, *_ = list(book["Sources"].values)[1]
        assert question == CAP and "General Cap" in quote and number
        page.set_viewport_size({"width": 390, "height": 800})
        for part in ("html", ".grid"):
            assert page.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")
        key(page, "Why?").click()
        page.wait_for_url("**/runs/r_*")
        run = client.settled(page.url.split("/runs/")[1].split("?")[0])
        assert run["status"] == "completed" and INSURANCE in str(run)


def test_a_model_is_not_called_until_its_estimate_is_accepted(page, library):
    def nothing(system, user, schema):
        return {"cells": [{"question": 1, "sentences": [], "short_answer": ""}]}

    with StandIn(nothing) as model, served(library, **model.settings()) as client:
        request = {"name": "Boats", "questions": ["Who built it?"]}
        table = client.post("tables", json=request).raise_for_status().json()
        assert client.post("tables", json=request).status_code == 422
        page.goto(client.page)
        page.goto(f"{client.origin}/tables/{table['id']}")
        expect(page.locator(".estimate")).to_contain_text("3 calls to openai:gpt-4o-mini, about $")
        assert model.calls == []
        key(page, "Read 3 cells").click()
        expect(page.get_by_text("Not found", exact=True)).to_have_count(3)
        assert len(model.calls) == 3
        key(page, "Delete the table").click()
        key(page, "Delete").click()
        expect(page.get_by_role("list", name="Start a table")).to_be_visible()
        assert client.read("tables") == []
