from contextlib import closing

import pytest

from ayextractor.config.settings import Settings
from ayextractor.nlp import parser_pool
from ayextractor.nlp.parser_pool import ParserPool, parse_here

TEXTS = ["Norvane Marine built the Kittiwake. Zoë Brandt chairs it.", "It carries 240 passengers."]


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(parser_pool, "usable_cores", lambda: 2)
    with closing(ParserPool(1_000_000)) as pool:
        yield pool


def test_a_child_gives_the_same_parse_and_its_death_loses_nothing(pool):
    order = TEXTS, "en", Settings().models_dir
    assert pool.parse(*order) == pool.parse(*order) == parse_here(*order)
    [child] = pool._started
    assert child.poll() is None

    child.kill()
    assert pool.parse(*order) == parse_here(*order)
