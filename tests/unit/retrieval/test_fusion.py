import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.retrieval.fusion import fuse

RANKINGS = {"keyword": ["a", "b", "c"], "vector": ["d", "c", "a"]}
STRATEGIES = {"rrf": "acdb", "interleave": "adbc", "union": "abcd", "weighted": "cadb"}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_gives_its_order(strategy):
    steps = fuse(RANKINGS, strategy, {"vector": 3})
    assert "".join(step.id for step in steps) == STRATEGIES[strategy]


def test_the_log_says_where_each_item_came_from():
    first = fuse(RANKINGS)[0]
    assert first.ranks == {"keyword": 1, "vector": 3}
    assert first.score == pytest.approx((1 / 61 + 1 / 63) / (2 / 61), abs=1e-6)


@given(
    st.dictionaries(st.sampled_from("xyz"), st.lists(st.sampled_from("abcdef"))),
    st.sampled_from(list(STRATEGIES)),
    st.dictionaries(st.sampled_from("xyz"), st.floats(0, 100)),
)
def test_a_merge_keeps_each_item_once_with_falling_scores(rankings, strategy, weights):
    steps = fuse(rankings, strategy, weights)
    assert sorted(s.id for s in steps) == sorted({id for ids in rankings.values() for id in ids})
    scores = [1, *(step.score for step in steps), 0]
    assert scores == sorted(scores, reverse=True)
