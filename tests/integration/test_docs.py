import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.engine import registry
from ayextractor.readers.readers import ADDED_FORMATS
from tests import reference
from tests.places import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = ("usage", "library", "search", "research", "runs", "plugins", "workspace")
LICENCES = {"GPL-3": "gpl-3.0.txt", "Apache-2.0": "apache-2.0.txt", "MPL-2.0": "mpl-2.0.txt"}
SYSTEM_LICENCES = Path("/usr/share/common-licenses")


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    yield
    registry._modules.pop(("reason", "reason.hasty"), None)
    registry._classes.pop("search.wiki", None)
    registry._classes.pop("exporter.pajek", None)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.usefixtures("beside_the_examples")
@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in WITH_EXAMPLES)])
def test_a_pages_python_examples_run(page, capsys):
    for code in blocks(page, "python"):
        exec(code, {"__name__": "__main__"})
    assert "Kittiwake" in capsys.readouterr().out


@pytest.mark.usefixtures("beside_the_examples")
def test_the_commands_of_the_readme_and_of_the_demo_run():
    """All but `ui`, which does not end, and has tests of its own."""
    demo = re.search(r"^demo:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text("utf-8"), re.M)
    printed = []
    for line in (blocks("README.md", "sh")[1] + demo[1]).splitlines():
        if (arguments := shlex.split(line, comments=True)[1:]) != ["ui"]:
            done = CliRunner().invoke(app, arguments)
            assert done.exit_code == 0, done.output
            printed.append(" ".join(done.stdout.split()))
    assert "Felix Amari" in printed[2]
    assert "The sources disagree" in printed[3]
    assert "Ingrid Halvorsen [1]" in printed[-1]


@pytest.mark.skipif(not SYSTEM_LICENCES.is_dir(), reason="the licences' texts are not here")
def test_the_tutorial_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("licences").mkdir()
    for name, saved_as in LICENCES.items():
        shutil.copy(SYSTEM_LICENCES / name, Path("licences", saved_as))
    Path("review.txt").write_text(blocks("docs/tutorial.md", "text")[-1], encoding="utf-8")
    printed = {}
    for line in re.findall(r"^\$ kgl (.*)", "".join(blocks("docs/tutorial.md", "console")), re.M):
        command, *arguments = shlex.split(line)
        if command == "replay":  # an id holds the day
            arguments = [api.runs()[-1].run_id]
        done = CliRunner().invoke(app, [command, *arguments])
        assert done.exit_code == 0, done.output
        printed[command] = printed.get(command, "") + " ".join(done.stdout.split())
    assert "gpl-3.0.txt, 8. Termination" in printed["ask"]
    assert "3. Grant of Patent License" in printed["search"]
    assert "identical" in printed["replay"]
    assert Path("review.xlsx").is_file()


def test_the_reference_is_that_of_the_docstrings():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run `python -m tests.reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    links = re.findall(
        r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    )
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_example_format_is_read_and_its_graph_loads_as_shown(tmp_path, monkeypatch, request):
    request.addfinalizer(lambda: ADDED_FORMATS.pop("org", None))
    exec(*blocks("docs/formats.md", "python"), {})
    (note := tmp_path / "note.org").write_text("* Ships\nNorvane Marine built the Kittiwake.\n")
    result = api.analyze(note, api.Metadata(output_path=tmp_path / "output"))
    assert api.search("Kittiwake", tmp_path / "output").hits[0].section == "Ships"

    monkeypatch.chdir(result.graph_path.parent)
    exec(*blocks("docs/graph.md", "python"), made := {})
    assert "builds" in {kind for *_, kind in made["graph"].edges(data="relation_type")}
