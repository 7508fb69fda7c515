"""A run on a worker that is not told where the library is, without the cost of a cluster."""

import json
from dataclasses import replace
from functools import partial

from ayextractor.api import DocumentInput, Library, Metadata
from ayextractor.batch.pool import Pool
from ayextractor.batch.processes import ProcessLink
from ayextractor.batch.remote_runs import execute_on
from ayextractor.config.settings import Settings
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.limits import CallLimits
from ayextractor.pipeline.analysis import analyze_document
from ayextractor.pipeline.inputs import job_for

SECRET = "not-a-real-secret"


class OverheardLink(ProcessLink):
    sent = b""

    def send(self, data):
        self.sent += data
        super().send(data)


def test_a_worker_consults_the_library_through_its_owner_and_gets_no_stores_secret(tmp_path):
    known = "Ingrid Halvorsen founded Norvane Marine in Port Selwick."
    Library(tmp_path).add(DocumentInput(content=known))
    settings = Settings(
        rag_enabled=True, graph_db_password=SECRET, cache_redis_url=f"redis://:{SECRET}@127.0.0.1"
    )
    new = DocumentInput(content="Ingrid Halvorsen of Norvane Marine built the Kittiwake.")
    job = job_for(new, Metadata(output_path=tmp_path), settings)

    def analyze(job, worker):
        return analyze_document(replace(job, executor=partial(execute_on, worker)))

    link = OverheardLink()
    with Pool([link], CallLimits(1, Budget(None))) as pool:
        ((_, analysis),) = pool.map(analyze, [job])
    assert (analysis.status, analysis.missing) == ("analyzed", [])
    events = map(json.loads, analysis.run.journal.read_bytes().splitlines())
    told = [
        analysis.run.document.blobs.get(e["blob"]) for e in events if e.get("kind") == "library"
    ]
    assert b"Port Selwick" in b"".join(told)
    assert b"Kittiwake" in link.sent
    assert SECRET.encode() not in link.sent
