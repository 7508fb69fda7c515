import pytest

from tests import surface


@pytest.fixture(scope="module")
def current():
    return surface.current()


def test_all_that_was_ever_public_still_is(current):
    assert sorted(surface.pinned() - current) == []


def test_all_that_is_public_is_pinned(current):
    assert sorted(current - surface.pinned()) == [], "run `python -m tests.surface`"
