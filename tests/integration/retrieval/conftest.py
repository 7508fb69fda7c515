import pytest

from ayextractor import api
from tests.places import EXAMPLES

REVIEW, NEWSLETTER, NOTE = "harbour-review.md", "island-newsletter.txt", "tidal-power-note.md"


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    """The three examples. A test that changes it works on a copy."""
    library = api.Library(tmp_path_factory.mktemp("search") / "library")
    library.add(EXAMPLES / REVIEW, tags=["official"])
    library.add(EXAMPLES / NEWSLETTER)
    library.add(EXAMPLES / NOTE)
    return library
