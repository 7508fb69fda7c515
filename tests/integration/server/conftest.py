import shutil

import pytest

from ayextractor import api
from tests.integration.server.serving import ENGINEER, served
from tests.places import EXAMPLES


@pytest.fixture(scope="package")
def harbour(tmp_path_factory):
    """The examples, analysed, and the id of a question that was asked of them."""
    folder = tmp_path_factory.mktemp("harbour")
    for file in sorted(EXAMPLES.iterdir()):
        api.Library(folder).add(file)
    return folder, api.ask(ENGINEER, folder).run_id


@pytest.fixture
def asked(harbour):
    return harbour[1]


@pytest.fixture
def library(harbour, tmp_path):
    return shutil.copytree(harbour[0], tmp_path / "library", symlinks=True)


@pytest.fixture
def client(library):
    with served(library) as client:
        yield client
