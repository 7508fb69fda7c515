import sqlite3
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.unit.retrieval.passages import indexed, marked, numbers

TEXTS = (
    "L'été à Besançon fut très chaud.",
    "北京大学图书馆收藏了很多古籍。",
    "東京のデパートでカメラを買いました。",
    "서울에서 열린 회의에 참석했습니다.",
    "Łukasz directed the Straße festival.",
    "The WHO published a report.",
    "It is who we are.",
)
INDEX = indexed(*TEXTS)


@pytest.mark.parametrize(
    ("query", "number", "words"),
    [
        ("ete besancon", 0, ["été", "Besançon"]),
        (unicodedata.normalize("NFD", "ÉTÉ"), 0, ["été"]),
        ("图书馆", 1, ["图书馆"]),
        ("ｶﾒﾗ", 2, ["カメラ"]),
        ("서울", 3, ["서울"]),
        ("lukasz strasse directing", 4, ["Łukasz", "directed", "Straße"]),
        ("What did the WHO publish?", 5, ["WHO", "published"]),
        ("who we are", 6, ["who", "we", "are"]),
    ],
)
def test_words_are_found_and_marked_whatever_their_accents_script_or_ending(query, number, words):
    first = INDEX.search(query).hits[0]
    assert (first.text, marked(first)) == (TEXTS[number], words)


@pytest.mark.parametrize(
    "query", ['"report', "report AND (", "NEAR(report", "a:report*", "-report"]
)
def test_the_syntax_of_a_search_engine_is_only_text(query):
    assert numbers(INDEX, query)[0] == 5


def test_a_query_of_any_length_is_answered():
    assert numbers(INDEX, "report " + " ".join(f"w{n}" for n in range(50_000))) == [5]


def test_keyword_scores_are_those_of_sqlites_bm25_apart_from_the_rarity():
    texts = ["crab", "crab crab eel", "eel gull seal crab kelp", *["gull seal"] * 7]
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (x)")
    db.executemany(
        "INSERT INTO t VALUES (?)", [(f"{text} notes",) for text in texts]
    )  # the file's name
    theirs = [row[0] for row in db.execute("SELECT rank FROM t('crab') ORDER BY rank")]
    db.close()
    settings = {"search_backends": ["keyword"], "search_max_hops": 0}
    ours = [hit.original_score for hit in indexed(*texts).search("crab", 9, **settings).hits]
    assert [s / ours[0] for s in ours] == pytest.approx([s / theirs[0] for s in theirs], abs=1e-4)


SOME_TEXT = st.text(max_size=40) | st.text("Ab Cd. the(,北京\n-1", max_size=60)


@given(st.lists(SOME_TEXT | st.tuples(SOME_TEXT, SOME_TEXT), max_size=5), SOME_TEXT)
def test_any_text_can_be_indexed_and_asked(texts, query):
    asked = " ".join([query, *(text for text in texts[:2] if isinstance(text, str))])
    hits = indexed(*texts).search(asked).hits
    assert len({hit.id for hit in hits}) == len(hits)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for hit in hits:
        edges = [0, *(edge for span in hit.highlights for edge in span), len(hit.text)]
        assert edges == sorted(edges)
