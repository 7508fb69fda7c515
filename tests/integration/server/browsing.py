"""Finding things in the page, and checking any view of it."""

from playwright.sync_api import expect

from tests.browsers import npm_packages


def key(page, name):
    return page.get_by_role("button", name=name, exact=True)


def pane(page, name):
    return page.get_by_role("region", name=name, exact=True)


def move(page, address):
    """Go to a view without loading the page again."""
    script = "to => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')) }"
    page.evaluate(script, address)


def violations(page):
    expect(page.locator(".waiting")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm_packages() / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


MISFITS = """() => [...document.querySelectorAll("#app *")].filter((element) => {
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const isSmall = hasText && parseFloat(getComputedStyle(element).fontSize) < 12;
    const isWide = element.matches("main, .body") && element.scrollWidth > element.clientWidth + 1;
    return element.checkVisibility() && (isSmall || isWide);
}).map((element) => element.outerHTML.slice(0, 200))"""


def misfits(page):
    """Text under 12 px, and views that scroll sideways."""
    return page.evaluate(MISFITS)
