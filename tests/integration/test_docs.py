import re
import shlex
import shutil

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.engine import registry
from ayextractor.readers.readers import ADDED_FORMATS
from tests.places import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = ("usage", "library", "search", "research", "runs", "plugins", "workspace")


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
