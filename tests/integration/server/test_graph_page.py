"""The graph's view in real Chromium, and the routes behind it."""

import random

import networkx as nx
import pytest
from playwright.sync_api import expect

from tests.integration.server.browsing import key, move, pane, violations


def node(page, name):
    return page.get_by_role("group", name="Graph").get_by_role("button", name=name, exact=True)


def drawn(page):
    return set(page.locator(".node").evaluate_all("all => all.map(each => each.title)"))


def pick(page, name):
    beside = pane(page, "Beside the graph")
    beside.get_by_role("searchbox").fill(name)
    expect(beside.get_by_role("heading", name="Found")).to_be_visible()
    beside.locator(".entry", has_text=name).first.click()


def ids_of(client):
    return {each["name"]: each["id"] for each in client.read("graph", themes=False)["entities"]}


@pytest.mark.parametrize("fetched", [5, 1000], ids=["in parts", "whole"])
def test_the_scene_grows_and_leads_along_a_path_to_words(page, client, fetched):
    page.route(
        "**/graph?*limit=1000*",
        lambda route: route.continue_(url=route.request.url.replace("=1000", f"={fetched}")),
    )
    page.goto(client.page.replace("/?", "/graph?show=5&"))
    expect(page.locator(".node")).to_have_count(5)
    first = drawn(page)
    node(page, "Kittiwake").dblclick()
    expect(page.locator(".node")).not_to_have_count(5)
    expect(node(page, "Norvane Marine")).to_be_visible()
    expect(page.locator(".node").nth(len(first))).to_be_visible()
    assert first < drawn(page)
    page.locator(".link", has_text="builds").click()
    beside = pane(page, "Beside the graph")
    expect(beside.locator("blockquote").first).to_contain_text("Norvane Marine built")

    pick(page, "Ingrid Halvorsen")
    key(page, "Path to…").click()
    pick(page, "Felix Amari")
    steps = beside.locator(".path > li")
    expect(steps.last).to_contain_text("Felix Amari")
    expect(steps.locator("blockquote")).to_have_count(steps.count() - 1)
    assert {name.strip() for name in steps.locator("h4").all_inner_texts()} <= drawn(page)
    assert violations(page) == []


def test_the_graph_is_filtered_and_an_entity_has_a_timeline(page, client):
    page.goto(client.page.replace("/?", "/graph?"))
    expect(node(page, "Kittiwake")).to_be_visible()
    page.get_by_role("slider").fill("0")
    expect(page.locator(".node")).to_have_count(5)
    page.get_by_role("slider").fill("100")
    every = client.read("graph", themes=False)["entity_count"]
    expect(page.locator(".explorer [role=status]")).to_have_text(f"{every} entities")
    expect(node(page, "Tomas Reyes")).to_be_visible()
    key(page, "People").click()
    expect(node(page, "Tomas Reyes")).to_have_count(0)
    key(page, "People").click()

    node(page, "Selwick Harbour Authority").click()
    key(page, "Timeline").click()
    expect(page.locator(".timeline > li", has_text="March 2024")).to_contain_text("Brandt Dredging")
    page.get_by_label("From", exact=True).fill("2030-01-01")
    expect(node(page, "Brandt Dredging")).to_have_count(0)
    page.get_by_label("From", exact=True).fill("2024-03-01")
    page.get_by_label("To", exact=True).fill("2024-03-31")
    expect(node(page, "Brandt Dredging")).to_be_visible()
    expect(node(page, "Maeve Donnelly")).to_have_count(0)

    move(page, "/graph")
    page.get_by_label("Graph of").select_option(label="island-newsletter.txt")
    expect(node(page, "Maeve Donnelly")).to_be_visible()
    assert "Ingrid Halvorsen" not in drawn(page)
    shown = len(drawn(page))
    page.locator(".part", has_text="Themes").locator(".entry").first.click()
    expect(page.locator(".node")).not_to_have_count(shown)

    for title in ("NEWSLETTER", "Library"):
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Report").click()
        opened.value.locator(".node").first.click()
        opened.value.reload()
        expect(opened.value.locator("h1")).to_contain_text(title, ignore_case=True)
        expect(opened.value.locator(".panel h2")).to_be_visible()
        opened.value.close()
        page.get_by_label("Graph of").select_option(label="The whole library")


def test_entities_are_merged_and_split_from_the_page(page, client):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(client.page.replace("/?", "/graph?"))
    before = len(ids_of(client))
    pick(page, "Tomas Reyes")
    key(page, "Merge…").click()
    pick(page, "Maeve Donnelly")
    dialog = page.get_by_role("dialog")
    key(dialog, "Merge").click()
    expect(page.locator(".explorer .heading")).to_contain_text("Maeve Donnelly")
    assert len(ids_of(client)) == before - 1

    key(page, "Split…").click()
    dialog.get_by_label("Maeve Donnelly in island-newsletter.txt").check()
    assert violations(page) == []
    key(dialog, "Split").click()
    expect(page.locator(".explorer .heading")).not_to_contain_text("Maeve Donnelly")
    expect(page.locator(".explorer .heading")).to_contain_text("Tomas Reyes")
    uses = client.read("graph/uses", entity=ids_of(client)["Tomas Reyes"])
    assert [use["name"] for use in uses] == ["Tomas Reyes"] * 2
    assert page.evaluate("document.querySelector('.explorer').scrollWidth") == 390


def test_every_relation_has_its_words_and_every_path_is_a_shortest(client):
    graph, whole = client.read("graph"), nx.Graph()
    assert graph["complete"] and any(entity["theme"] for entity in graph["entities"])
    whole.add_nodes_from(entity["id"] for entity in graph["entities"])
    whole.add_edges_from((each["source"], each["target"]) for each in graph["relations"])
    assert all(client.read("graph/facts", entity=ends)["facts"] for ends in whole.edges)

    places = {entity["id"] for entity in graph["entities"] if entity["type"] == "location"}
    chance = random.Random(1)
    for hide in ([], ["location"]) * 15:
        ends = chance.sample(sorted(whole), 2)
        allowed = whole.subgraph({*whole} - (places if hide else set()) | {*ends})
        steps = nx.shortest_path_length(allowed, *ends) if nx.has_path(allowed, *ends) else 0
        found = client.get("graph", params={"path": ends, "hide": hide, "themes": False})
        assert len(found.json()["relations"]) == steps

    hub = graph["entities"][0]["id"]
    every = client.read("graph/facts", entity=hub, limit=500)
    pages = [client.read("graph/facts", entity=hub, limit=2, offset=at) for at in range(0, 60, 2)]
    assert [fact for each in pages for fact in each["facts"]] == every["facts"]
    assert {each["total"] for each in pages} == {len(every["facts"])}


def test_a_report_with_another_script_is_kept_from_the_server(client, library):
    document = client.read("documents")[0]
    report = library / document["document_id"] / "runs" / document["run_id"] / "04_synthesis"

    def policy():
        reply = client.get("report", params={"document": document["document_id"]})
        return reply.headers["content-security-policy"]

    assert "script-src 'sha256-" in policy()
    (report / "report.html").write_text("<script>fetch('/api/v1/documents')</script>")
    assert policy().startswith("sandbox allow-scripts;")
