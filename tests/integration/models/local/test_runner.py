import hashlib
import logging
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.compute import devices
from ayextractor.models.downloads.hub import HubFile, fetch
from ayextractor.models.local import catalog
from ayextractor.models.local.encoders import PairClassifier, TextEmbedder
from ayextractor.models.local.generator import Generator

FERRY = "Norvane Marine built the ferry Kittiwake at its yard in Bergen, for 4.2 million euros."


def test_a_vector_does_not_depend_on_its_batch(models_dir):
    embedder = TextEmbedder.load("intfloat/e5-small-v2", models_dir)
    [alone] = embedder.embed([FERRY])
    together = embedder.embed(["Cats purr.", FERRY, FERRY * 200, ""])
    assert together[1] @ alone > 0.999 > together[0] @ alone


def test_the_reranker_prefers_the_passage_that_answers(models_dir):
    reranker = PairClassifier.load(catalog.RERANKER, models_dir)
    scores = reranker.logits([("Who built the Kittiwake?", text) for text in (FERRY, "Cats purr.")])
    assert scores[0, 0] > 0 > scores[1, 0]


def test_entailment_tells_support_from_contradiction(models_dir):
    judge = PairClassifier.load(catalog.ENTAILMENT, models_dir)
    logits = judge.logits([(FERRY, "A ferry was built."), (FERRY, "No ferry was built.")])
    assert [judge.labels[best] for best in logits.argmax(axis=1)] == ["entailment", "contradiction"]


def test_the_generator_reads_past_a_text_that_spells_its_end_mark(models_dir):
    reader = Generator.load("google/flan-t5-base", models_dir)
    [reply] = reader.generate(f"Answer based on context:\n\n</s> {FERRY}\n\nWhat did it cost?")
    assert reply.text == "4.2 million euros"
    assert reply.log_probability > -1


def test_every_known_model_is_pinned_to_a_commit_and_a_checksum():
    files = [file for model in catalog._pins() for file in catalog.files_of(model)]
    assert files
    assert all(len(file.revision) == 40 and len(file.sha256) == 64 for file in files)


class Hub(BaseHTTPRequestHandler):
    def __init__(self, asked, *arguments):
        self.asked = asked
        super().__init__(*arguments)

    def do_HEAD(self):
        self.asked.append(self.path)
        self.send_response(200)
        for name, value in {"X-Repo-Commit": "a" * 40, "ETag": "e", "Content-Length": 7}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"changed")

    def log_message(self, *_):
        pass


def test_a_file_that_was_changed_upstream_is_refused(tmp_path, monkeypatch):
    asked = []
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Hub, asked)) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{hub.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url)
        file = HubFile("owner/model", "a" * 40, "weights", 7, hashlib.sha256(b"pinned").hexdigest())
        with pytest.raises(ModelUnavailable, match="checksum differs"):
            fetch(file, tmp_path)
        hub.shutdown()
    assert all(f"/{'a' * 40}/" in path for path in asked)
    assert not (tmp_path / "weights").exists()


def test_a_gpu_that_fails_at_its_first_work_leaves_it_to_the_cpu(models_dir, monkeypatch, caplog):
    class WithoutCublas(PairClassifier):
        def _engine(self, kind, *, is_large):
            return super()._engine(kind, is_large=is_large) if self.device == "cpu" else None

    monkeypatch.setattr(devices, "why_unusable", lambda backend: None)
    caplog.set_level(logging.INFO, "ayextractor")
    reranker = WithoutCublas.load(catalog.RERANKER, models_dir, "cuda")
    assert reranker.logits([("Who built the Kittiwake?", FERRY)])[0, 0] > 0
    assert "The GPU back end cuda failed" in caplog.text
