import shutil

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.places import EXAMPLES


@pytest.fixture(scope="package")
def analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbour")
    for file in sorted(EXAMPLES.iterdir()):
        api.Library(folder).add(file)
    return folder


@pytest.fixture
def library(analysed, tmp_path):
    return shutil.copytree(analysed, tmp_path / "library", symlinks=True)


@pytest.fixture
def write(tmp_path):
    """Make a folder of Markdown files, each named by its keyword."""

    def write(**texts):
        folder = tmp_path / "sources"
        folder.mkdir(exist_ok=True)
        for name, text in texts.items():
            (folder / f"{name}.md").write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture
def debugger(tmp_path):
    """On an empty library, to which nothing is added."""
    with api.Debugger(tmp_path / "empty", settings=Settings(research_publish=False)) as debugger:
        yield debugger
