import itertools
import random

import pytest
from playwright.sync_api import expect

from tests.unit.report.sample import Sample, harbour

HOSTILE = '</script><!--<img src=x onerror="document.title=1">'


@pytest.fixture
def page(open_report):
    return open_report(harbour().render())


@pytest.fixture(scope="module")
def book():
    """A report with 3,000 entities in 30 themes, and 8,000 edges that favour the salient ones."""
    sample, chance = Sample(), random.Random(1)
    names = [f"{'long ' * (number % 5)}name {number}" for number in range(3000)]
    for theme in range(30):
        sample.theme(f"Theme {theme}", *names[theme::30])
    for rank, name in enumerate(names):
        sample.nodes[name].salience = 1 / (1 + rank)
    for _ in range(8000):
        sample.say(names[int(3000 * chance.random() ** 4)], "meets", chance.choice(names))
    return sample.render()


def node(page, name):
    return page.locator(".graph-view").get_by_role("button", name=name, exact=True)


def drawn(page):
    return sorted(page.locator(".node").evaluate_all("all => all.map(each => each.ariaLabel)"))


def boxes(page, selector):
    expect(page.locator(".graph-view")).to_have_attribute("aria-busy", "false")
    return page.locator(selector).evaluate_all(
        """all => all.map(each => {
            const words = new Range();
            words.selectNodeContents(each);
            return words.getBoundingClientRect().toJSON();
        })"""
    )


def overlapping_labels(page):
    return [
        (a, b)
        for a, b in itertools.combinations(boxes(page, ".node, .link"), 2)
        if max(a["left"], b["left"]) < min(a["right"], b["right"])
        and max(a["top"], b["top"]) < min(a["bottom"], b["bottom"])
    ]


def test_the_graph_shows_entities_in_the_colour_of_their_theme(page):
    def fill(name):
        """The canvas's pixel in the middle of a node's dot."""
        return node(page, name).evaluate(
            """node => {
                const canvas = document.querySelector("canvas");
                const [own, all] = [node, canvas].map(each => each.getBoundingClientRect());
                const [x, y] = [own.x + own.width / 2 - all.x, own.y + 5 - all.y];
                const pen = new OffscreenCanvas(1, 1).getContext("2d");
                pen.drawImage(canvas, -Math.round(x), -Math.round(y));
                const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
                return `rgb(${red}, ${green}, ${blue})`;
            }"""
        )

    assert drawn(page) == ["Hélène Marchand", "Port Authority", "dredging", "ferry", "seals"]
    assert fill("ferry") == fill("Port Authority") != fill("seals")
    expect(page.locator(".theme .swatch").last).to_have_css("background-color", fill("seals"))


def test_a_node_shows_its_claims_with_quote_page_section_and_caveats(page):
    node(page, "Port Authority").click()

    cards = page.locator(".panel .fact")
    expect(cards).to_have_count(3)
    expect(cards.first.locator("mark.subject")).to_have_text("Port Authority")
    expect(cards.nth(1).locator("blockquote")).to_have_text("🚢 She chairs the Port Authority.")
    expect(cards.nth(1).locator("mark.object")).to_have_text("Port Authority")
    expect(cards.locator(".tag")).to_have_text(["resolved from a pronoun", "possible"])
    expect(cards.locator(".page")).to_have_text(["p. 2", "p. 3", "p. 6"])
    expect(cards.locator(".section")).to_have_text(["Fleet", "Fleet", "Environment"])


def test_an_edge_is_labelled_and_shows_its_claims(page):
    page.locator(".link", has_text="not harm").click()

    expect(page.locator(".panel blockquote")).to_have_text("dredging does not harm seals.")
    expect(page.locator(".panel .tag")).to_have_text("negated")


def test_a_value_is_in_the_panel_of_its_entity(page):
    node(page, "ferry").click()
    page.locator(".values summary", has_text="42 metres").click()

    expect(page.locator(".values").get_by_text("ferry measures 42 metres.")).to_be_visible()


@pytest.mark.parametrize(
    ("query", "name"), [("HELENE", "Hélène Marchand"), ("pa", "Port Authority")]
)
def test_search_finds_an_entity_by_plain_letters_or_alias(page, query, name):
    page.keyboard.press("/")
    page.keyboard.type(query)
    page.keyboard.press("Enter")

    expect(page.locator(".panel h2")).to_have_text(name)
    expect(node(page, name)).to_have_attribute("aria-pressed", "true")


def test_search_finds_a_fact_that_makes_no_edge_and_says_when_it_finds_nothing(page):
    page.get_by_role("searchbox").fill("fog lift")
    expect(page.locator(".panel blockquote")).to_have_text(
        "Nobody expected that the fog would lift."
    )

    page.get_by_role("searchbox").fill("zeppelin")
    expect(page.locator(".panel .empty")).to_be_visible()


def test_expanding_survives_a_reload_and_leads_back(page):
    node(page, "dredging").dblclick()
    assert drawn(page) == ["Port Authority", "dredging", "seals"]

    page.locator(".themes").get_by_role("button", name="Wildlife").click()
    page.reload()
    assert drawn(page) == ["dredging", "seals"]

    page.get_by_role("button", name="Back").click()
    expect(page.locator(".node")).to_have_count(3)
    page.get_by_role("button", name="Overview").click()
    expect(page.locator(".node")).to_have_count(5)


def test_the_keyboard_reaches_nodes_and_expands_them(page):
    page.get_by_role("searchbox").focus()
    page.keyboard.press("Tab")
    expect(node(page, "Port Authority")).to_be_focused()
    expect(node(page, "Port Authority")).not_to_have_css("outline-style", "none")

    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert "seals" not in drawn(page)

    is_top = boxes(page, ":focus")[0] == min(boxes(page, ".node"), key=lambda box: box["top"])
    page.keyboard.press("ArrowDown" if is_top else "ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator(".panel h2")).to_have_text(
        page.locator(":focus").get_attribute("aria-label")
    )
    expect(page.locator(".panel h2")).not_to_have_text("Port Authority")


def test_the_scheme_follows_the_system_until_it_is_switched(open_report):
    page = open_report(harbour().render(), color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 22, 23)")

    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 246, 242)")


def test_hostile_text_stays_text(open_report):
    sample = Sample()
    sample.theme(f"{HOSTILE} theme", HOSTILE, "other")
    sample.section(HOSTILE)
    sample.say(HOSTILE, HOSTILE, "other")
    page = open_report(sample.render(title=HOSTILE, summary=HOSTILE, warnings=[HOSTILE]))

    page.get_by_role("searchbox").fill(HOSTILE)
    page.keyboard.press("Enter")

    expect(page.locator(".panel h2")).to_have_text(HOSTILE)
    expect(page.locator(".panel blockquote")).to_have_text(f"{HOSTILE} {HOSTILE} other.")
    expect(page).to_have_title(f"{HOSTILE} · ayExtractor")
    expect(page.locator("img")).to_have_count(0)


def test_a_document_with_no_graph_says_so_and_can_be_searched(open_report):
    sample = Sample()
    sample.say("It", "rained", "all day")
    page = open_report(sample.render())

    expect(page.get_by_text("no graph to draw")).to_be_visible()
    page.get_by_role("searchbox").fill("rain")
    expect(page.locator(".panel blockquote")).to_have_text("It rained all day.")


def test_without_javascript_the_page_is_a_readable_document(open_report):
    page = open_report(harbour().render(), java_script_enabled=False)

    for text in ("The second paragraph.", "On Wildlife.", "dredging does not harm seals."):
        expect(page.get_by_text(text)).to_be_visible()


@pytest.mark.parametrize("size", [(1440, 900), (1024, 768), (390, 844)])
def test_a_book_stays_readable(open_report, book, size):
    page = open_report(book, *size)
    assert 10 <= len(drawn(page)) <= 120
    assert max(box["right"] for box in boxes(page, ".node")) <= size[0]
    assert overlapping_labels(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]

    node(page, "name 0").dblclick()
    expect(page.get_by_role("status")).to_contain_text("neighbours")
    assert overlapping_labels(page) == []
    assert page.locator(".panel .fact").count() <= 20


def test_an_obscure_entity_of_a_book_is_one_search_away(open_report, book):
    page = open_report(book)
    assert "name 2995" not in drawn(page)

    page.get_by_role("searchbox").fill("2995")
    page.locator(".hits button").click()

    assert "name 2995" in drawn(page)


def test_a_report_always_has_the_same_layout(open_report, book):
    assert boxes(open_report(book), ".node") == boxes(open_report(book), ".node") != []
