"""Floors under search, a little below what benchmarks/ measures on all the questions."""

import json
from statistics import mean

import pytest

from ayextractor.config.settings import Settings
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.words import words_of
from ayextractor.readers.chunking.passages import cut_passages, in_context
from ayextractor.readers.chunking.structural import chunk_document
from ayextractor.readers.readers import read_file
from ayextractor.retrieval.memory import PassageSet


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def searcher(paths):
    embedder, index = Embedder(Settings()), PassageSet()
    for path in paths:
        document = read_file(path)
        passages = cut_passages(document, chunk_document(document))
        vectors = embedder.embed_now([in_context(document, each) for each in passages])
        index.add(path.stem, path.name, passages, vectors, document)
    return lambda query: index.search(query, embedder.embed_now([query], queries=True)[0], 5).hits


@pytest.fixture
def data(real_documents):
    return real_documents.parent


def test_a_professionals_questions_find_their_evidence(data):
    search = searcher(sorted((data / "work/contracts/documents").glob("*.md")))
    texts = [
        read_file(path).enriched_text for path in (data / "work/contracts/documents").glob("*.md")
    ]

    def holds(text, question):
        words = " ".join(words_of(text))
        return any(" ".join(words_of(phrase)) in words for phrase in question["phrases"])

    asked = [q for q in rows(data / "work/contracts/questions.jsonl") if holds(" ".join(texts), q)]
    found = [[holds(hit.text, q) for hit in search(q["question"])] for q in asked[:14]]
    assert mean(any(hits[:1]) for hits in found) >= 0.55
    assert mean(any(hits) for hits in found) >= 0.85


def test_both_passages_of_a_two_step_question_are_found(data, tmp_path):
    asked = rows(data / "multihop/2wiki/questions.jsonl")[:10]
    gold = {title for question in asked for title in question["gold_titles"]}
    corpus = rows(data / "multihop/2wiki/corpus.jsonl")
    kept = [row for at, row in enumerate(corpus) if row["title"] in gold or at % 40 == 0]
    text = "".join(f"## {row['title']}\n\n{row['text']}\n\n" for row in kept)
    (tmp_path / "articles.md").write_text(text, encoding="utf-8")
    search = searcher([tmp_path / "articles.md"])
    found = [([hit.section for hit in search(q["question"])], q["gold_titles"]) for q in asked]
    for depth, floor in ((2, 0.78), (5, 0.93)):
        assert (
            mean(mean(t in sections[:depth] for t in titles) for sections, titles in found) >= floor
        )
