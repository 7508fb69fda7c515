"""Builds the debugger's page and the report's script from web/ at each build or install.

The package works without them, so nothing that goes wrong here stops an install.
"""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PRODUCTS = ("src/ayextractor/server/static/index.html", "src/ayextractor/report/static/report.js")
PALETTE = "src/ayextractor/report/templates/palette.css"
NPM_TIMEOUT_SECONDS = 300


class WebBundleHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        web = Path(self.root, "web")
        sources = [*web.glob("*.*"), *web.glob("src/**/*"), Path(self.root, PALETTE)]
        if all(_is_newer(Path(self.root, product), sources) for product in PRODUCTS):
            return
        try:
            _build(web)
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(
                f"The debugger's page, with the graph view of report.html, was not built: {error}. "
                "Install Node.js 20.19 or later, then install ayExtractor again."
            )


def _build(web: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise FileNotFoundError("npm is not on PATH")
    commands = [["run", "build"]]
    if not _is_newer(web / "node_modules" / ".package-lock.json", [web / "package-lock.json"]):
        commands.insert(0, ["ci", "--include=dev", "--ignore-scripts"])
    for command in commands:
        subprocess.run([npm, *command], cwd=web, check=True, timeout=NPM_TIMEOUT_SECONDS)


def _is_newer(product: Path, sources: Iterable[Path]) -> bool:
    """A tie counts, because every file of a source archive has the same time."""
    return product.is_file() and all(
        source.stat().st_mtime <= product.stat().st_mtime for source in sources if source.is_file()
    )
