from typing import get_args

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ayextractor.core.markdown import escaped
from ayextractor.research.judging.decisions import decide
from ayextractor.research.judging.gaps import Thresholds
from ayextractor.research.state import Gap, GapType, ResearchState

LIMITS = Thresholds(coverage=0.9, confidence=0.85, sources=1, iterations=5)
shares = st.floats(0, 1)
gaps = st.builds(
    Gap,
    type=st.sampled_from(get_args(GapType)),
    importance=shares,
    attempts=st.integers(0, 3),
    queries=st.lists(st.text(min_size=1), max_size=2),
)
states = st.builds(
    ResearchState,
    iteration=st.integers(1, 5),
    gaps=st.lists(gaps, max_size=3),
    confidence=shares,
    coverage=shares,
    novelty=st.lists(shares, max_size=3),
)


@given(states)
def test_a_run_loops_only_with_a_search_to_make_and_stops_only_for_a_reason(state):
    decision = decide(state, LIMITS)
    assert decision.reason
    if decision.action == "loop":
        assert decision.next_queries and decision.feedback
        assert state.iteration < LIMITS.iterations
    else:
        is_enough = state.coverage >= 0.9 and state.confidence >= 0.85
        assert decision.convergence_reason != "thresholds_met" or is_enough


@given(st.text("ab1 .)#+-_*`[]()<>|~&;!\\:", min_size=1))
def test_escaped_words_read_back_as_themselves(words):
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(escaped(words))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert "".join(child.content for child in inline) == " ".join(words.split())
