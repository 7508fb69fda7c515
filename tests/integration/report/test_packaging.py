import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.browsers import npm_packages
from tests.places import ROOT
from tests.programs import unavailable

BUNDLE = "ayextractor/report/static/report.js"
PAGE = "ayextractor/server/static"


@pytest.fixture
def checkout(tmp_path):
    """The files that a build reads, as a fresh clone has them."""
    unbuilt = shutil.ignore_patterns("node_modules", "static", "__pycache__")
    for folder in ("web", "src"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=unbuilt)
    for name in ("pyproject.toml", "hatch_build.py", ".gitignore", ".env.example"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "README.md").touch()
    return tmp_path


@pytest.fixture
def with_packages(checkout):
    """Lend the checkout the installed npm packages, so that its build downloads nothing."""
    (checkout / "web" / "node_modules").symlink_to(npm_packages(), target_is_directory=True)
    # An older lock file than the packages keeps the build from installing them again.
    os.utime(checkout / "web" / "package-lock.json", (0, 0))


def build_wheel(checkout, **environment):
    """The wheel's files, and what the build printed."""
    result = subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "--target", "wheel"],
        cwd=checkout,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    with zipfile.ZipFile(next((checkout / "dist").glob("*.whl"))) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}, result.stderr


@pytest.mark.usefixtures("with_packages")
def test_a_machine_without_node_builds_the_page_and_the_script_with_licences_once(checkout):
    (checkout / "bin").mkdir()
    (checkout / "bin" / "sh").symlink_to(shutil.which("sh"))
    files, output = build_wheel(checkout, PATH=str(checkout / "bin"))
    if not (checkout / ".tools" / "node").exists():
        unavailable(f"Node.js could not be fetched: {output}")
    assert not [name for name in files if ".tools" in name]
    assert b"LLM_DEFAULT_PROVIDER" in files["ayextractor/.env.example"]
    assert b"Mike Bostock" in files[BUNDLE]
    assert f"{PAGE}/index.html" in files
    assert b"SIL Open Font License" in files[f"{PAGE}/licences.txt"]

    built = (checkout / "src" / BUNDLE).stat().st_mtime_ns
    assert BUNDLE in build_wheel(checkout)[0]
    assert (checkout / "src" / BUNDLE).stat().st_mtime_ns == built


@pytest.mark.usefixtures("with_packages")
def test_a_failed_script_build_does_not_stop_the_wheel(checkout):
    (checkout / "web" / "src" / "report" / "main.ts").write_text("not a script", encoding="utf-8")

    files, output = build_wheel(checkout)

    assert "was not built" in output
    assert BUNDLE not in files
    assert "ayextractor/report/templates/report.html.j2" in files
