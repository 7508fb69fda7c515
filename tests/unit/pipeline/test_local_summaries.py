from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.tokens import estimate_tokens
from ayextractor.pipeline.outputs import Note, Summary
from ayextractor.pipeline.tasks.summary import DensityConfig, Summarized, choose, densify


def note(position, word, weight, entities=(), words=80):
    text = " ".join([word] * words)
    return Note(chunk_id="c", position=position, text=text, weight=weight, entities=list(entities))


def test_a_density_round_trades_a_sentence_for_one_that_names_what_is_missing():
    notes = [note(0, "first", 2, ["Ada"]), note(50, "second", 1), note(99, "third", 0.9, ["Bo"])]
    data = Summarized(Summary(notes=notes, entities={"Ada": 1, "Bo": 0.5}))
    plain, dense = (
        densify.function(data, DensityConfig(density_iterations=rounds), None) for rounds in (0, 1)
    )
    assert (plain.entities, dense.entities) == (["Ada"], ["Ada", "Bo"])
    assert len(dense.summary.split()) == len(plain.summary.split())


def test_what_is_already_known_is_not_noted_again():
    tide, quay = note(0, "tide", 2, words=5), note(9, "quay", 1, words=5)
    assert choose([tide, quay], 5) == [tide]
    assert choose([tide, quay], 5, known=[tide]) == [quay]


@given(
    st.lists(st.tuples(st.floats(0.01, 9), st.integers(1, 60)), max_size=20), st.integers(0, 200)
)
def test_chosen_notes_fit_and_keep_the_texts_order(shapes, room):
    notes = [
        note(at, "abcdefghijklmnopqrst"[at] * 5, w, words=n) for at, (w, n) in enumerate(shapes)
    ]
    chosen = choose(reversed(notes), room)
    assert sum(estimate_tokens(one.text) for one in chosen) <= room
    assert chosen == [one for one in notes if one in chosen]
