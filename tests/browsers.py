"""Real Chromium, and what the pages need from web/."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.places import ROOT
from tests.programs import unavailable

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def npm_packages():
    folder = ROOT / "web" / "node_modules"
    if not shutil.which("npm") or not folder.is_dir():
        unavailable("the packages of web/ are not installed: run `npm ci` there")
    return folder


@contextmanager
def chromium(needs):
    """Playwright keeps an event loop running, so leave this before another module's tests start."""
    program = os.environ.get("CHROMIUM_PATH") or shutil.which("chromium")
    if not program:
        unavailable("chromium is neither on PATH nor named by CHROMIUM_PATH")
    if not needs.is_file():
        unavailable(f"{needs.name} is not built: run `npm ci` and `npm run build` in web/")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
