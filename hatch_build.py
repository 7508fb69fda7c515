"""Builds the debugger's page and the report's script from web/ at each build or install.

The package works without them, so nothing that goes wrong here stops an install. Run as a script,
this only sees to it that there is a Node.js.
"""

import asyncio
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PRODUCTS = ("src/ayextractor/server/static/index.html", "src/ayextractor/report/static/report.js")
PALETTE = "src/ayextractor/report/templates/palette.css"
NPM_TIMEOUT_SECONDS = 300
OLDEST_NODE = (20, 19)
OWN_NODE = ".tools/node"


class WebBundleHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        root = Path(self.root)
        return [] if _is_built(root) or _has_node(_search_path(root)) else ["py-rattler>=0.30"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if (self.target_name, version) == ("wheel", "standard"):
            build_data["force_include"][".env.example"] = "ayextractor/.env.example"
        if _is_built(root := Path(self.root)):
            return
        try:
            _build(root / "web", _path_with_node(root))
        except Exception as error:  # rattler's errors share no base class
            self.app.display_warning(
                f"The debugger's page, with the graph view of report.html, was not built: {error}. "
                "Install Node.js 20.19 or later, then install ayExtractor again."
            )


def _is_built(root: Path) -> bool:
    sources = [*root.glob("web/*.*"), *root.glob("web/src/**/*"), root / PALETTE]
    return all(_is_newer(root / product, sources) for product in PRODUCTS)


def _build(web: Path, path: str) -> None:
    commands = [["run", "build"]]
    if not _is_newer(web / "node_modules" / ".package-lock.json", [web / "package-lock.json"]):
        commands.insert(0, ["ci", "--include=dev", "--ignore-scripts"])
    for command in commands:
        subprocess.run(
            [shutil.which("npm", path=path) or "npm", *command],
            cwd=web,
            env=os.environ | {"PATH": path},
            check=True,
            timeout=NPM_TIMEOUT_SECONDS,
        )


def _path_with_node(root: Path) -> str:
    """A PATH that has the machine's Node.js if that is recent enough, or else conda-forge's."""
    if not _has_node(path := _search_path(root)):
        asyncio.run(_fetch_node(root / OWN_NODE))
    return path


def _search_path(root: Path) -> str:
    own = root / OWN_NODE  # on Windows its programs are not in bin/
    return os.pathsep.join([str(own / "bin"), str(own), os.environ.get("PATH", "")])


def _has_node(path: str) -> bool:
    node = shutil.which("node", path=path)
    if not (node and shutil.which("npm", path=path)):
        return False
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", version))) >= OLDEST_NODE


async def _fetch_node(folder: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], ["nodejs>=22"], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


def _is_newer(product: Path, sources: Iterable[Path]) -> bool:
    """A tie counts, because every file of a source archive has the same time."""
    return product.is_file() and all(
        source.stat().st_mtime <= product.stat().st_mtime for source in sources if source.is_file()
    )


if __name__ == "__main__":
    _path_with_node(Path(__file__).resolve().parent)
    os._exit(0)  # A thread of rattler may still run, and would crash Python's shutdown.
