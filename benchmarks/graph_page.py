"""What exploring a large graph costs the browser and the server, in CPU time.

    python benchmarks/graph_page.py LIBRARY

LIBRARY holds a book, such as moby-dick.txt. The browser's time is that of the page's main thread,
which also paints the canvas where there is no GPU. A frame has 17 ms at 60 a second.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).parents[1]))

from ayextractor.server.page import STATIC_DIR
from tests.browsers import chromium
from tests.integration.server.serving import Client, served

COUNT_FRAMES = """
window.frames_drawn = 0;
const scale = CanvasRenderingContext2D.prototype.scale;
CanvasRenderingContext2D.prototype.scale = function (...factors) {
    window.frames_drawn++;
    scale.apply(this, factors);
};"""
PAN = """async () => {
    const view = document.querySelector(".graph-view");
    const at = { view: window, bubbles: true, clientX: 20, clientY: 200 };
    view.dispatchEvent(new MouseEvent("mousedown", at));
    for (let step = 1; step <= 60; step++) {
        dispatchEvent(new MouseEvent("mousemove", { ...at, clientX: 20 + step }));
        await new Promise(requestAnimationFrame);
    }
    dispatchEvent(new MouseEvent("mouseup", at));
}"""


def explore(page: Page, client: Client) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    status, beside = page.locator(".explorer [role=status]"), page.locator(".explorer .pane")

    def spent() -> tuple[float, float, int]:
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        return metrics["TaskDuration"], time.process_time(), page.evaluate("window.frames_drawn")

    @contextmanager
    def timed(action: str) -> Iterator[None]:
        before = spent()
        yield
        page.wait_for_selector("body:not(:has(.waiting)) .graph-view[aria-busy=false] .node")
        browser, server, frames = (now - then for now, then in zip(spent(), before, strict=True))
        cells = [f"{1000 * browser:,.0f}", f"{1000 * browser / max(frames, 1):.0f}"]
        print(f"| {action} | {status.inner_text()} | {' | '.join(cells)} | {1000 * server:,.0f} |")

    page.goto(client.page.replace("/?", "/runs?"))
    with timed("Open"):
        page.get_by_role("link", name="Graph").click()
    with timed("Select the first entity"):
        beside.locator(".entry").first.click()
        beside.locator(".fact").first.wait_for()
    with timed("Expand it"):
        page.get_by_role("button", name="Expand").click()
    with timed("Pan"):
        page.evaluate(PAN)
    page.get_by_role("button", name="Path to…").click()
    with timed("Search, and find a path"):
        beside.get_by_role("searchbox").fill("pi")
        beside.get_by_role("heading", name="Found").wait_for()
        beside.locator(".entry").nth(2).click()
    page.get_by_role("button", name="Overview").click()
    for step in (60, 100):
        with timed(f"Move the slider to {step}%"):
            page.get_by_role("slider").fill(str(step))
            page.wait_for_selector(".graph-view[aria-busy=true]")
            if step == 100:
                status.filter(has_not_text=" of ").wait_for()
        with timed("Pan"):
            page.evaluate(PAN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    print("| Action | Drawn | Browser (ms) | For each frame | Server (ms) |\n|---|---|---|---|---|")
    with (
        served(parser.parse_args().library) as client,
        chromium(needs=STATIC_DIR / "index.html") as browser,
    ):
        client.read("documents")
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        page.add_init_script(COUNT_FRAMES)
        explore(page, client)


if __name__ == "__main__":
    main()
